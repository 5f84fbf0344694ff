"""Read the sheets of an Excel or OpenDocument workbook."""

import logging
from collections.abc import Iterator, Sequence
from functools import partial, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError, unknown
from aftertaste.ingest.formats.layout import TOP_ROWS, Layout, find_layout
from aftertaste.ingest.formats.table import Rows, TextTable
from aftertaste.ingest.sources import File
from aftertaste.read_options import ReadOptions

_log = logging.getLogger(__name__)


def open_sheets(file: File, options: ReadOptions) -> list[TextTable]:
    """The sheet that `--sheet` names, or else every visible one that holds anything."""
    import fastexcel

    chosen = options.get("sheet")
    tables = []
    try:
        book = fastexcel.read_excel(file.path.read_bytes())
        if chosen and chosen not in book.sheet_names:
            raise unknown("sheet", chosen, book.sheet_names)
        for title in [chosen] if chosen else book.sheet_names:
            sheet = book.load_sheet(title, header_row=None, skip_rows=0, dtypes="string")
            if not chosen and sheet.visible != "visible":
                _log.info("%s: passed over the hidden sheet %s.", file.name, title)
            elif sheet.width:
                grid = pa.table(sheet)
                rows = grid.slice(0, TOP_ROWS).to_pylist()
                top = [[cell or "" for cell in row.values()] for row in rows]
                layout = find_layout(file.name, top, options)
                name = f"{file.name} [{title}]" if len(book.sheet_names) > 1 else file.name
                tables.append(
                    TextTable(name, "Excel", layout.columns, partial(_read, grid, layout))
                )
    except fastexcel.FastExcelError as error:
        reason = str(error).splitlines()[0]
        raise AftertasteError(f"Cannot read {file.name} as a workbook: {reason}.") from error
    return tables


def _read(grid: pa.Table, layout: Layout, wanted: Sequence[str]) -> Iterator[Rows]:
    body = grid.slice(layout.first_row)
    filled = reduce(pc.or_, map(pc.is_valid, body.columns))
    lines = layout.first_row + 1 + np.flatnonzero(filled.to_numpy())
    cells = {name: body.column(layout.columns.index(name)).filter(filled) for name in wanted}
    yield Rows({n: c.cast(pa.string()).combine_chunks() for n, c in cells.items()}, lines)
