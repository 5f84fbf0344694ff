"""Read the sheets of an Excel or OpenDocument workbook."""

import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError, unknown
from aftertaste.ingest import limits
from aftertaste.ingest.formats.layout import TOP_ROWS, Layout, find_layout
from aftertaste.ingest.formats.table import Rows, TextTable
from aftertaste.ingest.sources import File
from aftertaste.read_options import ReadOptions

_log = logging.getLogger(__name__)
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def open_sheets(file: File, options: ReadOptions) -> list[TextTable]:
    """The sheet that `--sheet` names, or else every visible one that holds anything."""
    import fastexcel

    if zipfile.is_zipfile(file.path):
        _check_extent(file)
    chosen = options.get("sheet")
    tables = []
    try:
        book = fastexcel.read_excel(file.path.read_bytes())
        if chosen and chosen not in book.sheet_names:
            raise unknown("sheet", chosen, book.sheet_names)
        for title in [chosen] if chosen else book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            name = f"{file.name} [{title}]" if len(book.sheet_names) > 1 else file.name
            if not chosen and sheet.visible != "visible":
                _log.warning("Passed over %s, which is hidden. --sheet reads it.", name)
            elif sheet.width:
                tables.append(_open_sheet(name, _grid(sheet), options))
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise AftertasteError(f"Cannot read {file.name} as a workbook: {reason}.") from error
    return tables


def _open_sheet(name: str, grid: list[pa.Array], options: ReadOptions) -> TextTable:
    top = zip(*(column[:TOP_ROWS].fill_null("").to_pylist() for column in grid), strict=True)
    layout = find_layout(list(top), options)
    return TextTable(name, "Excel", layout.columns, partial(_read, grid, layout))


def _read(grid: list[pa.Array], layout: Layout, wanted: Sequence[str]) -> Iterator[Rows]:
    body = [column[layout.first_row :] for column in grid]
    filled = reduce(pc.or_, map(pc.is_valid, body))
    lines = layout.first_row + 1 + np.flatnonzero(filled)
    yield Rows({name: body[layout.columns.index(name)].filter(filled) for name in wanted}, lines)


def _grid(sheet: Any) -> list[pa.Array]:
    """The columns, where a failed formula shows as in CSV rather than as an empty cell."""
    batch, failures = sheet.to_arrow_with_errors()
    failed = np.zeros((batch.num_columns, batch.num_rows), bool)
    for failure in failures.errors if failures else ():
        row, column = failure.offset_position
        failed[column, row] = "Error(NA)" not in failure.detail  # #N/A only means missing
    columns = (column.cast(pa.string()) for column in batch.columns)
    return [pc.if_else(mask, "#ERROR!", cells) for mask, cells in zip(failed, columns, strict=True)]


def _check_extent(file: File) -> None:
    """The reader allocates the whole rectangle, and aborts the process if it cannot."""
    with zipfile.ZipFile(file.path) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            height = width = 0
            with archive.open(name) as sheet:
                while chunk := sheet.read(limits.MIB):
                    cells = _FILLED_CELL.findall(chunk)
                    height = max([height, *(int(row) for _, row in cells)])
                    width = max([width, *map(_column_number, {letters for letters, _ in cells})])
            if height * width > limits.SHEET_CELLS:
                raise AftertasteError(
                    f"{file.name} has a sheet of {height:,} rows by {width:,} columns, more than "
                    f"the limit of {limits.SHEET_CELLS:,} cells. Save the reviews as CSV."
                )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)
