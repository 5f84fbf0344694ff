"""Check the rows of one table and turn them into reviews."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.ingest import limits
from aftertaste.ingest.cells import DateColumn, Mask, StarsColumn, shown
from aftertaste.ingest.columns import ROLES
from aftertaste.ingest.formats import Rows, TextTable
from aftertaste.ingest.identity import HashCounter, content_ids, digests
from aftertaste.ingest.tally import Tally
from aftertaste.read_options import ReadOptions

BATCH = schema.REVIEWS.append(pa.field("digest", pa.uint64()))

_IDS = ("review_id", "user", "item")
# A cell that was run as a formula, or a long number that was rounded.
_SPREADSHEET_DAMAGE = r"^(#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|ERROR!|SPILL!)|\d[.,]\d+E\+\d\d)$"
_TOTALS = r"(?i)^\s*((grand |sub)?totals?|sum|average|합\s*계|총\s*계|총합|소계|평균)\s*:?\s*$"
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
            selected = _mask(pc.is_in(cells["item"], only_items))
            tally.remarks["left out, as their place is not in the category."] += (~selected).sum()

        kept, problems = selected.copy(), list(rows.broken)
        for faulty, reason, shown_role in self._faults(cells, rows, stars, bad_stars):
            at = np.flatnonzero(faulty & kept)
            values = cells[shown_role].take(at).to_pylist()
            reasons = (reason.format(shown(value)) for value in values)
            problems += zip(rows.lines[at].tolist(), reasons, strict=True)
            kept[at] = False
        tally.read += int(selected.sum()) + len(rows.broken)
        tally.rejected += len(problems)
        tally.list_problems(self.table.name, problems)
        tally.remarks["had no valid rating, so their stars are empty."] += (bad_stars & kept).sum()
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

    def _faults(
        self, cells: dict[str, pa.Array], rows: Rows, stars: pa.Array, bad_stars: Mask
    ) -> Iterator[tuple[Mask, str, str]]:
        """Each reason to reject rows: which rows, why, and the role whose cell it quotes."""
        if self._every_row:
            return
        empty = {role: _mask(cells[role].is_null()) for role in ROLES}
        present = [role for role in ROLES if role in self.columns]
        owners = [role for role in ("user", "item") if role in present]

        echoes = [pc.equal(cells[role], self.columns[role]) for role in present]
        if len(echoes) > 1:
            yield _mask(reduce(pc.and_, echoes)), "repeats the header", "text"
        nameless = np.logical_and.reduce([empty[role] for role in owners]) & bool(owners)
        for role in present:
            if (sparse := nameless if role == "text" else empty["text"]).any():
                labels = pc.if_else(sparse, cells[role], None)
                yield _matches(labels, _TOTALS), "is a row of totals", role
        unrated = np.full(len(rows.lines), "stars" in present) & _mask(stars.is_null())
        hollow = np.logical_and.reduce(
            [empty[role] for role in ROLES if role not in ("stars", "date")]
        )
        stray = empty["date"] & (not empty["item"].all())  # such as an average below the table
        yield hollow & (unrated | stray), "has no text, and no rating of a place", "text"
        yield np.isin(rows.lines, rows.short) & empty["text"], "has too few cells", "text"
        for role in (role for role in (*_IDS, "text") if role in present):
            sizes = pc.binary_length(cells[role]).fill_null(0).to_numpy()
            limit = limits.TEXT_BYTES if role == "text" else limits.ID_BYTES
            yield sizes > limit, f"has a {role} longer than the limit of {limit:,} bytes", role
            damaged = _matches(cells[role], _SPREADSHEET_DAMAGE)
            yield damaged, f"has the {role} {{}}, damaged by a spreadsheet", role
        yield bad_stars, "has the rating {}, which is not on the scale", "stars"

    def _assemble(self, cells: dict[str, pa.Array], stars: pa.Array, tally: Tally) -> pa.Table:
        user, item, text = cells["user"], cells["item"], cells["text"]
        nobody = pc.is_in(user, pa.array(_NOBODY))
        user = pc.if_else(nobody, None, user)
        tally.remarks["signed as a guest or anonymous, so without a user."] += nobody.true_count

        day, is_relative, unreadable = self._dates.read(cells["date"])
        if not self._options.get("as_of"):
            remark = "with a relative date, left empty. Give the day of the export with --as-of."
            tally.remarks[remark] += is_relative.sum()
        tally.remarks["with an unreadable date, left empty."] += unreadable.sum()

        # "2 weeks ago" drifts from one export to the next, so it is no part of the identity.
        digest = digests(user, item, stars, text, pc.if_else(is_relative, None, day))
        ids = cells["review_id"]
        if ids.null_count:
            # Identical rows are different people's unless they name one. "ab**" does not.
            unsigned = _mask(pc.match_substring(user, "**").fill_null(True))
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


def trim(cells: pa.Array) -> pa.Array:
    """An id is the same with spaces around it, and with its accents stored apart."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.utf8_normalize(cells, "NFC")
    return pc.utf8_trim(cells, " \t\r\n\xa0\u3000\u200b\ufeff")


def blank_to_null(cells: pa.Array) -> pa.Array:
    blank = pc.or_(pc.utf8_is_space(cells), pc.equal(pc.binary_length(cells), 0))
    return pc.if_else(blank, None, cells) if blank.true_count else cells


def _matches(cells: pa.Array, pattern: str) -> Mask:
    return _mask(pc.match_substring_regex(cells, pattern))


def _mask(flags: pa.Array) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)
