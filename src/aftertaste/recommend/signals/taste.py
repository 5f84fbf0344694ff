"""Learn which item a user picks among those that others picked at the same time.

Comparing visits of one moment cancels fashion, so what is left is taste. Both the user's history
and the item are described by identity, categories, districts and features, so a new item has a
vector from its first reviews on.
"""

import numpy as np
from scipy import sparse

from aftertaste.graph.matrices import Sparse, scaled, strongest, tf_idf
from aftertaste.graph.snapshot import Snapshot
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.signals.context import districts
from aftertaste.recommend.signals.path import Path

WIDTH = 48
EPOCHS = 3
RIVALS = 256  # visits compared with each other
MOST_STEPS = 400  # a step touches every item, so more visits make steps larger and not more
FEWEST_VISITS = 2000
LONGEST_HISTORY = 100
LEARNING_RATE = 0.15
PENALTY = 0.01
DAMPING = 0.75  # 1 would average a history and 0 would add it up
FEATURES_AN_ITEM = 30
FEATURE_WEIGHT = 1.0


def taste(past: Snapshot) -> Path:
    weight = np.interp(past.rating, [1, 4], [0.5, 1]) * past.fading(0.5)
    histories = strongest(past.by_visit(weight), LONGEST_HISTORY)
    visits = np.flatnonzero(np.append(past.by_user(), 0)[past.user] > 1)
    if len(visits) < FEWEST_VISITS:
        return np.zeros((past.shape[0], 1), np.float32), np.zeros((1, past.shape[1]), np.float32)

    descriptions = _describe(past)
    random = np.random.default_rng(0)
    asking, offering = random.standard_normal((2, descriptions.shape[1], WIDTH), np.float32) * 0.03
    energies = np.full((2, descriptions.shape[1], 1), 0.05, np.float32)
    importance = np.minimum(1, (past.by_user()[past.user] / 15) ** -0.5) * past.fading(0.5)
    steps = _schedule(visits[np.argsort(past.evidence.clock[past.visits[visits]])], random)
    for done, step in enumerate(steps):
        user, item = past.user[step.ravel()], past.item[step.ravel()]
        others, chosen = _damped(_without(histories[user], item)), descriptions[item]
        to_users, to_items = _gradients(
            others @ (descriptions @ asking), chosen @ offering, importance[step]
        )
        gradients = descriptions.T @ (others.T @ to_users), chosen.T @ to_items
        rate = LEARNING_RATE * min(1, 2 * (1 - done / len(steps)))
        for vectors, gradient, energy in zip((asking, offering), gradients, energies, strict=True):
            gradient += PENALTY * vectors
            energy += (gradient**2).mean(axis=1, keepdims=True)  # AdaGrad
            vectors -= rate / np.sqrt(energy) * gradient
    return _damped(histories) @ (descriptions @ asking), (descriptions @ offering).T


def _describe(past: Snapshot) -> Sparse:
    parts = [
        0.5 * sparse.eye_array(past.shape[1]),
        tf_idf(past.evidence.item_categories),
        districts(past),
        FEATURE_WEIGHT * past.item_features,
    ]
    return sparse.hstack([sparse.csr_array(p) for p in parts], format="csr", dtype=np.float32)


def _schedule(visits: Ints, random: np.random.Generator) -> list[Ints]:
    """Steps of (groups, RIVALS) visits; a group is neighbours in time."""
    groups = visits[len(visits) % RIVALS :].reshape(-1, RIVALS)
    order = np.concatenate([random.permutation(len(groups)) for _ in range(EPOCHS)])
    return [groups[rows] for rows in np.array_split(order, min(MOST_STEPS, len(order)))]


def _without(histories: Sparse, item: Ints) -> Sparse:
    """Take from each history the visit that it is to predict."""
    kept = histories.indices != np.repeat(item, np.diff(histories.indptr))
    histories.data *= kept
    return histories


def _damped(histories: Sparse) -> Sparse:
    return scaled(histories, rows=(histories.sum(axis=1) + 1) ** -DAMPING)


def _gradients(users: Floats, items: Floats, importance: Floats) -> tuple[Floats, Floats]:
    """Of the softmax loss for matching each user to their own item within a group."""
    users, items = (vectors.reshape(-1, RIVALS, WIDTH) for vectors in (users, items))
    error = users @ items.mT
    error = np.exp(error - error.max(axis=2, keepdims=True), out=error)
    error /= error.sum(axis=2, keepdims=True)
    error -= np.eye(RIVALS, dtype=np.float32)
    error *= importance[..., None].astype(np.float32)
    return (error @ items).reshape(-1, WIDTH), (error.mT @ users).reshape(-1, WIDTH)
