"""Reasons that hold for an item whoever asks, and for its likeness to another."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from aftertaste.graph.evidence import LIKED, is_dated
from aftertaste.graph.sets import find
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.recommend.reasons.wording import REMEMBERED, Wording
from aftertaste.recommend.records import Reason
from aftertaste.schema import CATEGORIES

NAME_RARITY = 5.0  # a word that fewer than one item in 150 shares
RECENT = 0.9  # on the reviews' clock
FEWEST_RECENT = 10


class Talk(NamedTuple):
    """Those of an item's BELONGTO edges that make a reason of one kind, and how good a one."""

    edges: Ints
    features: Ints
    merit: Floats


class ItemReasons:
    def __init__(self, graph: Graph, code: str) -> None:
        self.graph, self.wording = graph, Wording(graph, code)
        # Most lists draw on the same few items.
        remembered = lru_cache(REMEMBERED)
        self.highlight, self.popular = remembered(self._highlight), remembered(self._popular)
        self.praised, self.criticised = remembered(self._praised), remembered(self._criticised)

    def _highlight(self, item: int) -> Reason | None:
        """What the item is best known for: something specific and well attested, if it can be."""
        edges = self.graph.belongs_to.numbers_of(item)
        merit = self.praise(item, edges, lenient=True)
        return self.wording.best_edge("highlight", "highlight", edges, merit)

    def _praised(self, item: int) -> Talk:
        edges = self._attested(item, "positive")
        return Talk(edges, self.graph.belongs_to.target[edges], self.praise(item, edges))

    def _criticised(self, item: int) -> Talk:
        """What most opinions of the item criticise."""
        graph, belongs, edges = self.graph, self.graph.belongs_to, self._attested(item, "negative")
        negative, features = belongs["negative"][edges], belongs.target[edges]
        criticised = negative > belongs["opinions"][edges] / 2
        # Among many reviews, a lone complaint in one that liked the place is often a misreading.
        review = graph.remarks["review"][belongs["criticism"][edges]]
        doubtful = (negative == 1) & (graph.review_rating[review] >= LIKED)
        criticised &= ~doubtful | (graph.review_counts[item] < 5)
        criticised &= features != CATEGORIES.index("other")  # it would name nothing
        return Talk(edges, features, criticised * negative * (1 + 3 * graph.specific[features]))

    def _attested(self, item: int, side: str) -> Ints:
        own = self.graph.belongs_to.of(item)
        return own.start + np.flatnonzero(
            self.graph.belongs_to[side][own] >= self.graph.quorum[item]
        )

    def praise(self, item: int, edges: Ints, lenient: bool = False) -> Floats:
        """How good a reason each of an item's BELONGTO edges makes.

        Praise that is generic or thinly attested makes none or, if `lenient`, a last resort.
        """
        belongs, lenience = self.graph.belongs_to, 0.02 * lenient
        positive, feature = belongs["positive"][edges], belongs.target[edges]
        merit = self.graph.is_praised(edges) * positive**0.6 * self.wording.rarity[feature]
        merit *= np.where(positive >= self.graph.quorum[item], 1, lenience)
        merit *= np.where(self.graph.specific[feature], 1, lenience**2)
        return np.where(self._is_own_name(item, feature), merit * lenience**3, merit)

    def _is_own_name(self, item: int, features: Ints) -> Flags:
        """Esther's Kitchen is not known for "esther". A sushi bar's name may still say "sushi"."""
        numbers = self.graph.feature_numbers
        words = re.findall(r"\w+", self.graph.name(item).lower())
        own = np.zeros(len(features), bool)
        runs = (" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words)))
        for feature in (numbers[run] for run in runs if run in numbers):
            if self.wording.rarity[feature] > NAME_RARITY:
                own |= features == feature
        return own

    def edges_to(self, item: int, features: Ints) -> tuple[Ints, Ints]:
        """The item's BELONGTO edges to any of `features`, and their positions in `features`."""
        own = self.graph.belongs_to.of(item)
        at, found = find(self.graph.belongs_to.target[own], features)
        return own.start + at, found

    def _popular(self, item: int) -> Reason | None:
        (reviews, liked), (recent, recently_liked), since = self._likes
        if (
            since
            and FEWEST_RECENT <= recent[item] < reviews[item]
            and recently_liked[item] > recent[item] / 2
        ):
            facts = {"part": recently_liked[item], "reviews": recent[item], "date": since}
            return self.wording.say("popular", "trending", **facts)
        if not liked[item]:
            return None
        return self.wording.say("popular", "popular", part=liked[item], reviews=reviews[item])

    @cached_property
    def _likes(self) -> tuple[Sequence[Ints], Sequence[Ints], object]:
        """Each item's reviews and likes, in all and lately, and the first day of "lately"."""
        reviews, size = self.graph.reviews, len(self.graph.items) + 1
        liked = self.graph.review_rating >= LIKED
        recent = (reviews["clock"].to_numpy() > RECENT) & is_dated(reviews["date"])
        counts = [
            [
                np.bincount(self.graph.review_item[rows] + 1, minlength=size)[1:]
                for rows in (period, period & liked)
            ]
            for period in (np.ones_like(recent), recent)
        ]
        return counts[0], counts[1], pc.min(reviews["date"].filter(recent)).as_py()

    def likeness(self, item: int, other: int) -> list[Reason | None]:
        """Why `item` is like `other`."""
        own = self.graph.belongs_to.numbers_of(other)
        edges, found = self.edges_to(item, self.graph.belongs_to.target[own])
        merit = self.praise(item, edges) * self.praise(other, own[found])
        name = self.graph.name(other)
        shared = self.wording.best_edge("similar", "similar", edges, merit, other=name)
        count, _ = self.shared_admirers(item, np.array([other]))
        visitors = self.wording.say("visitors", "shared-visitors", count=count, other=name)
        return [shared, visitors if count else None]

    def shared_admirers(self, item: int, others: Ints) -> tuple[int, int]:
        """How many people liked both `item` and the closest of `others`, and which that is."""
        together = self.graph.liked_together
        own = together.of(item)
        at, found = find(together.target[own], others)
        users = together["users"][own][at]
        # One shared admirer is chance, unless the item has hardly any.
        enough = (users > 1) | (self.graph.review_counts[item] < 5)
        strength = together["strength"][own][at] * enough * (others[found] != item)
        if not strength.any():
            return 0, -1
        return int(users[strength.argmax()]), int(others[found[strength.argmax()]])
