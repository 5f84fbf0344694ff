"""Stream tables to a file whose extension names the format."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import BinaryIO

import pyarrow as pa

from aftertaste.errors import AftertasteError
from aftertaste.output.formats import write_csv, write_json, write_json_lines, write_parquet
from aftertaste.output.workbook import write_workbook
from aftertaste.plumbing.files import replacing

__all__ = ["FORMATS", "check_output", "write_json_lines", "write_tables"]

FORMATS: dict[str, Callable[[Iterable[pa.Table], pa.Schema, BinaryIO], None]] = {
    ".csv": write_csv,
    ".json": write_json,
    ".jsonl": write_json_lines,
    ".parquet": write_parquet,
    ".xlsx": write_workbook,
}


def write_tables(
    tables: Iterable[pa.Table],
    schema: pa.Schema,
    path: str | os.PathLike[str],
    inputs: Iterable[object] = (),
) -> int:
    """Write `tables` to `path`, all or nothing, and count the rows.

    `inputs` are the files and folders that the tables come from, which are never written over.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in FORMATS:
        raise AftertasteError(f"End the name {path} with its format: {', '.join(FORMATS)}.")
    check_output(path, inputs)
    rows = 0

    def counted(table: pa.Table) -> pa.Table:
        nonlocal rows
        rows += len(table)
        return table.select(schema.names).cast(schema)

    with replacing(path.resolve()) as file:
        FORMATS[path.suffix.lower()](map(counted, tables), schema, file)
    return rows


def check_output(path: Path, inputs: Iterable[object]) -> None:
    """Refuse a path that is an input, lies inside one, or is no ordinary file."""
    if path.exists() and not path.is_file():
        raise AftertasteError(f"{path} is not a file. Give the name of a file to write.")
    places = [place for place in (path, *path.resolve().parents) if place.exists()]
    sources = [Path(given).expanduser() for given in inputs if isinstance(given, str | os.PathLike)]
    for source in sources:
        if source.exists() and any(map(source.samefile, places)):
            where = "inside" if source.is_dir() else "over"
            raise AftertasteError(
                f"Will not write {where} {source}, which is being read. Choose another output."
            )
