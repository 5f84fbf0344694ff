"""Reasons that hold for an item whoever asks, and for its likeness to another."""

from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from aftertaste.graph.evidence import LIKED, is_dated
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.reasons.wording import Wording
from aftertaste.recommend.records import Reason

PRAISED_SHARE = 0.6  # of a feature's opinions, for it to be a reason
RECENT = 0.9  # on the reviews' clock
FEWEST_RECENT = 10


class ItemReasons:
    def __init__(self, graph: Graph, code: str) -> None:
        self.graph, self.wording = graph, Wording(graph, code)
        self._highlights: dict[int, Reason | None] = {}

    def highlight(self, item: int) -> Reason | None:
        """What the item is best known for."""
        if item not in self._highlights:
            edges = np.arange(*self.graph.belongs_to.offsets[item : item + 2])
            self._highlights[item] = self.praised("highlight", "highlight", edges, 1)
        return self._highlights[item]

    def praised(
        self, kind: str, template: str, edges: Ints, weights: Floats | float, **facts: object
    ) -> Reason | None:
        """The most telling praise among some BELONGTO edges, each with a weight."""
        merit = weights * self.praise(edges)
        if not merit.any():
            return None
        return self.wording.of_edge(kind, template, edges[merit.argmax()], **facts)

    def praise(self, edges: Ints) -> Floats:
        belongs = self.graph.belongs_to
        positive = belongs["positive"][edges]
        praised = positive >= PRAISED_SHARE * belongs["opinions"][edges]
        # A lone voice is weak evidence, however rare the feature.
        strength = positive**0.5 * positive / (positive + 3)
        return praised * strength * self.wording.interest[belongs.target[edges]]

    def edges_to(self, item: int, features: Ints) -> tuple[Ints, Ints]:
        """The item's BELONGTO edges to any of `features`, and their positions in `features`."""
        own = self.graph.belongs_to.of(item)
        at, found = find(self.graph.belongs_to.target[own], features)
        return own.start + at, found

    def popular(self, item: int) -> Reason | None:
        (reviews, liked), (recent, recently_liked), since = self._likes
        if (
            since
            and FEWEST_RECENT <= recent[item] < reviews[item]
            and recently_liked[item] > recent[item] / 2
        ):
            facts = {"liked": recently_liked[item], "reviews": recent[item], "date": since}
            return self.wording.say("popular", "trending", **facts)
        if not liked[item]:
            return None
        return self.wording.say("popular", "popular", liked=liked[item], reviews=reviews[item])

    @cached_property
    def _likes(self) -> tuple[list[Ints], list[Ints], object]:
        """Each item's reviews and likes, in all and lately, and the first day of "lately"."""
        reviews, size = self.graph.reviews, len(self.graph.items) + 1
        liked = reviews["rating"].to_numpy() >= LIKED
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
        own = np.arange(*self.graph.belongs_to.offsets[other : other + 2])
        edges, found = self.edges_to(item, self.graph.belongs_to.target[own])
        name = self.wording.name(other)
        shared = self.praised("similar", "similar", edges, self.praise(own[found]), other=name)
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


def find(ascending: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The positions, in each array, of the values that both hold."""
    at = ascending.searchsorted(wanted)
    inside = np.flatnonzero(at < len(ascending))
    found = inside[ascending[at[inside]] == wanted[inside]]
    return at[found], found
