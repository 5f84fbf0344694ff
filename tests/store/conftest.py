import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from aftertaste.build.latest import latest
from aftertaste.workspace import Workspace

DISHES = ["soup", "bread", "curry", "salad"]


@pytest.fixture(scope="session")
def made_up():
    def reviews(count, start=0):
        return [
            {"user": f"u{n % 7}", "item": f"p{n % 5}", "stars": 1 + n % 5}
            | {"text": f"The {DISHES[n % 4]} was lovely on visit {n}."}
            for n in range(start, start + count)
        ]

    return reviews


@pytest.fixture(scope="session")
def template(tmp_path_factory, made_up):
    folder = tmp_path_factory.mktemp("template")
    Workspace(folder).build(made_up(20))
    return folder


@pytest.fixture
def workspace(tmp_path, template):
    """A workspace of 20 reviews."""
    return Workspace(shutil.copytree(template, tmp_path / "town"))


@pytest.fixture(scope="session")
def texts():
    """The texts that a reader finds, once their analyses are seen to line up."""

    def read(folder):
        snapshot = latest(folder)
        reviews = snapshot.reviews().to_table()
        assert snapshot.analyses().to_table()["id"].equals(reviews["review_id"])
        return reviews["text"].to_pylist()

    return read


@pytest.fixture(scope="session")
def decoded():
    """Everything in every file of a folder, as one lower-case text."""

    def content(path):
        raw = path.read_bytes()
        if raw.startswith(b"PAR1"):
            return str(pq.read_table(pa.BufferReader(raw)).to_pylist())
        if raw.startswith(b"ARROW1"):
            return str(pa.ipc.open_file(raw).read_all().to_pylist()) + str(raw)
        return str(raw)

    return lambda folder: " ".join(content(p) for p in folder.rglob("*") if p.is_file()).lower()
