"""Split a block of CSV lines into rows.

Arrow takes a block whose quoting is regular. Any other goes row by row through Python's parser,
so that a stray quote costs at most its own row.
"""

import csv
import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.csv

from aftertaste.ingest.formats.table import Rows, as_array, text_columns
from aftertaste.ingest.formats.text import decode, find_all, is_decoded, line_ends

_MOST_ESCAPED_LINES = 100


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    padded: bool  # a space follows each delimiter
    columns: list[str]


class Split(NamedTuple):
    rows: Rows
    lines: int  # how many the rows took
    rest: bytes  # the start of a row that goes on in the next block


def split_regular(block: bytes, dialect: Dialect, wanted: Sequence[str], line: int) -> Split | None:
    """None if any row is faulty. `line` is the number of the block's first line."""
    content = np.frombuffer(block, np.uint8)
    quotes = find_all(block, b'"')
    ends = line_ends(block)
    last_lines = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)  # of each row
    # Before the block's first byte, index -1 finds the line end that closes the block.
    outside_quotes = content[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
    regular = np.isin(outside_quotes, list(f'"\r\n{dialect.delimiter}'.encode())).all()
    if dialect.padded or not regular or not len(last_lines):
        return None

    row_ends = ends[last_lines]
    size = int(row_ends[-1]) + 1
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(block)[:size],
            pyarrow.csv.ReadOptions(
                column_names=dialect.columns, block_size=size + 1, use_threads=False
            ),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(wanted, pa.string()), include_columns=list(wanted)
            ),
        )
    except ValueError:
        return None

    lengths = np.diff(row_ends, prepend=-1) - 1
    lengths -= (lengths > 0) & (content[row_ends - 1] == ord("\r"))
    lines = line + np.concatenate([[0], last_lines[:-1] + 1])[lengths > 0]  # Arrow skips the rest
    filled = lengths[lengths > 0] >= len(dialect.columns)  # with more than bare delimiters
    if len(table) != len(lines):
        return None
    if not filled.all():
        table, lines = table.filter(filled), lines[filled]
    cells = {name: as_array(table[name]) for name in wanted}
    return Split(Rows(cells, lines), int(last_lines[-1]) + 1, block[size:])


def split_irregular(
    block: bytes, dialect: Dialect, wanted: Sequence[str], line: int, *, is_last: bool, garbled: str
) -> Split:
    """`garbled` is the reason to give for a row that did not decode."""
    parser = _RowParser(io.StringIO(decode(block), newline="").readlines(), dialect, is_last)
    positions, width = [dialect.columns.index(name) for name in wanted], len(dialect.columns)
    rows, lines, broken, short = [], [], [], []
    at = 0
    while parsed := parser.row_at(at):
        cells, used = parsed
        if isinstance(cells, str):
            broken.append((line + at, cells))
        elif any(map(str.strip, cells)) or (width == 1 and cells):
            row = [cells[position] if position < len(cells) else "" for position in positions]
            if all(map(is_decoded, row)):
                rows.append(row)
                lines.append(line + at)
                short += [line + at] * (len(cells) < width)
            else:
                broken.append((line + at, garbled))
        at += used
    rest = "".join(parser.lines[at:]).encode(errors="surrogateescape")
    return Split(Rows(text_columns(wanted, rows), np.array(lines, int), broken, short), at, rest)


class _RowParser:
    def __init__(self, lines: list[str], dialect: Dialect, is_last: bool) -> None:
        self.lines = lines
        self._dialect = dialect
        self._is_last = is_last
        # A quote left open before this line would fail there again. Knowing it keeps time linear.
        self._failed_at = 0

    def row_at(self, at: int) -> tuple[list[str] | str, int] | None:
        """The row's cells, or what is wrong with it; and its lines. None if the block runs out."""
        if at == len(self.lines):
            return None
        width, first = len(self._dialect.columns), self.lines[at]
        cells, used = self._parse(at, 1 if at < self._failed_at else len(self.lines))
        if cells is None:
            if at + used == len(self.lines) and not self._is_last:
                return None
            self._failed_at = max(self._failed_at, at + used - 1)
        elif not any(map(str.strip, cells[width:])):
            return cells, used
        if width == 1:
            return [first.rstrip("\r\n")], 1
        if cells is not None and '\\"' not in first:
            return f"has {len(cells)} cells where the header has {width}", used
        # Databases escape a quote with a backslash, and people do not escape it at all.
        for cells, used in (
            self._parse(at, _MOST_ESCAPED_LINES, escapechar="\\"),
            self._parse(at, 1, quoting=csv.QUOTE_NONE),
        ):
            if cells is not None and len(cells) == width:
                return cells, used
        return "has a quotation mark that is not closed, or not doubled", 1

    def _parse(self, at: int, most_lines: int, **quoting: Any) -> tuple[list[str] | None, int]:
        reader = csv.reader(
            map(self.lines.__getitem__, range(at, min(at + most_lines, len(self.lines)))),
            delimiter=self._dialect.delimiter,
            skipinitialspace=self._dialect.padded,
            strict=True,
            **quoting,
        )
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, reader.line_num
