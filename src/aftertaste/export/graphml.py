"""Write typed nodes and edges as GraphML, a batch of rows at a time."""

from collections.abc import Iterator, Mapping
from typing import BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.output.formats import flatten

BATCH = 50_000
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}
_NOT_XML = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}]"


def write_graphml(
    nodes: Mapping[str, pa.Table],
    edges: Mapping[str, pa.Table],
    ends: Mapping[str, tuple[str, str]],
    file: BinaryIO,
) -> None:
    """A node's id is its type and row, as `User7`. An edge's first two columns are such rows."""
    nodes = {kind: flatten(table) for kind, table in nodes.items()}
    weights = {kind: table.select(table.column_names[2:]) for kind, table in edges.items()}
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    file.write(b'<key id="kind" for="all" attr.name="graph_type" attr.type="string"/>\n')
    for scope, tables in (("node", nodes), ("edge", weights)):
        for kind, table in tables.items():
            file.writelines(key.encode() for key in _keys(scope, kind, table.schema))
    file.write(b'<graph edgedefault="directed">\n')
    for kind, table in nodes.items():
        rows = pa.table({"row": pa.arange(0, len(table))})
        _write(file, "node", kind, {"id": (kind, rows["row"])}, table)
    for kind, table in edges.items():
        source, target = ends[kind]
        links = {"source": (source, table["source"]), "target": (target, table["target"])}
        _write(file, "edge", kind, links, weights[kind])
    file.write(b"</graph>\n</graphml>\n")


def _keys(scope: str, kind: str, schema: pa.Schema) -> Iterator[str]:
    types = {
        "boolean": pa.types.is_boolean,
        "long": pa.types.is_integer,
        "double": pa.types.is_floating,
    }
    for number, name in enumerate(_escaped(pa.array(schema.names)).to_pylist()):
        held = next((t for t, holds in types.items() if holds(schema.types[number])), "string")
        yield f'<key id="{kind}.{number}" for="{scope}" attr.name="{name}" attr.type="{held}"/>\n'


def _write(
    file: BinaryIO,
    tag: str,
    kind: str,
    links: dict[str, tuple[str, pa.ChunkedArray]],
    values: pa.Table,
) -> None:
    for first in range(0, len(values), BATCH):
        batch = slice(first, first + BATCH)
        attributes = [
            _joined(f' {name}="{end}', rows[batch].cast(pa.string()), '"')
            for name, (end, rows) in links.items()
        ]
        data = [
            _joined(f'<data key="{kind}.{number}">', _escaped(column), "</data>").fill_null("")
            for number, column in enumerate(values[batch].columns)
        ]
        kind_data = f'><data key="kind">{kind}</data>'
        lines = _joined(f"<{tag}", *attributes, kind_data, *data, f"</{tag}>\n")
        file.writelines(lines.cast(pa.binary()).to_pylist())


def _joined(*parts: str | pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*parts, "")


def _escaped(values: pa.ChunkedArray) -> pa.ChunkedArray:
    text = pc.replace_substring_regex(values.cast(pa.string()), _NOT_XML, "\ufffd")
    for character, entity in _ENTITIES.items():
        text = pc.replace_substring(text, character, entity)
    return text
