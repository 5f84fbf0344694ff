"""The reasons to reject a row of reviews."""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.ingest import limits
from aftertaste.ingest.cells import Mask, as_mask

_BYTES = dict.fromkeys(("review_id", "user", "item"), limits.ID_BYTES) | {"text": limits.TEXT_BYTES}
# A cell that was run as a formula, or a long number that was rounded.
_DAMAGED = r"^(#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|N/A|ERROR!|SPILL!)|\d[.,]\d+E\+\d\d)$"
_TOTALS = r"(?i)^\s*((grand |sub)?totals?|sum|average|합\s*계|총\s*계|총합|소계|평균)\s*:?\s*$"


class Fault(NamedTuple):
    rows: Mask
    reason: str  # follows "it", and may quote a cell as {}
    quoted: str = "text"  # that cell's role


def faults(
    cells: dict[str, pa.Array],
    headers: dict[str, str],
    short: Mask,
    stars: pa.Array,
    bad_stars: Mask,
) -> Iterator[Fault]:
    """`cells` has every role, and `headers` those that the table has. The first fault counts."""
    empty = {role: as_mask(column.is_null()) for role, column in cells.items()}
    yield Fault(short & empty["text"], "has too few cells")
    yield from _no_reviews(cells, headers, empty, as_mask(stars.is_null()))
    for role in (role for role in _BYTES if role in headers):
        too_long = as_mask(pc.greater(pc.binary_length(cells[role]), _BYTES[role]))
        yield Fault(too_long, f"has a {role} longer than the limit of {_BYTES[role]:,} bytes")
        damaged = as_mask(pc.match_substring_regex(cells[role], _DAMAGED))
        yield Fault(damaged, f"has the {role} {{}}, damaged by a spreadsheet", role)
    yield Fault(bad_stars, "has the rating {}, which is not on the scale (see --scale)", "stars")


def _no_reviews(
    cells: dict[str, pa.Array], headers: dict[str, str], empty: dict[str, Mask], unrated: Mask
) -> Iterator[Fault]:
    """What spreadsheets hold among their data: headers again, totals and stray notes."""
    if len(headers) > 1:
        echoes = (pc.equal(cells[role], header) for role, header in headers.items())
        yield Fault(as_mask(reduce(pc.and_, echoes)), "repeats the header")

    nameless = empty["user"] & empty["item"]
    for role in headers:
        # A total has its label where the text would be, or else no text.
        sparse = nameless & ("item" in headers) if role == "text" else empty["text"]
        if sparse.any():
            labels = pc.if_else(sparse, cells[role], None)
            yield Fault(as_mask(pc.match_substring_regex(labels, _TOTALS)), "is a row of totals")

    hollow = nameless & empty["text"] & empty["review_id"]
    stray = empty["date"] & (not empty["item"].all())  # such as an average below the table
    yield Fault(hollow & (stray | unrated & ("stars" in headers)), "has no text and rates no place")
