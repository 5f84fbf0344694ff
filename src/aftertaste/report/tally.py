"""Count the opinions of some reviews by category or by feature, and quote them."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aftertaste.graph.archive import Archive
from aftertaste.graph.remarks import MENTIONED, NEUTRAL
from aftertaste.lang.tokens import Flags, Floats, Ints, Spans, changes
from aftertaste.report.records import FEWEST, Quote

_CONTEXT = 120  # bytes on each side, as a Korean syllable says about three letters' worth
_SENTENCE_END = re.compile(r"[.!?…]+(?=\s)|\n")


def opinions_of(archive: Archive, reviews: Ints) -> Ints:
    """The remarks of these reviews that judge something."""
    remarks, _ = archive.remarks_of(reviews).members()
    return remarks[archive.remarks["tone"][remarks] != MENTIONED]


@dataclass(frozen=True)
class Tally:
    """Some opinions, grouped by `column` of the remarks. Arrays by node follow `nodes`."""

    archive: Archive
    remarks: Ints  # by node, then by review
    column: str

    @classmethod
    def of(cls, archive: Archive, opinions: Ints, column: str) -> "Tally":
        node = archive.remarks[column][opinions]
        order = np.argsort(node, kind="stable")
        return cls(archive, opinions[order[node[order] >= 0]], column)

    @cached_property
    def _stances(self) -> Spans:
        """The runs of remarks that share a node and a review."""
        node, review = (self.archive.remarks[n][self.remarks] for n in (self.column, "review"))
        return Spans.of_groups(np.cumsum(changes(node) | changes(review)))

    @cached_property
    def _side(self) -> Ints:
        """Of each stance: -1, 0 or 1."""
        return np.sign(self._stances.sum(self.archive.remarks["tone"][self.remarks] - NEUTRAL))

    @cached_property
    def _groups(self) -> Spans:
        """The runs of stances that share a node."""
        return Spans.of_groups(self.archive.remarks[self.column][self.remarks[self._stances.first]])

    @cached_property
    def nodes(self) -> Ints:
        first = self._stances.first[self._groups.first]
        return self.archive.remarks[self.column][self.remarks[first]]

    @cached_property
    def mentions(self) -> Ints:
        return self._groups.stop - self._groups.first

    @cached_property
    def positive(self) -> Ints:
        return self._groups.sum(self._side > 0)

    @cached_property
    def negative(self) -> Ints:
        return self._groups.sum(self._side < 0)

    @cached_property
    def intensity(self) -> Floats:
        """The mean over reviews; NaN where they are too few."""
        stances = self._stances
        own = stances.sum(self.archive.remarks["intensity"][self.remarks]) / (
            stances.stop - stances.first
        )
        totals = np.add.reduceat(own, self._groups.first)
        return np.where(self.mentions >= FEWEST, totals / self.mentions, np.nan)

    def quotable(self, at: int, side: int | None) -> Ints:
        """The best remark of each review that is counted on a side, or on any; the best first."""
        group = np.arange(self._groups.first[at], self._groups.stop[at])
        if side is not None:
            group = group[self._side[group] == side]
        position, stance = self._stances[group].members()
        remarks = self.remarks[position]
        agrees: Flags = self.archive.remarks["tone"][remarks] - NEUTRAL == self._side[group][stance]
        merit = self.archive.remarks["merit"][remarks] + 256 * agrees.astype(int)
        order = np.argsort(-merit, kind="stable")
        return remarks[order[np.sort(np.unique(stance[order], return_index=True)[1])]]


def quote(archive: Archive, remark: int) -> Quote:
    review, start, stop, intensity = (
        int(archive.remarks[name][remark]) for name in ("review", "start", "stop", "intensity")
    )
    _, text = archive.review(review)
    stars, date = (archive.reviews[name][review].as_py() for name in ("stars", "date"))
    reach = _CONTEXT * len(text) // len(text.encode())
    *earlier, before = _SENTENCE_END.split(text[max(start - reach, 0) : start] + " ")
    if not earlier and start > reach:
        before = "…" + before.partition(" ")[2]
    after = text[stop : stop + reach]
    if end := _SENTENCE_END.search(text, stop - 1, stop + reach):
        after = text[stop : end.end()]
    elif stop + reach < len(text):
        after = after.rpartition(" ")[0] + "…"
    return Quote(before[:-1].lstrip(), text[start:stop], after.rstrip(), intensity, stars, date)
