"""Read records with keys, as JSON holds them, where a nested key is named like `author.name`."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from aftertaste.ingest import limits
from aftertaste.ingest.formats.table import Rows, TextTable, text_columns
from aftertaste.ingest.formats.text import is_decoded

_BATCH_ROWS = 8192
_DEEPEST_COLUMN = 3


def open_records(name: str, form: str, records: list[Any]) -> TextTable:
    records = [{"text": record} if isinstance(record, str) else record for record in records]

    def read(wanted: Sequence[str]) -> Iterator[Rows]:
        numbered = enumerate(records, start=1)
        while batch := list(islice(numbered, _BATCH_ROWS)):
            yield record_rows(batch, wanted, "holds bytes that are not text")

    return TextTable(name, form, column_names(records), read)


def column_names(records: Iterable[Any]) -> list[str]:
    names: dict[str, None] = {}
    for record in records:
        if isinstance(record, dict) and len(names) < limits.COLUMNS:
            names.update(dict.fromkeys(_leaves(record)))
    # A record that is null in some rows is still no column of its own.
    parents = {name.rpartition(".")[0] for name in names}
    return [name for name in names if name not in parents and is_decoded(name)]


def record_rows(
    numbered: Iterable[tuple[int, Any]], wanted: Sequence[str], undecodable: str
) -> Rows:
    """A record that could not be parsed is given as the exception that says why."""
    rows, lines, broken = [], [], []
    for line, record in numbered:
        if not isinstance(record, dict):
            reason = str(record) if isinstance(record, Exception) else "is not a JSON object"
            broken.append((line, reason))
        elif all(map(is_decoded, row := [_cell(_value(record, name)) for name in wanted])):
            rows.append(row)
            lines.append(line)
        else:
            broken.append((line, undecodable))
    return Rows(text_columns(wanted, rows), np.array(lines, np.int64), broken)


def _leaves(record: dict[Any, Any], prefix: str = "", depth: int = 1) -> Iterator[str]:
    for key, value in record.items():
        if isinstance(value, dict) and depth < _DEEPEST_COLUMN:
            yield from _leaves(value, f"{prefix}{key}.", depth + 1)
        elif not (isinstance(value, list) and value and isinstance(value[0], dict)):
            yield f"{prefix}{key}"  # a list of records is a table of its own, and no cell


def _value(record: Any, name: str) -> Any:
    if not isinstance(record, dict):
        return None
    if name in record or "." not in name:
        return record.get(name)
    key, _, rest = name.partition(".")
    return _value(record.get(key), rest)


def _cell(value: Any) -> str | None:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list | dict | bool):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)
