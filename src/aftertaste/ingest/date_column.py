"""Read a whole column of dates, where one cell alone can be ambiguous."""

from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import date
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError, unknown
from aftertaste.ingest import dates
from aftertaste.ingest.cells import MISSING, STRAY_SHARE, Mask, distinct_cells
from aftertaste.read_options import DATE_ORDERS, ReadOptions

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_PLAIN, _RELATIVE, _UNREADABLE = range(3)


class DateColumn:
    def __init__(
        self, name: str, options: ReadOptions, whole_column: Callable[[], Iterable[pa.Array]]
    ) -> None:
        self._name = name
        self._whole_column = whole_column
        self._cell = lru_cache(maxsize=50_000)(self._read_cell)
        self._as_of = _as_of(options.get("as_of"))
        self._given_order = options.get("date_order")
        if self._given_order not in (None, *DATE_ORDERS):
            raise unknown("date order", str(self._given_order), DATE_ORDERS)

    def read(self, cells: pa.Array) -> tuple[pa.Array, Mask, Mask]:
        """Dates, the cells that are relative, and the cells that are unreadable."""
        cells = _without_time(cells)
        with suppress(pa.ArrowInvalid):  # the usual case, in one step
            iso = cells.cast(pa.date32())
            if pc.all(pc.is_in(pc.year(iso.drop_null()), pa.array(dates.YEARS))).as_py():
                return iso, *np.zeros((2, len(cells)), bool)
        values, codes = distinct_cells(cells)
        facts = np.array(list(map(self._cell, values)), np.int32).reshape(-1, 2)
        days, kinds = facts[codes, 0], facts[codes, 1]
        return pa.array(days, pa.date32(), mask=days < 0), kinds == _RELATIVE, kinds == _UNREADABLE

    def _read_cell(self, cell: str) -> tuple[int, int]:
        """Days since 1970, or -1; and the kind of cell."""
        text = dates.tidy(cell)
        found = dates.readings(text)
        if day := found and found.get("ymd" if _is_settled(found) else self._order):
            return (day - dates.EPOCH).days, _PLAIN
        if recent := dates.relative(text, self._as_of or date.today()):
            return (recent - dates.EPOCH).days if self._as_of else -1, _RELATIVE
        return -1, _PLAIN if text in MISSING else _UNREADABLE

    @cached_property
    def _order(self) -> str:
        """The one order in which the whole column makes sense."""
        if self._given_order:
            return self._given_order
        open_cases = self._open_cases()
        fits = Counter(order for found in open_cases.values() for order in found)
        order = fits.most_common(1)[0][0]
        misfits = [text for text, found in open_cases.items() if order not in found]
        for rival in (rival for rival in fits if rival != order):
            against = [text for text in misfits if rival in open_cases[text]]
            support = sum(order in found and rival not in found for found in open_cases.values())
            if against and len(against) > STRAY_SHARE * support:
                raise AftertasteError(
                    f"{self._name} mixes dates that are {_ORDER_NAMES[order]} with others that are "
                    f"{_ORDER_NAMES[rival]}, such as {against[0]}. Choose with --date-order."
                )
            differing = [
                t for t, found in open_cases.items() if found.get(order) != found.get(rival)
            ]
            if not support and differing:
                raise AftertasteError(
                    f"{self._name} has dates such as {differing[0]} that could be "
                    f"{_ORDER_NAMES[order]} or {_ORDER_NAMES[rival]}. "
                    f"Say which with --date-order {order} or --date-order {rival}."
                )
        return order

    def _open_cases(self) -> dict[str, dict[str, date]]:
        """The column's dates whose meaning depends on the order, with their readings."""
        batches = (distinct_cells(_without_time(cells))[0] for cells in self._whole_column())
        values = sorted({value for batch in batches for value in batch})
        cases = {text: dates.readings(text) for text in map(dates.tidy, values)}
        return {text: found for text, found in cases.items() if found and not _is_settled(found)}


def _is_settled(found: dict[str, date]) -> bool:
    return len(found) == len(DATE_ORDERS) and len(set(found.values())) == 1


def _as_of(given: date | str | None) -> date | None:
    if given is None:
        return None
    found = dates.readings(dates.tidy(str(given)))
    if len(set(found.values())) != 1:
        raise AftertasteError(f"--as-of needs a date such as 2024-03-25, not {given!r}.")
    return next(iter(found.values()))


def _without_time(cells: pa.Array) -> pa.Array:
    """Cut the time off, so that few distinct values are left to parse."""
    if pc.all(pc.match_substring_regex(cells, r"^\d{4}-\d\d-\d\d([ T]|$)")).as_py():
        return pc.utf8_slice_codeunits(cells, 0, 10)
    timeless = pc.replace_substring_regex(cells, r"(\d)[ T]\d\d?:\d\d[\d:.]*( [AP]M|Z)?$", r"\1")
    is_seconds = pc.match_substring_regex(cells, r"^[0-9]{10}([0-9]{3})?$")
    if not pc.any(is_seconds).as_py():
        return timeless
    seconds = pc.utf8_slice_codeunits(pc.if_else(is_seconds, cells, None), 0, 10).cast(pa.int64())
    days = seconds.cast(pa.timestamp("s")).cast(pa.date32()).cast(pa.string())
    return pc.coalesce(days, timeless)
