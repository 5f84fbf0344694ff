"""Each review's stance on each feature. A review counts once, however often it repeats itself."""

from itertools import pairwise

import numpy as np
import pyarrow as pa
from scipy import sparse

from aftertaste.graph.edges import Edges
from aftertaste.graph.matrices import Sparse, row_of_each, tally
from aftertaste.graph.remarks import MENTIONED, NEUTRAL
from aftertaste.lang.tokens import changes

_STANCES = 4  # 1 only names it, 2 is undecided, 3 in favour and 4 against
_REVIEWS_AT_ONCE = 20_000


def read_stances(remarks: pa.Table, reviews: int, features: int) -> Sparse:
    """Reviews by features."""
    review, tone, *nodes = (
        remarks[name].to_numpy() for name in ("review", "tone", "feature", "category")
    )

    def block(first: int, stop: int) -> Sparse:
        own = slice(*review.searchsorted(np.array([first, stop], review.dtype)))

        def total(values: np.ndarray | float) -> Sparse:
            shape = stop - first, features
            return sum(tally(review[own] - first, node[own], values, shape) for node in nodes)

        judged = tone[own] != MENTIONED
        balance = total((tone[own] - NEUTRAL) * judged)
        steps = total(1) > 0, total(judged) > 0, balance != 0, balance < 0
        return sum(step.astype(np.int8) for step in steps)

    bounds = [*range(0, max(reviews, 1), _REVIEWS_AT_ONCE), reviews]
    return sparse.vstack([block(*pair) for pair in pairwise(bounds)], format="csr")


def count_stances(stances: Sparse, owned: Sparse) -> Edges:
    """From each owner to each feature in their reviews. `owned` is owners by reviews."""
    features = stances.shape[1]

    def block(first: int, stop: int) -> list[np.ndarray]:
        own = owned[first:stop]
        said = stances[own.indices]
        owner = np.repeat(row_of_each(own.indptr).astype(np.int64), np.diff(said.indptr))
        cell, stance = np.divmod(
            np.sort((owner * features + said.indices) * _STANCES + said.data - 1), _STANCES
        )
        opens = changes(cell)
        owner, feature = np.divmod(cell[opens], features)
        tallies = np.bincount(
            (np.cumsum(opens) - 1) * _STANCES + stance, minlength=len(owner) * _STANCES
        )
        named, undecided, positive, negative = tallies.astype(np.float32).reshape(-1, _STANCES).T
        opinions = undecided + positive + negative
        sizes = np.bincount(owner, minlength=stop - first)
        return [sizes, feature.astype(np.int32), named + opinions, opinions, +positive, +negative]

    cuts = np.flatnonzero(changes(owned.indptr[:-1] // _REVIEWS_AT_ONCE))
    blocks = [block(*pair) for pair in pairwise([0, *cuts[1:], owned.shape[0]])]
    sizes, feature, *counts = map(np.concatenate, zip(*blocks, strict=True))
    weights = dict(zip(("mentions", "opinions", "positive", "negative"), counts, strict=True))
    return Edges(np.append(0, sizes.cumsum()).astype(np.int32), feature, weights, features)
