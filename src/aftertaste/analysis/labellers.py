"""Ways to score a span of a review from 1 to 5 (Kim et al. 2022, and ours)."""

from functools import lru_cache
from typing import Protocol

import numpy as np

from aftertaste.analysis.lexicon import full_lexicon
from aftertaste.analysis.reading import Reading
from aftertaste.lang.tokens import Floats, Ints, Spans


class Labeller(Protocol):
    def __call__(self, reading: Reading, spans: Spans) -> Floats: ...


def learned(reading: Reading, spans: Spans) -> Floats:
    """The weighted mean of the network's evidence, summed in whole numbers to be exact."""
    weight = reading.tagged.weight * 1e6
    lean = spans.sum((weight * reading.tagged.lean).astype(np.int64))
    # A mean over many sentences drifts to the middle, where a page of complaints does not belong.
    further = reading.tokens.sentence[spans.last] - reading.tokens.sentence[spans.first]
    gain = 1 + reading.language.emphasis * further / (further + 2)
    return np.clip(3 + gain * lean / spans.sum(weight.astype(np.int64)), 1, 5)


def stars(reading: Reading, spans: Spans) -> Floats:
    """The review's own stars."""
    return np.clip(reading.stars[reading.tokens.text[spans.first]], 1, 5)


def adjusted_stars(reading: Reading, spans: Spans) -> Floats:
    """Start at the review's stars, then count words as `lexicon` does."""
    return np.clip(stars(reading, spans) + _word_balance(reading, spans), 1, 5)


def lexicon(reading: Reading, spans: Spans) -> Floats:
    """Start at 3, add one for each positive word and take one for each negative."""
    return np.clip(3.0 + _word_balance(reading, spans), 1, 5)


def textblob(reading: Reading, spans: Spans) -> Floats:
    """TextBlob's polarity, as Ahmad et al. (2022) use it, stretched from -1..1 to 1..5."""
    return 3 + 2 * np.array([_textblob_polarity(text) for text in reading.strings(spans)], float)


def _word_balance(reading: Reading, spans: Spans) -> Ints:
    words = full_lexicon(reading.language.code, tuple(reading.settings.words))
    found, grades = words.find(reading.tokens, reading.lemmas)
    signs = np.zeros(len(reading.tokens), np.int64)
    signs[found.first] = np.sign(grades)
    return spans.sum(signs)


@lru_cache(maxsize=1 << 14)
def _textblob_polarity(text: str) -> float:
    from textblob.en import polarity  # it takes a second to import

    return polarity(text)


def intensity(scores: Floats) -> Ints:
    """The score as it is reported, to two decimals, rounded half up."""
    return np.floor(scores.round(2) + 0.5).astype(np.int8)


def polarity(scores: Floats) -> Ints:
    """An index into `POLARITIES`: intensities 1 and 2, then 3, then 4 and 5."""
    return np.sign(intensity(scores) - 3) + 1


LABELLERS: dict[str, Labeller] = {
    "learned": learned,
    "stars": stars,
    "adjusted-stars": adjusted_stars,
    "lexicon": lexicon,
    "textblob": textblob,
}
NEED_STARS = frozenset({"stars", "adjusted-stars"})
