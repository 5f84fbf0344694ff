"""Reasons that tie an item to one user's history: one kind for each signal that gave it credit."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from aftertaste.graph.evidence import DISLIKED, LIKED
from aftertaste.graph.geography import kilometres
from aftertaste.graph.matrices import Sparse
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.model import Model
from aftertaste.recommend.reasons.items import ItemReasons, Talk
from aftertaste.recommend.records import Reason

MOST_REASONS = 3
WALKABLE_KM = 1.5


class PersonalReasons:
    def __init__(self, general: ItemReasons, model: Model, user: int) -> None:
        self.general, self.model, self.user = general, model, user
        self.graph, self.wording = general.graph, general.wording
        own = self.graph.visits.of(user)
        visited, rating = self.graph.visits.target[own], self.graph.visits["rating"][own]
        self.liked, self.tolerated = visited[rating >= LIKED], visited[rating >= DISLIKED]
        self.attention = self._first_step("features")

    def __call__(self, item: int, credit: Mapping[str, float]) -> list[Reason]:
        """The strongest causes, the personal ones first. What lowered the score is never one."""
        by_cause: dict[Callable[[PersonalReasons, int], Reason | None], float] = {}
        for signal, lift in credit.items():
            by_cause[_CAUSES[signal]] = by_cause.get(_CAUSES[signal], 0) + lift
        reasons: list[Reason] = []
        for cause in sorted(by_cause, key=by_cause.__getitem__, reverse=True):
            # The last place is kept for a reason with a quote.
            has_room = len(reasons) < MOST_REASONS - 1 or cause is PersonalReasons.feature
            if by_cause[cause] > 0 and has_room and (reason := cause(self, item)):
                reasons.append(reason)
        return sorted(reasons, key=lambda reason: reason.kind == "popular")

    def caveat(self, item: int) -> Reason | None:
        """Something that the user cares about, and that most opinions of the item criticise."""
        return self._cared_for("caveat", "caveat", self.general.criticised(item), self.attention)

    def feature(self, item: int) -> Reason | None:
        return self._cared_for("feature", "feature", self.general.praised(item), self.attention)

    def related_feature(self, item: int) -> Reason | None:
        attention = self._first_step("similar-features")
        attention[self.graph.focuses_on.targets_of(self.user)] = 0
        related = self._cared_for(
            "feature", "related-feature", self.general.praised(item), attention
        )
        return related or self.feature(item)

    def _cared_for(self, kind: str, template: str, talk: Talk, attention: Floats) -> Reason | None:
        merit = attention[talk.features] * talk.merit
        return self.wording.best_edge(kind, template, talk.edges, merit)

    def visitors(self, item: int) -> Reason | None:
        count, other = self.general.shared_admirers(item, self.liked)
        if not count:
            return None
        return self.wording.say("visitors", "visitors", count=count, other=self.graph.name(other))

    def resembles(self, item: int) -> Reason | None:
        sources = [
            other for other in self.liked if item in self.graph.similar_items.targets_of(other)
        ]
        if not sources:
            return None
        vectors = self.graph.item_vectors
        other = sources[(vectors[sources] @ vectors[item]).argmax()]
        return self.wording.say("similar", "resembles", other=self.graph.name(other))

    def peers(self, item: int) -> Reason | None:
        count = self._liked_by_peers[item]
        return self.wording.say("peers", "peers", count=count) if count else None

    def category(self, item: int) -> Reason | None:
        liked, everywhere = self._liked_categories, self.graph.category_sizes
        shared = [name for name in self.graph.item_categories[item] if name in liked]
        if not shared:
            return None
        name = max(shared, key=lambda name: liked[name] / everywhere[name] ** 0.7)
        return self.wording.say("category", "category", category=name, count=liked[name])

    def nearby(self, item: int) -> Reason | None:
        others = self.tolerated[self.tolerated != item]
        km = kilometres(self.graph.points[others], self.graph.points[item])
        if not (km < WALKABLE_KM).any():
            return None
        nearest = np.nan_to_num(km, nan=np.inf).argmin()
        other = self.graph.name(others[nearest])
        return self.wording.say("nearby", "nearby", km=max(km[nearest], 0.1), other=other)

    def popular(self, item: int) -> Reason | None:
        return self.general.popular(item)

    def _first_step(self, signal: str) -> Floats:
        """The user's weight for each feature."""
        matrix: Sparse = self.model.paths[signal][0]
        own, weights = slice(*matrix.indptr[self.user : self.user + 2]), np.zeros(matrix.shape[1])
        weights[matrix.indices[own]] = matrix.data[own]
        return weights

    @cached_property
    def _liked_categories(self) -> Counter[str]:
        return Counter(name for item in self.liked for name in self.graph.item_categories[item])

    @cached_property
    def _liked_by_peers(self) -> Ints:
        visits = self.graph.visits
        theirs = visits.matrix(visits["rating"])[self.graph.similar_users.targets_of(self.user)]
        return np.bincount(theirs.indices[theirs.data >= LIKED], minlength=visits.targets)


_CAUSES: dict[str, Callable[[PersonalReasons, int], Reason | None]] = {
    **dict.fromkeys(("features", "words"), PersonalReasons.feature),
    **dict.fromkeys(("taste", "walk", "item-knn", "ease", "als"), PersonalReasons.visitors),
    "similar-features": PersonalReasons.related_feature,
    "similar-users": PersonalReasons.peers,
    "similar-items": PersonalReasons.resembles,
    "category": PersonalReasons.category,
    "nearby": PersonalReasons.nearby,
    "popular": PersonalReasons.popular,
}
