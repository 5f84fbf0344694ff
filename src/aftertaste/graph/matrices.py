"""The few matrix operations that the relations and the scorers share."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from aftertaste.lang.tokens import Floats, Ints

Sparse: TypeAlias = sparse.csr_array
Matrix: TypeAlias = Sparse | Floats


def tally(
    rows: Ints, columns: Ints, values: NDArray[Any] | float, shape: tuple[int, int]
) -> Sparse:
    """Add up `values` by cell. A row or column of -1 is unknown, and left out."""
    values = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    kept = (rows >= 0) & (columns >= 0) & (values != 0)
    cells = rows[kept].astype(np.int32), columns[kept].astype(np.int32)
    return sparse.csr_array((values[kept], cells), shape=shape)


def row_of_each(offsets: Ints) -> Ints:
    """The row of each entry of a compressed matrix."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def with_values(matrix: Sparse, values: NDArray[Any]) -> Sparse:
    return sparse.csr_array(
        (values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), shape=matrix.shape
    )


def scaled(matrix: Sparse, rows: Floats | None = None, columns: Floats | None = None) -> Sparse:
    """Multiply each row, and each column, by its own factor."""
    values = matrix.data
    if rows is not None:
        values = values * np.repeat(rows.astype(np.float32), np.diff(matrix.indptr))
    if columns is not None:
        values = values * columns.astype(np.float32)[matrix.indices]
    return with_values(matrix, values)


def reciprocal(values: Floats) -> Floats:
    """One over each value, and zero for zero."""
    return np.divide(1, values, out=np.zeros(values.shape, np.float32), where=values != 0)


def shares(matrix: Sparse) -> Sparse:
    """Scale each row to add up to one."""
    return scaled(matrix, rows=reciprocal(abs(matrix).sum(axis=1)))


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length one, so that dot products are cosines."""
    if isinstance(matrix, np.ndarray):
        return matrix * reciprocal(np.linalg.norm(matrix, axis=1, keepdims=True))
    return scaled(matrix, rows=reciprocal(np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))))


def rarity(matrix: Sparse) -> Floats:
    """Each column's inverse document frequency; never zero, so tiny graphs keep their edges."""
    rows_with = np.bincount(matrix.indices, minlength=matrix.shape[1])
    return np.log((matrix.shape[0] + 1) / (rows_with + 0.5))


def tf_idf(counts: Sparse) -> Sparse:
    return unit_rows(scaled(with_values(counts, np.log1p(counts.data)), columns=rarity(counts)))


def strongest(matrix: Sparse, count: int) -> Sparse:
    """Keep the `count` entries of each row that are furthest from zero."""
    kept = matrix.data != 0
    for row in np.flatnonzero(np.diff(matrix.indptr) > count):
        first, stop = matrix.indptr[row : row + 2]
        kept[first + np.argpartition(abs(matrix.data[first:stop]), -count)[:-count]] = False
    offsets = np.cumsum(np.append(False, kept), dtype=np.int32)[matrix.indptr]
    entries = matrix.data[kept].astype(np.float32, copy=False), matrix.indices[kept], offsets
    pruned = sparse.csr_array(entries, shape=matrix.shape)
    pruned.sort_indices()
    return pruned


def strongest_products(left: Sparse, right: Sparse, count: int, block: int = 512) -> Sparse:
    """`strongest(left @ right, count)`, holding only a block of the product at a time."""
    firsts = range(0, max(left.shape[0], 1), block)
    blocks = [strongest(left[first : first + block] @ right, count) for first in firsts]
    return sparse.vstack(blocks, format="csr")


def principal_axes(matrix: Sparse, rank: int) -> Floats:
    """The leading right singular vectors (columns, rank), by randomised subspace iteration."""
    width = min(rank + 8, *matrix.shape)
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], width), np.float32)
    for _ in range(2):
        basis, _ = np.linalg.qr(matrix @ (matrix.T @ basis))
    spanned = matrix.T @ basis
    energy, rotation = np.linalg.eigh(spanned.T @ spanned)
    leading = np.flatnonzero(energy > 1e-5 * energy.max(initial=0))[::-1][:rank]
    return spanned @ (rotation[:, leading] / np.sqrt(energy[leading]))


def embed(matrix: Sparse, rank: int = 64) -> Floats:
    """Short unit vectors whose dot products approximate the cosines between the rows."""
    return unit_rows(matrix @ principal_axes(matrix, rank))
