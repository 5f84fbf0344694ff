"""Read CSV and its relatives.

Arrow splits a block whose quoting is regular. Any other block goes row by row through Python's
parser, so that a stray quote costs at most its own row.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from aftertaste import schema
from aftertaste.formulas import unguard
from aftertaste.ingest import limits
from aftertaste.ingest.formats.layout import TOP_ROWS, Layout, find_layout
from aftertaste.ingest.formats.table import Rows, TextTable, text_columns
from aftertaste.ingest.formats.text import TextFile, decode, is_decoded, line_ends
from aftertaste.read_options import ReadOptions

_DELIMITERS = ",\t;|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.IGNORECASE)  # Excel's first line
_QUOTE = ord('"')


def open_delimited(text: TextFile, opening: str, options: ReadOptions) -> TextTable:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_BYTES))
    lines = io.StringIO(opening, newline="").readlines()
    delimiters = _DELIMITERS
    if declared := _DECLARED.match(opening):
        lines[0], delimiters = "\n", declared[1]
    guesses = (_guess(text, lines, delimiter, options) for delimiter in delimiters)
    _, reader = max(guesses, key=lambda guess: guess[0])
    kind = "TSV" if reader.delimiter == "\t" else "CSV"
    return TextTable(text.name, f"{kind}, {text.encoding}", reader.columns, reader.read)


def _guess(
    text: TextFile, lines: list[str], delimiter: str, options: ReadOptions
) -> tuple[tuple[int, bool, float], "_Reader"]:
    """Read the top of the file with one delimiter, and grade the table that results."""
    parser = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    top = [(cells, parser.line_num) for cells in islice(parser, TOP_ROWS)]
    grid = [cells for cells, _ in top]
    layout = find_layout(text.name, grid, options)
    lines_above = top[layout.first_row - 1][1] if layout.first_row else 0
    header = lines[max(lines_above - 1, 0)] if lines else ""
    padded = 0 < header.count(delimiter) == header.count(delimiter + " ")
    return _grade(layout, grid), _Reader(text, delimiter, padded, layout.columns, lines_above)


def _grade(layout: Layout, grid: list[list[str]]) -> tuple[int, bool, float]:
    widths = [len(row) for row in grid if row]
    regular = widths.count(len(layout.columns)) / max(len(widths), 1)
    return layout.known, len(layout.columns) > 1 and regular > 0.8, regular


@dataclass(frozen=True)
class _Reader:
    text: TextFile
    delimiter: str
    padded: bool  # a space follows each delimiter
    columns: list[str]
    lines_above: int

    def read(self, wanted: Sequence[str]) -> Iterator[Rows]:
        blocks = self.text.blocks()
        first = next(blocks, b"")
        start = line_ends(first)[self.lines_above - 1] + 1 if self.lines_above else 0
        line, rest = self.lines_above + 1, b""
        for block in chain([first[start:]], blocks, [None]):
            is_last, content = block is None, rest + (block or b"")
            if not content:
                continue
            rows, lines_used, rest = self._split_regular(
                content, wanted, line, is_last
            ) or self._split_irregular(content, wanted, line, is_last)
            if len(rest) > limits.ROW_BYTES:
                raise self.text.row_too_long()
            line += lines_used
            yield self._unguarded(rows)

    def _unguarded(self, rows: Rows) -> Rows:
        if self.columns[: len(schema.REVIEWS)] != schema.REVIEWS.names:
            return rows  # not our own export, so an apostrophe is the writer's
        return replace(rows, cells={name: unguard(cells) for name, cells in rows.cells.items()})

    def _split_regular(
        self, block: bytes, wanted: Sequence[str], line: int, is_last: bool
    ) -> tuple[Rows, int, bytes] | None:
        """Rows, the number of lines that they take, and the start of a row left unfinished."""
        content = np.frombuffer(block, np.uint8)
        quotes = np.flatnonzero(content == _QUOTE)
        ends = line_ends(block)
        last_lines = np.flatnonzero(np.searchsorted(quotes, ends) % 2 == 0)
        # Before the block's first byte, index -1 finds the line end that closes the block.
        neighbours = content[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        regular = np.isin(neighbours, list(f'"\r\n{self.delimiter}'.encode())).all()
        if self.padded or is_last or not regular or not len(last_lines):
            return None

        end = int(ends[last_lines[-1]]) + 1
        row_ends = ends[last_lines]
        lengths = np.diff(row_ends, prepend=-1) - 1
        lengths -= (lengths > 0) & (content[row_ends - 1] == ord("\r"))
        try:
            table = pyarrow.csv.read_csv(
                pa.py_buffer(block)[:end],
                pyarrow.csv.ReadOptions(
                    column_names=self.columns, block_size=end + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(delimiter=self.delimiter, newlines_in_values=True),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(wanted, pa.string()), include_columns=list(wanted)
                ),
            )
        except (pa.ArrowInvalid, ValueError):
            return None
        lines = line + np.concatenate([[0], last_lines[:-1] + 1])[lengths > 0]
        filled = lengths[lengths > 0] >= len(self.columns)  # more than bare delimiters
        if not filled.all():
            table, lines = table.filter(filled), lines[filled]
        cells = {name: table[name].combine_chunks() for name in wanted}
        return Rows(cells, lines), int(last_lines[-1]) + 1, block[end:]

    def _split_irregular(
        self, block: bytes, wanted: Sequence[str], line: int, is_last: bool
    ) -> tuple[Rows, int, bytes]:
        texts = io.StringIO(decode(block), newline="").readlines()
        positions, width = [self.columns.index(name) for name in wanted], len(self.columns)
        rows, lines, broken, short = [], [], [], []
        at = 0
        while at < len(texts):
            record = self._record(texts, at, is_last)
            if record is None:
                break
            cells, used = record
            if isinstance(cells, str):
                broken.append((line + at, cells))
            elif any(map(str.strip, cells)) or (width == 1 and cells):
                row = [cells[p] if p < len(cells) else "" for p in positions]
                if all(map(is_decoded, row)):
                    rows.append(row)
                    lines.append(line + at)
                    short += [line + at] * (len(cells) < width)
                else:
                    broken.append((line + at, self.text.undecodable))
            at += used
        rest = "".join(texts[at:]).encode(errors="surrogateescape")
        return Rows(text_columns(wanted, rows), np.array(lines, np.int64), broken, short), at, rest

    def _record(
        self, texts: list[str], at: int, is_last: bool
    ) -> tuple[list[str] | str, int] | None:
        """The cells of the row that starts at line `at`, or what is wrong with it; and its lines.

        None means that the row goes on in the next block.
        """
        width = len(self.columns)
        cells, used = self._parse(texts, at)
        if cells is None and at + used == len(texts) and not is_last:
            return None
        if cells is not None and not any(map(str.strip, cells[width:])):
            return cells, used
        if width == 1:
            return [texts[at].rstrip("\r\n")], 1
        if cells is not None and '\\"' not in texts[at]:
            return f"has {len(cells)} cells where the header has {width}", used
        # Databases escape a quote with a backslash, and people do not escape it at all.
        for escape, quoting in (("\\", csv.QUOTE_MINIMAL), (None, csv.QUOTE_NONE)):
            cells, used = self._parse(texts, at, escape, quoting)
            if cells is not None and len(cells) == width:
                return cells, used
        return "has a quotation mark that is not closed, or not doubled", 1

    def _parse(
        self, texts: list[str], at: int, escape: str | None = None, quoting: int = csv.QUOTE_MINIMAL
    ) -> tuple[list[str] | None, int]:
        parser = csv.reader(
            map(texts.__getitem__, range(at, len(texts))),
            delimiter=self.delimiter,
            skipinitialspace=self.padded,
            escapechar=escape,
            quoting=quoting,  # type: ignore[arg-type]
            strict=True,
        )
        try:
            return next(parser), parser.line_num
        except csv.Error:
            return None, parser.line_num
