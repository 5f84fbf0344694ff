"""Write reports to files that can be sent to an owner."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa
from xxhash import xxh32_hexdigest

from aftertaste.errors import AftertasteError, choose
from aftertaste.output import check_output, write_tables
from aftertaste.output.workbook import write_sheets
from aftertaste.plumbing.files import replacing
from aftertaste.plumbing.json_text import json_line
from aftertaste.report.pages import report_page
from aftertaste.report.records import Report
from aftertaste.report.reporter import Reporter
from aftertaste.report.sections import sections
from aftertaste.runner import Remade, Runner
from aftertaste.store import Snapshot

INDEX = "index.csv"
REPORTS_AT_ONCE = 100
_LISTED = pa.schema(dict.fromkeys(("item", "name", "file"), pa.string()))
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


def write_reports(
    snapshot: Snapshot, folder: Path, kind: str, lang: str | None, runner: Runner
) -> int:
    """A file for each report, and an index of them. Gives their number."""
    choose("format", kind, FORMATS)
    if folder.suffix.lower().removeprefix(".") in FORMATS or folder.is_file():
        raise AftertasteError(f"With --all the output is a folder, not {folder}. See --format.")
    check_output(folder / INDEX, [snapshot.folder])
    write, reporter = partial(_write_some, folder, kind, lang), Reporter(snapshot.derived)
    writing = Remade(lambda: partial(write, Reporter(snapshot.derived)), partial(write, reporter))
    rows = list(runner.each(writing, reporter.subjects(), REPORTS_AT_ONCE))
    return write_tables([pa.Table.from_pylist(rows, _LISTED)], _LISTED, folder / INDEX)


def _write_some(
    folder: Path, kind: str, lang: str | None, reporter: Reporter, items: list[int | None]
) -> list[dict[str, str | None]]:
    rows = []
    for report in (reporter.report(item, lang) for item in items):
        name = f"{_file_name(report)}.{kind}"
        with replacing(folder / name) as file:
            FORMATS[kind](report, file)
        rows.append({"item": report.item, "name": report.name, "file": name})
    return rows


def _file_name(report: Report) -> str:
    """Safe on any system. The hash keeps apart the places that share a name."""
    readable = "-".join(re.findall(r"\w+", report.name or "all"))[:50] or "place"
    return f"{readable}-{xxh32_hexdigest((report.item or '').encode())}"
