"""Learn which item a user picks among those that others picked at the same time.

Comparing visits of one moment cancels fashion, so what is left is taste. An item is described by
its identity, categories, districts and features, so a new one has a vector from its first reviews
on. A user is described by the items that they visited and the features that they wrote about.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from aftertaste.graph.evidence import BATCH
from aftertaste.graph.matrices import (
    Sparse,
    principal_axes,
    scaled,
    tally,
    tf_idf,
    unit_rows,
)
from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.signals.context import districts
from aftertaste.recommend.signals.path import Path

WIDTH = 48
EPOCHS = 4
RIVALS = 256  # visits compared with each other
MOST_STEPS = 400  # a step touches every item, so more visits make steps larger and not more
FEWEST_VISITS = 2000
LONGEST_HISTORY = 100
LEARNING_RATE = 0.1
PENALTY = 0.025
DAMPING = 0.8  # 1 would average a history and 0 would add it up


def taste(past: Moment) -> Path:
    visits = np.flatnonzero(np.append(past.by_user() > 1, False)[past.user])
    if len(visits) < FEWEST_VISITS:
        return np.zeros((past.shape[0], 1), np.float32), np.zeros((1, past.shape[1]), np.float32)

    recency = past.fading(0.5).astype(np.float32)
    weights = np.interp(past.rating, [1, 4], [0.5, 1]) * recency
    histories = past.histories(weights, LONGEST_HISTORY)
    importance = np.minimum(1, (past.by_user()[past.user] / 15) ** -0.5) * recency
    descriptions = _Descriptions.of(past)
    talk = _describe_reviews(past)
    talk *= recency[:, None]
    all_talk = tally(past.user, np.arange(len(talk)), 1, (past.shape[0], len(talk))) @ talk
    volume = past.by_user(recency)

    random = np.random.default_rng(0)
    sizes = descriptions.width, talk.shape[1], descriptions.width
    learned = [0.03 * random.standard_normal((size, WIDTH), np.float32) for size in sizes]
    energies = [np.full((size, 1), 0.05, np.float32) for size in sizes]
    visited, written, offered = learned
    steps = _schedule(visits[np.argsort(past.evidence.clock[past.visits[visits]])], random)
    for done, step in enumerate(steps):
        rows = step.ravel()
        user, item = past.user[rows], past.item[rows]
        # The visit to be predicted, and its words, are taken out of the user's description.
        went = _damped(_without(histories[user], item))
        said = (all_talk[user] - talk[rows]) * _damping(volume[user] - recency[rows])[:, None]
        chosen = descriptions[item]
        to_users, to_items = _gradients(
            went @ (descriptions @ visited) + said @ written, chosen @ offered, importance[step]
        )
        gradients = descriptions.back(went.T @ to_users), said.T @ to_users, chosen.back(to_items)
        rate = LEARNING_RATE * min(1, 2 * (1 - done / len(steps)))
        for vectors, gradient, energy in zip(learned, gradients, energies, strict=True):
            gradient += PENALTY * vectors
            energy += (gradient**2).mean(axis=1, keepdims=True)  # AdaGrad
            vectors -= rate / np.sqrt(energy) * gradient

    users = _damped(histories) @ (descriptions @ visited)
    return users + all_talk * _damping(volume)[:, None] @ written, (descriptions @ offered).T


@dataclass(frozen=True)
class _Descriptions:
    """A matrix with a row for each item. Its dense columns are apart, for BLAS to multiply."""

    tags: Sparse  # identity, categories and districts
    features: Floats

    @classmethod
    def of(cls, past: Moment) -> Self:
        identity = 0.5 * sparse.eye_array(past.shape[1])
        tags = identity, tf_idf(past.evidence.item_categories), districts(past)
        return cls(sparse.hstack(tags, format="csr", dtype=np.float32), past.item_features)

    @property
    def width(self) -> int:
        return self.tags.shape[1] + self.features.shape[1]

    def __getitem__(self, items: Ints) -> Self:
        return type(self)(self.tags[items], self.features[items])

    def __matmul__(self, vectors: Floats) -> Floats:
        of_tags, of_features = np.split(vectors, [self.tags.shape[1]])
        return self.tags @ of_tags + self.features @ of_features

    def back(self, gradients: Floats) -> Floats:
        """The transpose's product."""
        return np.vstack([self.tags.T @ gradients, self.features.T @ gradients])


def _describe_reviews(past: Moment) -> Floats:
    """Each visit's features by tf-idf, along the axes on which users differ most."""
    axes = principal_axes(past.focuses_on.matrix(past.focuses_on["attention"]), 64)
    axes *= np.log((past.written.sum() + 1) / (past.mention_counts + 0.5))[:, None]
    talk = np.empty((len(past.visits), axes.shape[1]), np.float32)
    for first in range(0, len(talk), BATCH):
        rows = slice(first, first + BATCH)
        talk[rows] = unit_rows(past.evidence.mentions(past.visits[rows]) @ axes)
    talk -= talk.mean(axis=0, dtype=np.float64)
    return talk


def _schedule(visits: Ints, random: np.random.Generator) -> list[Ints]:
    """Steps of (groups, RIVALS) visits; a group is neighbours in time."""
    groups = visits[len(visits) % RIVALS :].reshape(-1, RIVALS)
    order = np.concatenate([random.permutation(len(groups)) for _ in range(EPOCHS)])
    return [groups[rows] for rows in np.array_split(order, min(MOST_STEPS, len(order)))]


def _without(histories: Sparse, item: Ints) -> Sparse:
    kept = histories.indices != np.repeat(item, np.diff(histories.indptr))
    histories.data *= kept
    return histories


def _damped(histories: Sparse) -> Sparse:
    return scaled(histories, rows=_damping(histories.sum(axis=1)))


def _damping(volume: Floats) -> Floats:
    return (volume + 1) ** -DAMPING


def _gradients(users: Floats, items: Floats, importance: Floats) -> tuple[Floats, Floats]:
    """Of the softmax loss for matching each user to their own item within a group."""
    users, items = (vectors.reshape(-1, RIVALS, WIDTH) for vectors in (users, items))
    error = users @ items.mT
    error = np.exp(error - error.max(axis=2, keepdims=True), out=error)
    error /= error.sum(axis=2, keepdims=True)
    error -= np.eye(RIVALS, dtype=np.float32)
    error *= importance[..., None].astype(np.float32)
    return (error @ items).reshape(-1, WIDTH), (error.mT @ users).reshape(-1, WIDTH)
