from dataclasses import dataclass

import pytest

from aftertaste.ingest import KnownReviews, Tally, open_inputs


@dataclass
class Loaded:
    rows: list[dict]
    tally: Tally
    items: list[dict]
    users: list[dict]

    def __getitem__(self, column):
        return [row[column] for row in self.rows]

    @property
    def problems(self):
        return {row["line"]: row["reason"] for row in self.tally.problems.to_pylist()}


@pytest.fixture(scope="session")
def load():
    """Read sources as a build does, or with `every_row` as an analysis does."""

    def read(*sources, items=None, every_row=False, **options):
        with open_inputs(sources, options, items=items, every_row=every_row) as inputs:
            batches = inputs.reviews()
            batches = batches if every_row else map(KnownReviews().admit, batches)
            rows = [row for batch in batches for row in batch.to_pylist()]
            users = [row for table in inputs.users() for row in table.to_pylist()]
            inputs.tally.report()
            return Loaded(rows, inputs.tally, inputs.items().to_pylist(), users)

    return read


@pytest.fixture
def saved(tmp_path):
    def save(content, name="reviews.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
