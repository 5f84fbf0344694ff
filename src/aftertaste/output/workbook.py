"""Write an Excel workbook in which text stays text."""

import logging
import re
import tempfile
from collections.abc import Collection, Iterable, Sequence
from io import BytesIO
from typing import Any, BinaryIO, NamedTuple

import pyarrow as pa

from aftertaste.errors import AftertasteError
from aftertaste.output.formats import flatten

_log = logging.getLogger(__name__)
_MAX_ROWS = 1_048_576
_MAX_CELL = 32_767  # in UTF-16 units
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ADVICE = "Write .csv, .jsonl or .parquet instead."


class Sheet(NamedTuple):
    name: str
    header: Sequence[str]
    widths: Sequence[int]
    rows: Iterable[Collection[Any]]


def write_workbook(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    rows = (row.values() for table in tables for row in flatten(table).to_pylist())
    widths = [60 if name in ("text", "quote") else 14 for name in schema.names]
    write_sheets([Sheet("Sheet1", schema.names, widths, rows)], file)


def write_sheets(sheets: Iterable[Sheet], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    packed = BytesIO()
    with_controls = 0
    with tempfile.TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "default_date_format": "yyyy-mm-dd"}
        with Workbook(packed, options | {"use_zip64": True}) as book:
            for name, header, widths, rows in sheets:
                sheet = book.add_worksheet(name)
                sheet.add_write_handler(str, _write_text)
                sheet.freeze_panes(1, 0)
                for position, width in enumerate(widths):
                    sheet.set_column(position, position, width)
                sheet.write_row(0, 0, header, book.add_format({"bold": True}))
                for number, row in enumerate(rows, start=1):
                    if number == _MAX_ROWS:
                        raise AftertasteError(f"A sheet holds only {_MAX_ROWS:,} rows. {_ADVICE}")
                    sheet.write_row(number, 0, row)
                    texts = (value for value in row if isinstance(value, str))
                    with_controls += any(map(_CONTROL.search, texts))
    file.write(packed.getbuffer())
    if with_controls:
        _log.warning(
            "Rows with control characters, replaced by Excel's escapes such as _x000B_: %d.",
            with_controls,
        )


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> int:
    """Write a string without XlsxWriter's guessing at formulas, links and markup."""
    if len(text.encode("utf-16-le")) > 2 * _MAX_CELL:
        raise AftertasteError(
            f"Row {row + 1} has more than the {_MAX_CELL:,} characters of an Excel cell. {_ADVICE}"
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # it would be copied in as raw XML
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    return sheet.write_string(row, column, text, style)
