"""Read JSON Lines as a stream, and a JSON document whole.

Arrow parses a block of lines whose values keep their types. Any other block goes line by line.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.json

from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits
from aftertaste.ingest.formats.columnar import as_text
from aftertaste.ingest.formats.records import column_names, open_records, record_rows
from aftertaste.ingest.formats.table import Lines, Rows, TextTable
from aftertaste.ingest.formats.text import TextFile, decode, find_all, line_ends

_PARSER = json.JSONDecoder(strict=False)  # people leave tabs and line breaks in strings
_OPENING = re.compile(r'\{\s*["\'}]|\[\s*([{\["]|\]\s*$)')
_GAP = re.compile(r"[\s,]*")
_STRING = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?')
_WRAPPERS = ("reviews", "data", "items", "results", "result", "rows", "records", "리뷰")
_PLAIN_TYPES: Sequence[tuple[set[type], pa.DataType]] = [
    ({str}, pa.string()),
    ({int}, pa.int64()),
    ({int, float}, pa.float64()),
]
_TOO_DEEP = f"is nested deeper than the limit of {limits.JSON_DEPTH} levels"


def looks_like_json(name: str, opening: str) -> bool:
    named = name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".ndjson"))
    return named or bool(_OPENING.match(opening.lstrip()))


def open_json(text: TextFile, opening: str) -> TextTable:
    if not _has_a_record_a_line(opening):
        return open_records(text.name, f"JSON, {text.encoding}", _document_records(text))
    sample = [record for _, record in _parse_lines(next(text.blocks()), 1)]
    records = [record for record in sample if isinstance(record, dict)]
    columns = column_names(records)
    read = partial(_read_lines, text, {name: _plain_type(records, name) for name in columns})
    return TextTable(text.name, f"JSON Lines, {text.encoding}", columns, read)


def _has_a_record_a_line(opening: str) -> bool:
    lines = [line for line in re.split(r"[\r\n]+", opening, maxsplit=20)[:20] if line.strip()]
    whole = [line for line in lines if line.startswith("{") and line.rstrip(", \t").endswith("}")]
    wrapped = any(line.rstrip().endswith("[") for line in lines[:3])
    return len(lines) > 1 and 2 * len(whole) >= len(lines) and not wrapped and opening[0] != "["


def _read_lines(
    text: TextFile, types: dict[str, pa.DataType | None], wanted: Sequence[str]
) -> Iterator[Rows]:
    are_plain = all(types.get(name) is not None for name in wanted)
    line = 1
    for block in text.blocks():
        ends = line_ends(block)
        cells = are_plain and _parse_block(block, ends, pa.schema({n: types[n] for n in wanted}))
        if cells:
            yield Rows(cells, np.arange(line, line + len(ends)))
        else:
            yield record_rows(_parse_lines(block, line), wanted, text.undecodable)
        line += len(ends)


def _plain_type(sample: list[dict[str, Any]], name: str) -> pa.DataType | None:
    """The type of a key at the top level whose values are all strings, or all numbers."""
    if "." in name:
        return None
    seen = {type(record.get(name)) for record in sample[:1000]} - {type(None)}
    return next((kind for allowed, kind in _PLAIN_TYPES if seen <= allowed), None)


def _parse_block(block: bytes, ends: Lines, types: pa.Schema) -> dict[str, pa.Array] | None:
    starts = np.concatenate([[0], ends[:-1] + 1])
    if (np.frombuffer(block, np.uint8)[starts] != ord("{")).any() or _may_be_deep(block, starts):
        return None
    try:
        table = pyarrow.json.read_json(
            pa.BufferReader(block),
            pyarrow.json.ReadOptions(use_threads=False, block_size=len(block) + 1),
            pyarrow.json.ParseOptions(explicit_schema=types, unexpected_field_behavior="ignore"),
        )
        table.validate(full=True)  # the parser lets invalid UTF-8 through
    except pa.ArrowInvalid:
        return None
    return {n: as_text(table[n]) for n in types.names} if len(table) == len(ends) else None


def _may_be_deep(block: bytes, starts: Lines) -> bool:
    brackets = find_all(block, b"[{")
    per_line = np.diff(np.searchsorted(brackets, starts), append=len(brackets))
    return bool(per_line.max() > limits.JSON_DEPTH)


def _parse_lines(block: bytes, first: int) -> Iterator[tuple[int, Any]]:
    for line, content in enumerate(block.splitlines(), start=first):
        if source := decode(content).strip("\ufeff \t,"):
            try:
                yield line, ValueError(_TOO_DEEP) if _is_deep(source) else _PARSER.decode(source)
            except ValueError as error:
                yield line, ValueError(f"is not valid JSON: {getattr(error, 'msg', error)}")


def _is_deep(source: str) -> bool:
    if source.count("[") + source.count("{") <= limits.JSON_DEPTH:
        return False
    brackets = re.sub(r"[^\[\]{}]+", "", _STRING.sub("", source))
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    return any(depth > limits.JSON_DEPTH for depth in depths)


def _document_records(text: TextFile) -> list[Any]:
    if text.file.path.stat().st_size > limits.JSON_DOCUMENT_BYTES:
        raise AftertasteError(
            f"{text.name} is one JSON document of more than the limit of "
            f"{limits.JSON_DOCUMENT_BYTES // limits.MIB} MiB. Save it as JSON Lines."
        )
    source = text.whole()
    if _is_deep(source):
        raise AftertasteError(f"{text.name} {_TOO_DEEP}.")
    records, at = [], 0
    while (at := _GAP.match(source, at).end()) < len(source):  # type: ignore[union-attr]
        try:
            value, at = _PARSER.raw_decode(source, at)
        except ValueError as error:
            raise AftertasteError(f"{text.name} is not valid JSON: {error}.") from error
        records += _unwrap(text.name, value)
    return records


def _unwrap(name: str, value: Any) -> list[Any]:
    """The records in a document: itself, its list, or the columns that pandas writes."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    for key, inner in value.items():
        if key.lower() in _WRAPPERS and isinstance(inner, list | dict):
            return _unwrap(name, inner)
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1 and "text" not in value:
        return lists[0]
    if value and all(isinstance(v, dict) and "0" in v for v in value.values()):
        rows = dict.fromkeys(row for column in value.values() for row in column)
        return [{key: column.get(row) for key, column in value.items()} for row in rows]
    return [value]
