"""A trial: the users of a moment, and the new items that they went on to like."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aftertaste.graph.evidence import LIKED
from aftertaste.graph.matrices import Sparse, tally
from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.recommend.model import Model
from aftertaste.recommend.scorers import CELLS_AT_ONCE, Scorer, best

DEPTH = 20


@dataclass(frozen=True)
class Trial:
    users: Ints  # those with a target
    targets: Sparse  # a row for each of `users`, as is `seen`
    seen: Sparse
    known: Flags  # the items with a review in the moment

    @classmethod
    def of(cls, seen: Sparse, known: Flags, user: Ints, item: Ints, rating: Floats) -> "Trial":
        """From the visits so far and the later reviews. An unrated review counts as a like."""
        liked = tally(user, item, ~(rating < LIKED) & known[item], seen.shape) > 0
        targets = (liked > (seen > 0)).astype(np.float32)
        users = np.flatnonzero((np.diff(targets.indptr) > 0) & (np.diff(seen.indptr) > 0))
        return cls(users, targets[users], seen[users], known)

    @classmethod
    def after(cls, past: Moment, span: float) -> "Trial":
        evidence = past.evidence
        later = ~past.written & (evidence.clock <= past.now + span)
        reviews = evidence.user[later], evidence.item[later], evidence.rating[later]
        return cls.of(past.by_visit(1), past.by_item() > 0, *reviews)

    def sample(self, most: int) -> "Trial":
        rows = np.sort(np.random.default_rng(0).permutation(len(self.users))[:most])
        return Trial(self.users[rows], self.targets[rows], self.seen[rows], self.known)

    def batches(self) -> Iterator[tuple[slice, Flags]]:
        """Some rows, and the items that may be ranked for each."""
        size = max(1, CELLS_AT_ONCE // len(self.known))
        for first in range(0, len(self.users), size):
            rows = slice(first, first + size)
            yield rows, self.known & (self.seen[rows].toarray() == 0)

    def rank(self, model: Model, scorer: Scorer, depth: int = DEPTH) -> Ints:
        """Each user's best items, then -1."""
        return np.concatenate(
            [
                best(scorer(model, self.users[rows], allowed).values, allowed, model, depth)
                for rows, allowed in self.batches()
            ]
        )


def hits(ranked: Ints, targets: Sparse) -> Floats:
    rows = np.repeat(np.arange(len(ranked)), ranked.shape[1])
    return targets[rows, ranked.ravel()].reshape(ranked.shape) * (ranked >= 0)


def ndcg(ranked: Ints, targets: Sparse) -> Floats:
    """Of each row, which must have a target."""
    discount = 1 / np.log2(np.arange(ranked.shape[1]) + 2)
    ideal = np.cumsum(discount)[np.minimum(np.diff(targets.indptr), len(discount)) - 1]
    return hits(ranked, targets) @ discount / ideal
