"""The visits and relations as they stood at one moment, so that a ranker can study its past."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aftertaste.graph.edges import Edges
from aftertaste.graph.evidence import DISLIKED, LIKED, Evidence
from aftertaste.graph.matrices import (
    Sparse,
    embed,
    principal_axes,
    rarity,
    scaled,
    strongest,
    tally,
    tf_idf,
    unit_rows,
)
from aftertaste.graph.neighbours import similar
from aftertaste.graph.stances import count_stances
from aftertaste.graph.vectors import Vectors, cooccurrence, similar_features
from aftertaste.lang.tokens import Flags, Floats, Ints

NEIGHBOURS = 50
LONGEST_HISTORY = 500
SHRINKAGE = 3  # neutral opinions, or usual ratings, imagined beside the real ones
COMPLAINT_WEIGHT = 1.0  # extra attention for each complaint: people complain of what matters


@dataclass(frozen=True)
class Moment:
    """Only the reviews up to `now` on the evidence's clock are read."""

    evidence: Evidence
    now: float = 1.0
    vectors: Vectors = cooccurrence

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.evidence.users), len(self.evidence.items)

    @cached_property
    def written(self) -> Flags:
        return self.evidence.clock <= self.now

    @cached_property
    def visits(self) -> Ints:
        """The reviews that stand: of a user's repeated reviews of an item, the latest."""
        evidence = self.evidence
        rows = np.flatnonzero(self.written & (evidence.item >= 0))
        if evidence.dated:
            rows = rows[np.argsort(evidence.clock[rows], kind="stable")]
        rows = rows[::-1]
        user = evidence.user[rows].astype(np.int64)
        pair = np.where(user >= 0, user * len(evidence.items) + evidence.item[rows], -1 - rows)
        return rows[np.unique(pair, return_index=True)[1]]

    @cached_property
    def user(self) -> Ints:
        """Of each visit, like `item`, `rating`, `liked`, `disliked` and `age`."""
        return self.evidence.user[self.visits]

    @cached_property
    def item(self) -> Ints:
        return self.evidence.item[self.visits]

    @cached_property
    def rating(self) -> Floats:
        """A visit that nothing rates is a mild like."""
        return np.nan_to_num(self.evidence.rating[self.visits], nan=4).clip(1, 5)

    @property
    def liked(self) -> Flags:
        return self.rating >= LIKED

    @property
    def disliked(self) -> Flags:
        return self.rating < DISLIKED

    @cached_property
    def age(self) -> Floats:
        """The share of all reviews written since, shrunk where too few exist to show a trend."""
        evidence = self.evidence
        pace = min(1, len(evidence.clock) / (10_000 + 50 * len(evidence.items))) * evidence.dated
        return (self.now - evidence.clock[self.visits]) * pace

    def fading(self, half_life: float) -> Floats:
        return 0.5 ** (self.age / half_life)

    @cached_property
    def item_age(self) -> Floats:
        """The age of each item's first review."""
        ages = np.zeros(self.shape[1])
        np.maximum.at(ages, self.item, self.age)
        return ages

    @cached_property
    def demand(self) -> Floats:
        """Each item's recent likes, for the time that it has been open."""
        open_for = 1.15 - (self.by_item() > 0) * 0.5 ** (self.item_age / 0.04)
        return ((self.by_item(self.liked * self.fading(0.04)) + 0.3) / open_for).astype(np.float32)

    @cached_property
    def item_rating(self) -> Floats:
        """Each item's mean rating, shrunk towards the mean of all."""
        usual = self.rating.sum() / max(len(self.rating), 1)
        return (self.by_item(self.rating) + SHRINKAGE * usual) / (self.by_item() + SHRINKAGE)

    def by_visit(self, values: np.ndarray | float) -> Sparse:
        """Users by items."""
        return tally(self.user, self.item, values, self.shape)

    def histories(self, weights: np.ndarray, longest: int = LONGEST_HISTORY) -> Sparse:
        """`by_visit`, cut to each user's weightiest, since a history's pairs grow as a square."""
        return strongest(self.by_visit(weights), longest)

    def by_item(self, values: np.ndarray | None = None) -> Floats:
        return np.bincount(self.item, values, self.shape[1]).astype(np.float32)

    def by_user(self, values: np.ndarray | None = None) -> Floats:
        return np.bincount(self.user + 1, values, self.shape[0] + 1)[1:].astype(np.float32)

    @cached_property
    def focuses_on(self) -> Edges:
        """FOCUSON, user to feature. Attention is how much it matters, whether praised or not."""
        counts = self._counts(self.evidence.user, self.shape[0])
        stress = counts.matrix(np.log1p(counts["mentions"] + COMPLAINT_WEIGHT * counts["negative"]))
        attention: Sparse = unit_rows(scaled(stress, columns=rarity(stress)))
        return Edges.where(
            stress,
            mentions=counts["mentions"],
            attention=attention.data,
            polarity=(counts["positive"] - counts["negative"]) / counts["opinions"].clip(1),
        )

    @cached_property
    def belongs_to(self) -> Edges:
        """BELONGTO, held by item: the source of an edge is the item and its target the feature."""
        edges = self._counts(self.evidence.item, self.shape[1])
        balance = edges["positive"] - edges["negative"]
        edges.weights["polarity"] = balance / (edges["opinions"] + SHRINKAGE)
        return edges

    def _counts(self, owner: Ints, owners: int) -> Edges:
        owned = tally(owner, np.arange(len(owner)), self.written, (owners, len(owner)))
        return count_stances(self.evidence.stances, owned)

    @cached_property
    def mention_counts(self) -> Floats:
        """How many of the reviews of items name each feature."""
        return self.belongs_to.matrix(self.belongs_to["mentions"]).sum(axis=0)

    @cached_property
    def feature_axes(self) -> Floats:
        """The mixtures of features in which items differ most."""
        return principal_axes(self._item_talk, 64)

    @cached_property
    def item_features(self) -> Floats:
        """What each item is talked about for, as unit vectors."""
        return unit_rows(self._item_talk @ self.feature_axes)

    @property
    def _item_talk(self) -> Sparse:
        return tf_idf(self.belongs_to.matrix(self.belongs_to["mentions"]))

    @cached_property
    def visit_axes(self) -> tuple[Floats, Floats]:
        """Unit vectors of users by where they go, and of items by who goes there."""
        visits = self.by_visit(~self.disliked)
        balanced = scaled(unit_rows(visits), columns=(visits.sum(axis=0) + 5) ** -0.5)
        axes = principal_axes(balanced, 64)
        return unit_rows(balanced @ axes), unit_rows(axes)

    @cached_property
    def similar_users(self) -> Edges:
        """USIMILAR."""
        features = embed(self.focuses_on.matrix(self.focuses_on["attention"]))
        return similar(NEIGHBOURS, features=features, visits=self.visit_axes[0])

    @cached_property
    def similar_features(self) -> Edges:
        """FSIMILAR."""
        return similar_features(self.evidence, self.written, self.mention_counts, self.vectors)

    @cached_property
    def similar_items(self) -> Edges:
        """SSIMILAR."""
        return similar(NEIGHBOURS, **self._item_views)

    @cached_property
    def item_vectors(self) -> Floats:
        """Their dot product is the mean of SSIMILAR's three cosines, for any two items."""
        return np.hstack(list(self._item_views.values())) / np.float32(3**0.5)

    @cached_property
    def _item_views(self) -> dict[str, Floats]:
        return {
            "features": self.item_features,
            "visitors": self.visit_axes[1],
            "categories": embed(tf_idf(self.evidence.item_categories)),
        }
