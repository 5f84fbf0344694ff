"""Count some remarks by item."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aftertaste.graph.remarks import MENTIONED, NEUTRAL
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Flags, Floats, Ints, changes

MENTION_WEIGHT = 0.6  # beside 1 for praise and -1 for criticism


@dataclass(frozen=True)
class Support:
    graph: Graph
    remarks: Ints  # ascending, and so in the order of their reviews

    @cached_property
    def item(self) -> Ints:
        """Of each remark, like `tone`."""
        return self.graph.review_item[self.graph.remarks["review"][self.remarks]]

    @cached_property
    def tone(self) -> Ints:
        return self.graph.remarks["tone"][self.remarks]

    @cached_property
    def counts(self) -> dict[str, Ints]:
        """Reviews of each item. A review counts once, on the side that it leans to."""
        first = np.flatnonzero(changes(self.graph.remarks["review"][self.remarks]))
        judged = self.tone != MENTIONED
        balance = np.add.reduceat((self.tone - NEUTRAL) * judged, first)
        kinds = {
            "mentions": np.ones(len(first), bool),
            "opinions": np.logical_or.reduceat(judged, first),
            "positive": balance > 0,
            "negative": balance < 0,
        }
        item, size = self.item[first] + 1, len(self.graph.items) + 1
        return {name: np.bincount(item[rows], minlength=size)[1:] for name, rows in kinds.items()}

    @cached_property
    def gain(self) -> Floats:
        positive, negative = self.counts["positive"], self.counts["negative"]
        plain = self.counts["mentions"] - positive - negative
        return (positive - negative + MENTION_WEIGHT * plain).clip(0)

    @cached_property
    def criticised(self) -> Flags:
        return self.counts["negative"] > self.counts["positive"]

    def toned(self, *tones: int) -> Ints:
        return self.remarks[np.isin(self.tone, tones)]

    def on(self, feature: int) -> "Support":
        return Support(
            self.graph, self.remarks[self.graph.remarks["feature"][self.remarks] == feature]
        )
