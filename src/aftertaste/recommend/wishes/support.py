"""Count some remarks by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aftertaste.graph.remarks import MENTIONED, NEUTRAL
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Flags, Floats, Ints, Spans

MENTION_WEIGHT = 0.6  # beside 1 for praise and -1 for criticism


@dataclass(frozen=True)
class Support:
    graph: Graph
    remarks: Ints  # ascending, and so in the order of their reviews

    @cached_property
    def counts(self) -> dict[str, Ints]:
        """Reviews of each item. A review counts once, on the side that it leans to."""
        review, tone = self.column("review"), self.column("tone")
        reviews, judged = Spans.of_groups(review), tone != MENTIONED
        side = np.sign(reviews.sum((tone - NEUTRAL) * judged))
        stance = (reviews.sum(judged) > 0) * (side + 2)
        item, size = self.graph.review_item.take(review[reviews.first]), len(self.graph.items) + 1
        cells = np.bincount((item + 1) * 4 + stance, None, 4 * size).astype(np.int32)
        named, negative, undecided, positive = cells.reshape(-1, 4)[1:].T
        opinions = negative + undecided + positive
        return {
            "mentions": named + opinions,
            "opinions": opinions,
            "positive": positive,
            "negative": negative,
        }

    @cached_property
    def gain(self) -> Floats:
        positive, negative = self.counts["positive"], self.counts["negative"]
        plain = self.counts["mentions"] - positive - negative
        return (positive - negative + MENTION_WEIGHT * plain).clip(0)

    @cached_property
    def criticised(self) -> Flags:
        return self.counts["negative"] > self.counts["positive"]

    def column(self, name: str) -> Ints:
        return self.graph.remarks[name].take(self.remarks)

    def at(self, item: int) -> Ints:
        own = self.graph.remarks_of(self.graph.reviews_of(item))
        positions, _ = Spans(*map(self.remarks.searchsorted, (own.first, own.stop))).members()
        return self.remarks[positions]

    def toned(self, *tones: int) -> Ints:
        tone = self.column("tone")
        return self.remarks[np.logical_or.reduce([tone == wanted for wanted in tones])]

    def on(self, feature: int) -> "Support":
        return Support(self.graph, self.remarks[self.column("feature") == feature])
