"""Open a file or a data frame of any format as columns of text."""

from aftertaste.errors import AftertasteError
from aftertaste.ingest.formats.columnar import open_frame, open_parquet
from aftertaste.ingest.formats.delimited import open_delimited
from aftertaste.ingest.formats.json_records import looks_like_json, open_json
from aftertaste.ingest.formats.sheets import open_sheets
from aftertaste.ingest.formats.table import Rows, TextTable
from aftertaste.ingest.formats.text import TextFile
from aftertaste.ingest.sources import File, reading
from aftertaste.read_options import ReadOptions

__all__ = ["Rows", "TextTable", "open_file", "open_frame"]

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_file(file: File, options: ReadOptions) -> list[TextTable]:
    """The tables in a file. Its content tells the format, as extensions are often wrong."""
    with reading(file.name):
        head = file.head(5)
        if head.startswith(b"PAR1"):
            return [open_parquet(file)]
        if head.startswith(_WORKBOOKS):
            return open_sheets(file, options)
        text = TextFile(file, options.get("encoding"))
        opening = text.opening()
        if "\0" in opening[:200].partition("\n")[0] or head == b"%PDF-":
            raise AftertasteError(f"{file.name} is not a CSV, Excel, JSON or Parquet file.")
        if looks_like_json(file.name, opening):
            return [open_json(text, opening.lstrip())]
        return [open_delimited(text, opening, options)]
