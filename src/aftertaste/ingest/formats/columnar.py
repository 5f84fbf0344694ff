"""Read Parquet files and data frames, whose typed columns become text like any other's."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits
from aftertaste.ingest.formats.layout import distinct
from aftertaste.ingest.formats.records import open_records
from aftertaste.ingest.formats.table import Rows, TextTable, as_array
from aftertaste.ingest.sources import File

_FRAME = "the table"
_BATCH_ROWS = 8192


def open_parquet(file: File) -> TextTable:
    from pyarrow.parquet import ParquetFile

    def read(wanted: Sequence[str]) -> Iterator[Rows]:
        with _parsing(file.name), ParquetFile(file.path, pre_buffer=False) as parquet:
            batches = parquet.iter_batches(_BATCH_ROWS, columns=wanted)
            yield from _as_rows((_flat(pa.table(batch)) for batch in batches), wanted)

    with _parsing(file.name), ParquetFile(file.path) as parquet:
        columns = _flat(parquet.schema_arrow.empty_table()).column_names
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
    if unpacked > (allowance := limits.unpacked_bytes(file.path.stat().st_size)):
        raise AftertasteError(
            f"{file.name} unpacks to more than the limit of {allowance // limits.MIB:,} MiB."
        )
    return TextTable(file.name, "Parquet", columns, read)


def open_frame(frame: Any) -> TextTable:
    if isinstance(frame, list):
        return open_records(_FRAME, "records", frame)
    if hasattr(frame, "reset_index"):
        table = _from_pandas(frame)
    elif hasattr(frame, "__arrow_c_stream__"):
        table = pa.table(frame)
    else:
        raise AftertasteError(f"Expected a path or a data frame, not {type(frame).__name__}.")
    table = _flat(table)
    table = table.rename_columns(distinct(table.column_names))

    def read(wanted: Sequence[str]) -> Iterator[Rows]:
        starts = range(0, len(table), _BATCH_ROWS)
        with _parsing(_FRAME):
            yield from _as_rows((table.slice(start, _BATCH_ROWS) for start in starts), wanted)

    return TextTable(_FRAME, "data frame", table.column_names, read)


def as_text(column: pa.ChunkedArray) -> pa.Array:
    if pa.types.is_dictionary(column.type):
        labels = [as_text(pa.chunked_array([c.dictionary])).take(c.indices) for c in column.chunks]
        return pa.concat_arrays(labels)
    if pa.types.is_nested(column.type):
        values = column.to_pylist()
        texts = [v if v is None else json.dumps(v, ensure_ascii=False, default=str) for v in values]
        return pa.array(texts, pa.string())
    if pa.types.is_floating(column.type):
        # pandas turns whole numbers into floats beside a missing value: the id 7 is not "7.0".
        numbers = pc.if_else(pc.is_finite(column), column, None)
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), 2.0**63))
        integers = numbers.cast(pa.int64(), safe=False).cast(pa.string())
        column = pc.if_else(whole, integers, numbers.cast(pa.string()))
    return as_array(column.cast(pa.string()))


def _as_rows(tables: Iterable[pa.Table], wanted: Sequence[str]) -> Iterator[Rows]:
    row = 1
    for table in tables:
        cells = {name: as_text(table[name]) for name in wanted}
        yield Rows(cells, np.arange(row, row + len(table)))
        row += len(table)


def _flat(table: pa.Table) -> pa.Table:
    """Give each field of a record its own column, named like `author.name`."""
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _from_pandas(frame: Any) -> pa.Table:
    """Column by column, since one that mixes numbers and strings has no Arrow type."""
    if frame.ndim == 1:
        frame = frame.to_frame(frame.name or "text")
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    names, columns = [], []
    for name, values in frame.items():
        names.append(str(name))
        try:
            columns.append(pa.array(values, from_pandas=True))
        except (pa.ArrowException, OverflowError):
            columns.append(pa.array(values.map(str, na_action="ignore"), from_pandas=True))
    return pa.table(columns, names=names)


@contextmanager
def _parsing(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError) as error:
        reason = str(error).splitlines()[0].rstrip(".")
        raise AftertasteError(f"Cannot read {name}: {reason}.") from error
