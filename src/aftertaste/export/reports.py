"""Write reports to files that can be sent to an owner."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from xxhash import xxh32_hexdigest

from aftertaste.errors import AftertasteError, choose
from aftertaste.files import replacing
from aftertaste.json_text import json_line
from aftertaste.output import check_output, write_tables
from aftertaste.output.workbook import write_sheets
from aftertaste.report.pages import report_page
from aftertaste.report.records import Report
from aftertaste.report.sections import sections

INDEX = "index.csv"
FORMATS: dict[str, Callable[[Report, BinaryIO], object]] = {
    "html": lambda report, file: file.write(report_page(report).encode()),
    "xlsx": lambda report, file: write_sheets(sections(report), file),
    "json": lambda report, file: file.write(json_line(report)),
}


def write_report(report: Report, path: Path, workspace: Path) -> None:
    kind = path.suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise AftertasteError(f"End the name {path} with its format: .{', .'.join(FORMATS)}.")
    check_output(path, [workspace])
    with replacing(path) as file:
        FORMATS[kind](report, file)


def write_reports(reports: Iterable[Report], folder: Path, kind: str, workspace: Path) -> int:
    """A file for each report, and an index of them. Gives their number."""
    write = choose("format", kind, FORMATS)
    if folder.suffix.lower().removeprefix(".") in FORMATS or folder.is_file():
        raise AftertasteError(f"With --all the output is a folder, not {folder}. See --format.")
    check_output(folder / INDEX, [workspace])
    index: dict[str, list[str | None]] = {"item": [], "name": [], "file": []}
    for report in reports:
        name = f"{_file_name(report)}.{kind}"
        with replacing(folder / name) as file:
            write(report, file)
        for column, value in zip(index.values(), (report.item, report.name, name), strict=True):
            column.append(value)
    table = pa.table(index, pa.schema(dict.fromkeys(index, pa.string())))
    return write_tables([table], table.schema, folder / INDEX)


def _file_name(report: Report) -> str:
    """Safe on any system. The hash keeps apart the places that share a name."""
    readable = "-".join(re.findall(r"\w+", report.name or "all"))[:50] or "place"
    return f"{readable}-{xxh32_hexdigest((report.item or '').encode())}"
