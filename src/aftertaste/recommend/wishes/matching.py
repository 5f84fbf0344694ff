"""Score each item for a wish, by how much more than the others it is praised for each part."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from aftertaste.graph.remarks import MENTIONED, NEGATIVE, NEUTRAL, POSITIVE
from aftertaste.graph.sets import intersection, union
from aftertaste.graph.stored import Graph
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.recommend.records import Understood
from aftertaste.recommend.wishes.index import Index
from aftertaste.recommend.wishes.parsing import Phrase, Wish, Word
from aftertaste.recommend.wishes.support import Support
from aftertaste.recommend.wishes.words import bm25

# The weights of the log lifts, fitted on wishes made from held-out reviews.
WHOLE, HEAD, MODIFIERS, RELATED, CONTRARY = 0.35, 0.5, 0.2, 0.4, 0.15
APPROVAL, CRITICISM, AVOIDANCE = 0.4, 0.5, 1.5
WORDS = 2.0  # of the phrase's BM25 score
LISTING_WEIGHT = 0.1  # being named or filed so is worth praise in this share of the reviews
SMOOTHING = 10  # silent reviews imagined beside an item's own
RELATED_COSINE = 0.7
SAMPLE = 10_000  # remarks that are enough to tell the commonest feature
REMEMBERED = 256  # words and phrases
_EXCUSES = frozenset().union(*(word_classes(code, "wishes")["excuses"] for code in LANGUAGES))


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
        # A word takes time by its remarks, and the words with the most come up in most wishes.
        self._holding = lru_cache(REMEMBERED)(self._look_up)

    def __call__(self, wish: Wish) -> Match | None:
        """None if the wish asks for nothing."""
        wanted, avoided, unknown, missed = [], [], [], False
        for phrase in wish.phrases:
            words = dict.fromkeys(phrase.words)
            known = list(filter(self._is_known, words))
            unknown += [word.text for word in words if word not in known]
            if not phrase.avoided:
                wanted += [self._want(run) for run in self._runs(known)]
                missed |= not known
            elif known:
                avoided.append(self._avoid(Phrase(tuple(known))))
        if not (wanted or avoided or unknown):
            return None

        nothing = np.zeros(len(self.graph.items))
        scores = sum([p.scores for p in wanted] + [p.scores for p in avoided], nothing)
        if wanted or missed:
            fits = sum((part.met for part in wanted), nothing) > 0
        else:
            fits = sum((part.prominent for part in avoided), nothing) == 0
        understood = Understood([p.text for p in wanted], [p.text for p in avoided], unknown)
        return Match(wish.lang, wanted, avoided, understood, scores, fits)

    def _look_up(self, *words: frozenset[str]) -> Support:
        """The remarks that hold a term of each word."""
        if len(words) == 1:
            return Support(self.graph, self.index.remarks(*words))
        return Support(self.graph, intersection(*(self._holding(w).remarks for w in words)))

    def _saying(self, *words: Word) -> Support:
        return self._holding(*(word.terms for word in words))

    def _is_known(self, word: Word) -> bool:
        return bool(
            len(self._saying(word).remarks)
            or len(self._holding(word.opposites).remarks)
            or len(self.index.items(word.terms))
            or self.index.uses(word.terms).any()
        )

    def _runs(self, words: list[Word]) -> Iterator[Phrase]:
        """Words stay together while a remark holds them all: "quiet cheap sushi" may be three."""
        run: list[Word] = []
        for word in reversed(words):
            if run and not len(self._saying(word, *run).remarks):
                yield from self._runs(words[: -len(run)])
                break
            run.insert(0, word)
        if run:
            yield Phrase(tuple(run))

    def _want(self, phrase: Phrase) -> Wanted:
        each = list(map(self._saying, phrase.words))
        whole, head, contrary = self._saying(*phrase.words), each[-1], self._contrary(phrase)
        listings = [self._listed(word) for word in phrase.words]
        listed = np.logical_and.reduce(listings)
        related = self._related(self._feature(whole, phrase.words[-1]))
        related_praise = self.graph.praise[related].sum(axis=0)
        related_lift = self._lift(related_praise)

        *modifiers, head_lift = map(self._lift, (support.gain for support in each), listings)
        uses = [self.index.uses(word.terms) for word in phrase.words]
        positive, negative = head.counts["positive"], head.counts["negative"]
        scores = (
            WHOLE * np.log1p(self._lift(whole.gain, listed))
            + HEAD * np.log1p(head_lift)
            + MODIFIERS * np.log1p(modifiers or [head_lift]).mean(axis=0)
            + WORDS * sum(bm25(own, self.graph.review_counts) for own in uses)
            + RELATED * np.log1p(related_lift)
            - CONTRARY * np.log1p(self._lift(contrary.counts["mentions"]))
            + APPROVAL * np.log((positive + 1) / (positive + negative + 1))
        )
        outspoken = contrary.counts["mentions"] > whole.counts["mentions"]
        by_relation = (related_lift > 1.5) & (related_praise > self.graph.quorum)
        supported = (head.gain > 0) | listed | by_relation
        if not len(head.remarks):
            supported |= uses[-1] > 0
        criticised = whole.criticised | head.criticised
        scores[criticised] = -CRITICISM
        met = supported & ~(criticised | outspoken)
        return Wanted(
            phrase.text, whole, phrase.words[-1].text, head, contrary, related, listed, met, scores
        )

    def _avoid(self, phrase: Phrase) -> Avoided:
        whole, head = self._saying(*phrase.words), self._saying(phrase.words[-1])
        present, absent = whole.remarks, self._contrary(phrase).remarks
        feature = self._feature(head, phrase.words[-1])
        thing = None if feature is None else head.on(feature)
        if thing and len(thing.toned(NEGATIVE)) > len(thing.toned(POSITIVE)) / 2:
            # A nuisance, such as a wait. To praise one is to say that it was slight, unless the
            # praise only excuses it: "worth the wait".
            excused = intersection(thing.toned(POSITIVE), self.index.remarks(_EXCUSES))
            unjudged = intersection(whole.remarks, thing.toned(NEUTRAL, MENTIONED))
            present = union(unjudged, whole.toned(NEGATIVE), thing.toned(NEGATIVE), excused)
            absent = union(absent, np.setdiff1d(thing.toned(POSITIVE), excused, assume_unique=True))
        found, spared = Support(self.graph, present), Support(self.graph, absent)
        listed = np.logical_and.reduce([self._listed(word) for word in phrase.words])
        named, denied = found.counts["mentions"], spared.counts["mentions"]
        # One review that names it proves little, so the lift starts from a doubt of one.
        presence = self._lift(named, listed, doubt=1)
        scores = CONTRARY * np.log1p(self._lift(denied)) - AVOIDANCE * np.log1p(presence)
        attested = (named > denied) & (named >= self.graph.quorum)
        prominent = listed | attested & (self._lift(named) >= 0.5)
        return Avoided(phrase.text, found, spared, prominent, scores)

    def _contrary(self, phrase: Phrase) -> Support:
        """The remarks that turn one word round: "mild noodles", "the noodles were not spicy"."""
        turned = (
            self._holding(*(w.opposites if w is word else w.terms for w in phrase.words))
            for word in phrase.words
        )
        return Support(self.graph, union(*(support.remarks for support in turned)))

    def _listed(self, word: Word) -> Flags:
        listed = np.zeros(len(self.graph.items), bool)
        listed[self.index.items(word.terms)] = True
        return listed

    def _feature(self, support: Support, word: Word) -> int | None:
        """The feature that a word names. A quality, such as "quiet", names none."""
        sample = support.remarks[:: len(support.remarks) // SAMPLE + 1]
        uses = np.bincount(self.graph.remarks["feature"][sample] + 1, minlength=2)[1:]
        key = self.graph.features["key"][uses.argmax()].as_py()
        return int(uses.argmax()) if uses.any() and key.endswith(tuple(word.terms)) else None

    def _related(self, feature: int | None) -> Ints:
        alike = self.graph.similar_features
        edges = slice(0) if feature is None else alike.of(feature)
        return alike.target[edges][alike["cosine"][edges] >= RELATED_COSINE]

    def _lift(
        self, gain: Floats | Ints, listed: Flags | bool = False, doubt: float = 0.05
    ) -> Floats:
        """An item's gain over what an average item with as many reviews has."""
        reviews = self.graph.review_counts
        gain = gain + listed * (1 + LISTING_WEIGHT * reviews)
        usual = max(gain.sum(), 1) / reviews.sum()
        return gain / (usual * (reviews + min(SMOOTHING, reviews.mean())) + doubt)
