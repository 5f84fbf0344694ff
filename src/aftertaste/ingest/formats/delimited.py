"""Read CSV and its relatives: find the delimiter and the header, then stream the rows."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from aftertaste import schema
from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits
from aftertaste.ingest.formats.csv_blocks import Dialect, split_irregular, split_regular
from aftertaste.ingest.formats.layout import TOP_ROWS, find_layout
from aftertaste.ingest.formats.table import Rows, TextTable
from aftertaste.ingest.formats.text import TextFile, line_ends
from aftertaste.plumbing.formulas import unguard
from aftertaste.read_options import ReadOptions

_DELIMITERS = ",\t;|"
_DECLARED = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*[\r\n]', re.IGNORECASE)  # Excel's first line


class _Guess(NamedTuple):
    grade: tuple[int, bool, float]
    dialect: Dialect
    lines_above: int  # the data


def open_delimited(text: TextFile, opening: str, options: ReadOptions) -> TextTable:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.ROW_BYTES))
    lines = io.StringIO(opening, newline="").readlines()
    delimiters = _DELIMITERS
    if declared := _DECLARED.match(opening):
        lines[0], delimiters = "\n", declared[1]
    guesses = (_guess(lines, delimiter, options) for delimiter in delimiters)
    _, dialect, lines_above = max(guesses, key=lambda guess: guess.grade)
    if len(dialect.columns) > limits.COLUMNS:
        raise AftertasteError(f"{text.name} has more than the limit of {limits.COLUMNS:,} columns.")
    kind = "TSV" if dialect.delimiter == "\t" else "CSV"
    read = partial(_read, text, dialect, lines_above)
    return TextTable(text.name, f"{kind}, {text.encoding}", dialect.columns, read)


def _guess(lines: list[str], delimiter: str, options: ReadOptions) -> _Guess:
    """Read the top of the file with one delimiter, and grade the table that results."""
    parser = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    top = [(cells, parser.line_num) for cells in islice(parser, TOP_ROWS)]
    layout = find_layout([cells for cells, _ in top], options)
    lines_above = top[layout.first_row - 1][1] if layout.first_row else 0
    header = lines[max(lines_above - 1, 0)] if lines else ""
    padded = 0 < header.count(delimiter) == header.count(delimiter + " ")

    widths = [len(cells) for cells, _ in top if cells]
    even = widths.count(len(layout.columns)) / max(len(widths), 1)
    grade = layout.known, len(layout.columns) > 1 and even > 0.8, even
    return _Guess(grade, Dialect(delimiter, padded, layout.columns), lines_above)


def _read(
    text: TextFile, dialect: Dialect, lines_above: int, wanted: Sequence[str]
) -> Iterator[Rows]:
    # In anyone else's file, a leading apostrophe is the writer's own.
    is_our_export = dialect.columns[: len(schema.REVIEWS)] == schema.REVIEWS.names
    blocks = text.blocks()
    first = next(blocks, b"")
    start = line_ends(first)[lines_above - 1] + 1 if lines_above else 0
    line, rest = lines_above + 1, b""
    for block in chain([first[start:]], blocks, [None]):
        if not (content := rest + (block or b"")):
            continue
        # A row that is still open at the end, or past the limit, has a quote that never closes.
        is_last = block is None or len(rest) > limits.ROW_BYTES
        split = None if is_last else split_regular(content, dialect, wanted, line)
        rows, lines, rest = split or split_irregular(
            content, dialect, wanted, line, is_last=is_last, garbled=text.undecodable
        )
        line += lines
        if is_our_export:
            rows = replace(rows, cells={name: unguard(cells) for name, cells in rows.cells.items()})
        yield rows
