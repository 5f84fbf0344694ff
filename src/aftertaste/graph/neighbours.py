"""Find each node's most similar nodes without comparing all pairs."""

from collections.abc import Iterator

import numpy as np

from aftertaste.graph.edges import Edges
from aftertaste.graph.matrices import Sparse, row_of_each, strongest, tally
from aftertaste.lang.tokens import Floats, Ints

LARGEST_GROUP = 6000  # up to this many nodes, the search is exact
PARTITIONS = 3
BLOCK = 512


def similar(count: int, **views: Floats) -> Edges:
    """Join each node to the `count` others with the highest sum of cosines.

    A view is a (nodes, width) array of unit or zero rows. It gives the edges a weight of its name.
    """
    pattern = _nearest(np.hstack(list(views.values()), dtype=np.float32), count)
    source, target = row_of_each(pattern.indptr), pattern.indices
    return Edges.where(
        pattern, **{name: _cosines(view, source, target) for name, view in views.items()}
    )


def _nearest(vectors: Floats, count: int) -> Sparse:
    nodes = np.flatnonzero(vectors.any(axis=1))
    shape = len(vectors), len(vectors)
    random = np.random.default_rng(0)
    found = tally(nodes, nodes, 0, shape)
    for _ in range(1 if len(nodes) <= LARGEST_GROUP else PARTITIONS):
        blocks = [
            block
            for group in _groups(vectors, nodes, random)
            for block in _nearest_within(vectors, group, count)
        ]
        if blocks:
            source, target, cosine = map(np.concatenate, zip(*blocks, strict=True))
            found = found.maximum(tally(source, target, cosine, shape))
    return strongest(found, count).sorted_indices()


def _groups(vectors: Floats, nodes: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """Halve the nodes along a direction in which they spread, until the groups are small."""
    if len(nodes) <= LARGEST_GROUP:
        yield nodes
        return
    sample = vectors[random.choice(nodes, 64)]
    sample -= sample.mean(axis=0)
    direction = sample.T @ (sample @ sample[0])
    for half in np.array_split(nodes[np.argsort(vectors[nodes] @ direction)], 2):
        yield from _groups(vectors, half, random)


def _nearest_within(
    vectors: Floats, group: Ints, count: int
) -> Iterator[tuple[Ints, Ints, Floats]]:
    members, count = vectors[group], min(count, len(group))
    for first in range(0, len(group), BLOCK):
        rows = np.arange(first, min(first + BLOCK, len(group)))
        cosines = members[rows] @ members.T
        cosines[rows - first, rows] = 0
        best = np.argpartition(cosines, -count)[:, -count:]
        values = np.take_along_axis(cosines, best, axis=1).ravel()
        yield np.repeat(group[rows], count), group[best.ravel()], values * (values > 1e-4)


def _cosines(view: Floats, source: Ints, target: Ints, block: int = 65536) -> Floats:
    cosines = np.zeros(len(source), np.float32)
    for first in range(0, len(source), block):
        pairs = slice(first, first + block)
        cosines[pairs] = np.einsum("ij,ij->i", view[source[pairs]], view[target[pairs]])
    return np.clip(cosines, -1, 1)
