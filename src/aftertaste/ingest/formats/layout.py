"""Find the header in a grid of cells, below any titles and blank rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from aftertaste.ingest.headers import is_known, named_columns, plain
from aftertaste.read_options import ReadOptions

TOP_ROWS = 100
_TITLE_ROWS = 4


@dataclass(frozen=True)
class Layout:
    columns: list[str]
    first_row: int  # of the data, as an index into the grid
    known: int  # how many of the headers mean something to us


def find_layout(grid: Sequence[Sequence[str]], options: ReadOptions) -> Layout:
    filled = {n: count for n, row in enumerate(grid) if (count := sum(map(_is_filled, row)))}
    if not filled:
        return Layout([], len(grid), 0)

    given = [plain(str(column)) for column in named_columns(options).values()]
    hints = {header for header in given if not header.isdecimal() and header != "none"}
    known = {n: sum(_is_header(cell, hints) for cell in set(grid[n])) for n in filled}
    # Below a row that is more than a title, a lone known word such as "review" is only data.
    top = list(filled)[:_TITLE_ROWS]
    under_titles = [n for n in top if all(filled[above] == 1 for above in top if above < n)]
    if candidates := [n for n in filled if known[n] > (n not in under_titles)]:
        header = max(candidates, key=known.__getitem__)
        return Layout(distinct(grid[header]), header + 1, known[header])

    width = Counter(len(grid[n]) for n in filled).most_common(1)[0][0]
    if any(header.isdecimal() for header in given):
        return Layout(distinct([""] * width), min(filled), 0)
    header = next(n for n in filled if 2 * filled[n] > max(filled.values()))
    return Layout(distinct(grid[header]), header + 1, 0)


def distinct(headers: Sequence[str]) -> list[str]:
    """Name the unnamed columns by their number, and tell repeated names apart."""
    names: dict[str, None] = {}
    for number, header in enumerate(headers, start=1):
        name = " ".join(header.encode(errors="replace").decode().split()) or f"column {number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _is_header(cell: str, hints: set[str]) -> bool:
    return is_known(cell) or bool(hints and plain(cell) in hints)


def _is_filled(cell: str) -> bool:
    return bool(cell.strip())
