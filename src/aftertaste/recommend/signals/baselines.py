"""The standard recommenders, each tuned and given the same sense of time as ours."""

import numpy as np
from scipy import sparse

from aftertaste.graph.matrices import (
    reciprocal,
    scaled,
    strongest,
    strongest_products,
    tally,
    with_values,
)
from aftertaste.graph.moment import Moment
from aftertaste.recommend.signals.path import Path, history, likes

KEPT = 300  # entries in each row of an item-by-item matrix
EASE_ITEMS = 4000  # its inverse is dense, so it covers only the most visited items


def popular(past: Moment) -> Path:
    return np.ones((past.shape[0], 1), np.float32), (past.demand * past.item_rating / 5)[None]


def item_knn(past: Moment) -> Path:
    """Asymmetric cosine between the items' visitors, with shrinkage."""
    visits = history(past)
    size = visits.sum(axis=0) + 20
    sources = scaled(visits.T.tocsr(), rows=size**-0.5)
    targets = scaled(history(past, 0.15), columns=size**-0.25)
    return likes(past), _to_others(strongest_products(sources, targets, KEPT))


def _to_others(weights: sparse.csr_array) -> sparse.csr_array:
    return weights - sparse.diags_array(weights.diagonal(), dtype=np.float32)


def ease(past: Moment) -> Path:
    """Steck's closed-form linear autoencoder (2019), pruned."""
    from scipy.linalg import inv

    visits = history(past)
    covered = np.argsort(-visits.sum(axis=0), kind="stable")[:EASE_ITEMS]
    select = tally(covered, np.arange(len(covered)), 1, (past.shape[1], len(covered)))
    visits = visits @ select
    gram = (visits.T @ visits).toarray()
    gram[np.diag_indices_from(gram)] += 250
    weights = inv(gram, overwrite_a=True, assume_a="pos")
    weights *= -reciprocal(weights.diagonal())
    np.fill_diagonal(weights, 0)
    blocks = [strongest(sparse.csr_array(rows), KEPT) for rows in np.array_split(weights, 16)]
    return likes(past), select @ sparse.vstack(blocks, format="csr") @ select.T


def als(past: Moment) -> Path:
    """Weighted matrix factorisation (Hu et al. 2008), by the implicit library."""
    from implicit.cpu.als import AlternatingLeastSquares

    visits = history(past, 0.2)
    if not visits.nnz:
        return np.zeros((past.shape[0], 1)), np.zeros((1, past.shape[1]))
    confidence = sparse.csr_matrix(with_values(visits, 1 + 25 * visits.data))
    # A penalty that suits a city's reviews would flatten a small table's factors to nothing.
    penalty = min(100, visits.nnz**0.5 / 4)
    model = AlternatingLeastSquares(48, penalty, iterations=8, random_state=0, num_threads=1)
    model.fit(confidence, show_progress=False)
    return model.user_factors, model.item_factors.T
