"""Score each item for a wish, by how much more than the others it is praised for each part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from aftertaste.graph.remarks import MENTIONED, NEGATIVE, NEUTRAL, POSITIVE
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.recommend.records import Understood
from aftertaste.recommend.wishes.index import Index
from aftertaste.recommend.wishes.parsing import Phrase, Wish, Word

MENTION_WEIGHT = 0.5
CRITICISM_WEIGHT = 1.0
LISTING_WEIGHT = 0.05  # being named or filed so is worth praise in this share of the reviews
SMOOTHING = 20  # average reviews imagined beside an item's own
FLOOR = 0.1  # the lift of an item that nobody praises for it
WHOLE, WORDS, RELATED, APPROVAL, CONTRARY = 0.4, 0.5, 0.3, 0.5, 0.3
AVOIDANCE = 1.5
RELATED_COSINE = 0.7


@dataclass(frozen=True)
class Support:
    """Some remarks, counted by item. A review counts once, on the side that it leans to."""

    graph: Graph
    remarks: Ints

    @cached_property
    def item(self) -> Ints:
        """Of each remark."""
        return self.graph.review_item[self.graph.remarks["review"][self.remarks]]

    @cached_property
    def counts(self) -> dict[str, Floats]:
        tone = self.graph.remarks["tone"][self.remarks]
        reviews, own = np.unique(self.graph.remarks["review"][self.remarks], return_inverse=True)
        judged = tone != MENTIONED
        balance = np.bincount(own, (tone - NEUTRAL) * judged)
        kinds = {
            "mentions": np.ones(len(reviews)),
            "opinions": np.bincount(own, judged) > 0,
            "positive": balance > 0,
            "negative": balance < 0,
        }
        item, size = self.graph.review_item[reviews] + 1, len(self.graph.items) + 1
        return {name: np.bincount(item, flags, size)[1:] for name, flags in kinds.items()}

    @property
    def gain(self) -> Floats:
        positive, negative = self.counts["positive"], self.counts["negative"]
        plain = self.counts["mentions"] - positive - negative
        return (positive - CRITICISM_WEIGHT * negative + MENTION_WEIGHT * plain).clip(0)

    @property
    def criticised(self) -> Flags:
        return self.counts["negative"] > self.counts["positive"]

    def toned(self, *tones: int) -> Ints:
        return self.remarks[np.isin(self.graph.remarks["tone"][self.remarks], tones)]


@dataclass(frozen=True)
class Wanted:
    text: str
    whole: Support
    head_text: str  # of the last word, which names the thing: "noodles" in "spicy noodles"
    head: Support
    contrary: Support  # remarks that say the opposite
    related: Ints  # features joined to it by FSIMILAR
    listed: Flags  # items that have it in their name or categories
    met: Flags
    scores: Floats


@dataclass(frozen=True)
class Avoided:
    text: str
    present: Support
    absent: Support  # remarks that say the opposite
    prominent: Flags
    scores: Floats


@dataclass(frozen=True)
class Match:
    lang: str
    wanted: list[Wanted]
    avoided: list[Avoided]
    understood: Understood
    scores: Floats
    fits: Flags


class Matcher:
    def __init__(self, graph: Graph, index: Index) -> None:
        self.graph, self.index = graph, index

    def __call__(self, wish: Wish) -> Match | None:
        """None if the wish asks for nothing."""
        wanted, avoided, unknown, missed = [], [], [], False
        for phrase in wish.phrases:
            rows = {word: self.index.remarks(word.terms) for word in phrase.words}
            known = [word for word in rows if len(rows[word]) or self._is_known(word)]
            unknown += [word.text for word in rows if word not in known]
            if not phrase.avoided:
                wanted += [self._want(run, rows) for run in _runs(known, rows)]
                missed |= not known
            elif known:
                avoided.append(self._avoid(Phrase(tuple(known)), rows))
        if not (wanted or avoided or unknown):
            return None

        nothing = np.zeros(len(self.graph.items))
        scores = sum((part.scores for part in [*wanted, *avoided]), nothing)
        if wanted or missed:
            fits = sum((part.met for part in wanted), nothing) > 0
        else:
            fits = sum((part.prominent for part in avoided), nothing) == 0
        understood = Understood([p.text for p in wanted], [p.text for p in avoided], unknown)
        return Match(wish.lang, wanted, avoided, understood, scores, fits)

    def _is_known(self, word: Word) -> bool:
        return len(self.index.items(word.terms)) + len(self.index.remarks(word.opposites)) > 0

    def _want(self, phrase: Phrase, rows: dict[Word, Ints]) -> Wanted:
        each = [Support(self.graph, rows[word]) for word in phrase.words]
        head = each[-1]
        whole = head if len(each) == 1 else Support(self.graph, _common(rows, phrase.words))
        contrary = self._contrary(phrase, rows)
        listings = [self._listed(word) for word in phrase.words]
        listed = np.logical_and.reduce(listings)
        related = self._related(self._feature(whole, phrase.words[-1]))
        related_lift = self._lift(self.graph.praise[related].sum(axis=0))

        lifts = [self._lift(s.gain, named) for s, named in zip(each, listings, strict=True)]
        counts = head.counts
        scores = (
            WHOLE * np.log(FLOOR + self._lift(whole.gain, listed))
            + WORDS * np.log(FLOOR + np.array(lifts)).mean(axis=0)
            + RELATED * np.log(FLOOR + related_lift)
            + APPROVAL
            * np.log((counts["positive"] + 2) / (counts["positive"] + counts["negative"] + 3))
            - CONTRARY * np.log1p(self._lift(contrary.counts["mentions"]))
        )
        outspoken = contrary.counts["mentions"] > whole.counts["mentions"]
        supported = (head.gain > 0) | listed | (related_lift > 2)
        met = supported & ~(whole.criticised | head.criticised | outspoken)
        return Wanted(
            phrase.text, whole, phrase.words[-1].text, head, contrary, related, listed, met, scores
        )

    def _avoid(self, phrase: Phrase, rows: dict[Word, Ints]) -> Avoided:
        whole = Support(self.graph, _common(rows, phrase.words))
        present, absent = whole.remarks, self._contrary(phrase, rows).remarks
        head = Support(self.graph, rows[phrase.words[-1]])
        unwelcome = len(head.toned(NEGATIVE)) > len(head.toned(POSITIVE)) / 2
        if unwelcome and self._feature(head, phrase.words[-1]) is not None:
            # A nuisance, such as a wait. To praise one is to say that it was slight.
            present = np.union1d(whole.toned(NEUTRAL, MENTIONED), head.toned(NEGATIVE))
            absent = np.union1d(absent, head.toned(POSITIVE))
        found, spared = Support(self.graph, present), Support(self.graph, absent)
        listed = np.logical_and.reduce([self._listed(word) for word in phrase.words])
        lift = self._lift(found.counts["mentions"], listed)
        relief = self._lift(spared.counts["mentions"])
        prominent = listed | (lift >= 1) & (found.counts["mentions"] > spared.counts["mentions"])
        scores = CONTRARY * np.log1p(relief) - AVOIDANCE * np.log1p(lift)
        return Avoided(phrase.text, found, spared, prominent, scores)

    def _contrary(self, phrase: Phrase, rows: dict[Word, Ints]) -> Support:
        """The remarks that turn one word round: "mild noodles", "the noodles were not spicy"."""
        turned = (
            _common(rows | {word: self.index.remarks(word.opposites)}, phrase.words)
            for word in phrase.words
        )
        return Support(self.graph, reduce(np.union1d, turned))

    def _listed(self, word: Word) -> Flags:
        listed = np.zeros(len(self.graph.items), bool)
        listed[self.index.items(word.terms)] = True
        return listed

    def _feature(self, support: Support, word: Word) -> int | None:
        """The feature that a word names. A quality, such as "quiet", names none."""
        uses = np.bincount(self.graph.remarks["feature"][support.remarks] + 1, minlength=2)[1:]
        key = self.graph.features["key"][uses.argmax()].as_py()
        return int(uses.argmax()) if uses.any() and key.endswith(tuple(word.terms)) else None

    def _related(self, feature: int | None) -> Ints:
        alike = self.graph.similar_features
        edges = slice(0) if feature is None else alike.of(feature)
        return alike.target[edges][alike["cosine"][edges] >= RELATED_COSINE]

    def _lift(self, gain: Floats, listed: Flags | bool = False) -> Floats:
        """An item's gain for each review, over that of all items."""
        reviews = self.graph.review_counts
        gain = gain + listed * (1 + LISTING_WEIGHT * reviews)
        usual = max(gain.sum(), 1) / reviews.sum()
        return gain / usual / (reviews + min(SMOOTHING, reviews.mean()))


def _common(rows: dict[Word, Ints], words: Sequence[Word]) -> Ints:
    return reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), (rows[w] for w in words))


def _runs(words: list[Word], rows: dict[Word, Ints]) -> Iterator[Phrase]:
    """Keep words together while some remark holds them all: "quiet cheap sushi" is two or three."""
    run: list[Word] = []
    for word in reversed(words):
        if run and not len(_common(rows, [word, *run])):
            yield from _runs(words[: -len(run)], rows)
            break
        run.insert(0, word)
    if run:
        yield Phrase(tuple(run))
