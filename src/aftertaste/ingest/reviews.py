"""Check the rows of one table and turn them into reviews."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.ingest.cells import as_mask, blank_to_null, shown, trim
from aftertaste.ingest.columns import ROLES
from aftertaste.ingest.date_column import DateColumn
from aftertaste.ingest.faults import faults
from aftertaste.ingest.formats import Rows, TextTable
from aftertaste.ingest.identity import HashCounter, content_ids, digests
from aftertaste.ingest.stars import StarsColumn
from aftertaste.ingest.tally import Tally
from aftertaste.read_options import ReadOptions

BATCH = schema.REVIEWS.append(pa.field("digest", pa.uint64()))

_NOBODY = ["손님", "익명", "Anonymous", "anonymous", "A Google User", "A Google user"]


class ReviewReader:
    """Reads one table. With `every_row`, only a row that cannot be split into cells is lost."""

    def __init__(
        self,
        table: TextTable,
        columns: dict[str, str],
        options: ReadOptions,
        *,
        item: str | None = None,
        every_row: bool = False,
    ) -> None:
        self.table = table
        self.columns = columns
        self.item_names: dict[str, str] = {}
        self._item = item
        self._every_row = every_row
        self._options = options
        self._stars = StarsColumn(f"Column {columns.get('stars')} of {table.name}", options)
        self._dates = DateColumn(
            f"Column {columns.get('date')} of {table.name}",
            options,
            lambda: (rows.cells[columns["date"]] for rows in table.read([columns["date"]])),
        )
        self._repeats = HashCounter()

    def read(self, tally: Tally, only_items: pa.Array | None = None) -> Iterator[pa.Table]:
        for rows in _one_ahead(self.table.read(list(dict.fromkeys(self.columns.values())))):
            yield self._reviews(rows, tally, only_items)
        self._stars.check()

    def _reviews(self, rows: Rows, tally: Tally, only_items: pa.Array | None) -> pa.Table:
        cells = self._cells(rows)
        stars, bad_stars = self._stars.read(cells["stars"])
        selected = np.ones(len(rows.lines), bool)
        if only_items is not None:
            selected = as_mask(pc.is_in(cells["item"], only_items))
            tally.remark((~selected).sum(), "left out, as their place is not in the category.")

        kept, problems = selected.copy(), list(rows.broken)
        short = np.isin(rows.lines, rows.short)
        found = () if self._every_row else faults(cells, self.columns, short, stars, bad_stars)
        for faulty, reason, shown_role in found:
            at = np.flatnonzero(faulty & kept)
            values = cells[shown_role].take(at).to_pylist()
            reasons = (reason.format(shown(value)) for value in values)
            problems += zip(rows.lines[at].tolist(), reasons, strict=True)
            kept[at] = False
        tally.read += int(selected.sum()) + len(rows.broken)
        tally.rejected += len(problems)
        tally.list_problems(self.table.name, problems)
        tally.remark((bad_stars & kept).sum(), "had no valid rating, so their stars are empty.")
        tally.remark((short & kept).sum(), "had fewer cells than the header; the last are empty.")
        if not kept.all():
            cells, stars = {role: c.filter(kept) for role, c in cells.items()}, stars.filter(kept)
        return self._assemble(cells, stars, tally)

    def _cells(self, rows: Rows) -> dict[str, pa.Array]:
        """A column for every role, null where a cell is blank. Text is otherwise untouched."""
        cells = dict.fromkeys((*ROLES, "item_name"), pa.nulls(len(rows.lines), pa.string()))
        for role, column in self.columns.items():
            values = rows.cells[column]
            cells[role] = blank_to_null(values if role == "text" else trim(values))
        if self._item:
            cells["item"] = pa.repeat(self._item, len(rows.lines))
        return cells

    def _assemble(self, cells: dict[str, pa.Array], stars: pa.Array, tally: Tally) -> pa.Table:
        user, item, text = cells["user"], cells["item"], cells["text"]
        nobody = pc.is_in(user, pa.array(_NOBODY))
        user = pc.if_else(nobody, None, user)
        tally.remark(nobody.true_count, "signed as a guest or anonymous, so without a user.")

        day, is_relative, unreadable = self._dates.read(cells["date"])
        if not self._options.get("as_of"):
            remark = "with a relative date, left empty. Give the day of the export with --as-of."
            tally.remark(is_relative.sum(), remark)
        tally.remark(unreadable.sum(), "with an unreadable date, left empty.")

        # "2 weeks ago" drifts from one export to the next, so it is no part of the identity.
        digest = digests(user, item, stars, text, pc.if_else(is_relative, None, day))
        ids = cells["review_id"]
        if ids.null_count:
            # Identical rows are different people's unless they name one. "ab**" does not.
            unsigned = as_mask(pc.match_substring(user, "**").fill_null(True))
            repeat = np.zeros(len(digest), np.int64)
            repeat[unsigned] = self._repeats.add(digest[unsigned])
            ids = pc.coalesce(ids, content_ids(digest, repeat))
        if "item_name" in self.columns:
            pairs = zip(item.to_pylist(), cells["item_name"].to_pylist(), strict=True)
            self.item_names |= {key: name for key, name in pairs if key and name}
        return pa.table([ids, user, item, stars, text, day, digest], schema=BATCH)


def _one_ahead(batches: Iterator[Rows]) -> Iterator[Rows]:
    """Parse the next batch on another thread while this one is checked."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(next, batches, None)
        while rows := coming.result():
            coming = thread.submit(next, batches, None)
            yield rows
