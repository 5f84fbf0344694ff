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
    def review(self) -> Ints:
        """Of each remark, like `item` and `tone`."""
        return self.graph.remarks["review"].take(self.remarks)

    @cached_property
    def item(self) -> Ints:
        return self.graph.review_item.take(self.review)

    @cached_property
    def tone(self) -> Ints:
        return self.graph.remarks["tone"].take(self.remarks)

    @cached_property
    def counts(self) -> dict[str, Ints]:
        """Reviews of each item. A review counts once, on the side that it leans to."""
        reviews = Spans.of_groups(self.review)
        judged = self.tone != MENTIONED
        side = np.sign(reviews.sum((self.tone - NEUTRAL) * judged))
        stance = (reviews.sum(judged) > 0) * (side + 2)
        cell, size = (self.item.take(reviews.first) + 1) * 4 + stance, len(self.graph.items) + 1
        named, negative, undecided, positive = (
            np.bincount(cell, None, 4 * size).reshape(-1, 4)[1:].T
        )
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

    def toned(self, *tones: int) -> Ints:
        return self.remarks[np.logical_or.reduce([self.tone == tone for tone in tones])]

    def on(self, feature: int) -> "Support":
        return Support(
            self.graph, self.remarks[self.graph.remarks["feature"].take(self.remarks) == feature]
        )
