"""Export the graph under the paper's names: typed nodes, and edges with their weight vectors."""

from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError
from aftertaste.export.graphml import write_graphml
from aftertaste.graph.edges import Edges
from aftertaste.graph.stored import Graph
from aftertaste.output import check_output, write_tables
from aftertaste.plumbing.files import replacing
from aftertaste.schema import CATEGORIES
from aftertaste.store import Snapshot

BATCH = 100_000
_COUNTS = "mentions", "opinions", "positive", "negative"
ENDS = {
    "FOCUSON": ("User", "VF"),
    "BELONGTO": ("VF", "Service"),
    "USIMILAR": ("User", "User"),
    "FSIMILAR": ("VF", "VF"),
    "SSIMILAR": ("Service", "Service"),
}


def export_graph(snapshot: Snapshot, output: Path) -> int:
    """GraphML is one file. Parquet and CSV are a folder of that name, with a file for each type."""
    suffix = output.suffix.lower() or ".parquet"
    if suffix not in (".parquet", ".csv", ".graphml"):
        raise AftertasteError(f"End the name {output} with its format: .parquet, .csv or .graphml.")
    graph = Graph(snapshot.derived)
    nodes, edges = _nodes(graph), _edges(graph)
    if suffix == ".graphml":
        check_output(output, [snapshot.folder])
        with replacing(output.resolve()) as file:
            write_graphml(nodes, edges, ENDS, file)
    elif output.is_file():
        raise AftertasteError(f"{output} is a file, but this format is written as a folder.")
    else:
        for name, table in nodes.items():
            write_tables([table], table.schema, output / f"{name}{suffix}", [snapshot.folder])
        for name, table in edges.items():
            with_ids = partial(_with_ids, [nodes[end].column(0) for end in ENDS[name]])
            batches = map(with_ids, map(pa.table, table.to_batches(BATCH)))
            write_tables(batches, with_ids(table[:0]).schema, output / f"{name}{suffix}")
    return sum(map(len, [*nodes.values(), *edges.values()]))


def _nodes(graph: Graph) -> dict[str, pa.Table]:
    """Each table's first column is the id."""
    is_category = np.arange(len(graph.features)) < len(CATEGORIES)
    keys = graph.features["key"]
    features = {
        "feature": pc.if_else(
            is_category, pc.binary_join_element_wise("category:", keys, ""), keys
        ),
        "label": graph.features["label"],
        "is_category": is_category,
    }
    return {"User": graph.users, "Service": graph.items, "VF": pa.table(features)}


def _edges(graph: Graph) -> dict[str, pa.Table]:
    """`source` and `target` are rows of the node tables."""

    def table(edges: Edges, *weights: str, reverse: bool = False) -> pa.Table:
        ends = (edges.target, edges.source) if reverse else (edges.source, edges.target)
        columns = {
            name: edges[name].astype(np.int32) if name in _COUNTS else edges[name]
            for name in weights
        }
        return pa.table({"source": ends[0], "target": ends[1], **columns})

    return {
        "FOCUSON": table(graph.focuses_on, "mentions", "attention", "polarity"),
        "BELONGTO": table(graph.belongs_to, *_COUNTS, "polarity", reverse=True),
        "USIMILAR": table(graph.similar_users, "features", "visits"),
        "FSIMILAR": table(graph.similar_features, "cosine"),
        "SSIMILAR": table(graph.similar_items, "features", "visitors", "categories"),
    }


def _with_ids(ids: list[pa.ChunkedArray], edges: pa.Table) -> pa.Table:
    for position, name in enumerate(("source", "target")):
        edges = edges.set_column(position, name, ids[position].take(edges[name]))
    return edges
