"""Writers for Parquet, JSON and CSV."""

import codecs
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq

from aftertaste.plumbing.formulas import guard
from aftertaste.plumbing.json_text import json_line, json_text


def write_parquet(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for table in tables:
            writer.write_table(table)


def write_json_lines(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    file.writelines(map(json_line, _records(tables, schema)))


def write_json(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    file.write(b"[")
    for number, record in enumerate(_records(tables, schema)):
        file.write((b",\n" if number else b"\n") + json_text(record).encode())
    file.write(b"\n]\n")


def write_csv(tables: Iterable[pa.Table], schema: pa.Schema, file: BinaryIO) -> None:
    file.write(codecs.BOM_UTF8)  # without it Excel assumes the local code page
    with pyarrow.csv.CSVWriter(file, flatten(schema.empty_table()).schema) as writer:
        for table in map(flatten, tables):
            cells = [guard(c) if c.type == pa.string() else c for c in table.columns]
            writer.write_table(pa.table(cells, schema=table.schema))


def flatten(table: pa.Table) -> pa.Table:
    """Make every column fit in cells: a list or a record becomes its JSON text."""
    for position, column in enumerate(table.columns):
        if pa.types.is_nested(column.type):
            cells = [None if value is None else json_text(value) for value in column.to_pylist()]
            name = table.column_names[position]
            table = table.set_column(position, name, pa.array(cells, pa.string()))
    return table


def _records(tables: Iterable[pa.Table], schema: pa.Schema) -> Iterator[object]:
    return (record for table in tables for record in table.select(schema.names).to_pylist())
