"""Edges that each carry a vector of weights, and matrices as Arrow tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from aftertaste.graph.matrices import Matrix, Sparse, row_of_each
from aftertaste.lang.tokens import Ints


@dataclass(frozen=True)
class Edges:
    """Compressed rows: a source's edges are `offsets[source]` up to `offsets[source + 1]`."""

    offsets: Ints
    target: Ints  # ascending within a source
    weights: dict[str, NDArray[Any]]
    targets: int  # how many nodes a target is drawn from

    @classmethod
    def where(cls, pattern: Sparse, **weights: NDArray[Any]) -> "Edges":
        """An edge for each entry of `pattern`, and for each edge a value of each weight."""
        return cls(pattern.indptr, pattern.indices, weights, pattern.shape[1])

    @property
    def source(self) -> Ints:
        return row_of_each(self.offsets)

    def of(self, source: int) -> slice:
        return slice(self.offsets[source], self.offsets[source + 1])

    def numbers_of(self, source: int) -> Ints:
        return np.arange(self.offsets[source], self.offsets[source + 1])

    def targets_of(self, source: int) -> Ints:
        return self.target[self.of(source)]

    def __getitem__(self, weight: str) -> NDArray[Any]:
        return self.weights[weight]

    def matrix(self, values: NDArray[Any]) -> Sparse:
        """One value an edge, as a sources by targets matrix."""
        shape = len(self.offsets) - 1, self.targets
        return sparse.csr_array((np.asarray(values, np.float32), self.target, self.offsets), shape)

    def to_table(self) -> pa.Table:
        offsets = pa.array(self.offsets, pa.int32())
        columns = {"target": self.target.astype(np.int32, copy=False), **self.weights}
        lists = {name: pa.ListArray.from_arrays(offsets, v) for name, v in columns.items()}
        return pa.table(lists, metadata={"targets": str(self.targets)})

    @classmethod
    def from_table(cls, table: pa.Table) -> "Edges":
        lists = {name: whole(table[name]) for name in table.column_names}
        values = {name: column.values.to_numpy() for name, column in lists.items()}
        target, targets = values.pop("target"), int(table.schema.metadata[b"targets"])
        return cls(lists["target"].offsets.to_numpy(), target, values, targets)


def whole(column: pa.ChunkedArray) -> pa.Array:
    """A column as one array. Arrow's own `combine_chunks` copies even a single chunk."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def pack(matrix: Matrix) -> pa.Table:
    if isinstance(matrix, np.ndarray):
        shape = " ".join(map(str, matrix.shape))
        return pa.table(
            {"value": matrix.astype(np.float32, copy=False).ravel()}, metadata={"shape": shape}
        )
    matrix = sparse.csr_array(matrix, dtype=np.float32).sorted_indices()
    return Edges.where(matrix, value=matrix.data).to_table()


def unpack(table: pa.Table) -> Matrix:
    if "target" in table.column_names:
        edges = Edges.from_table(table)
        return edges.matrix(edges["value"])
    shape = [int(size) for size in table.schema.metadata[b"shape"].split()]
    return whole(table["value"]).to_numpy().reshape(shape)
