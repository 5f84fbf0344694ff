"""Ways to cut a review into segments (Kim et al. 2022)."""

from typing import Protocol

import numpy as np

from aftertaste.analysis.labellers import LABELLERS, NEED_STARS, polarity
from aftertaste.analysis.reading import Reading
from aftertaste.lang.tokens import Spans, changes


class Segmenter(Protocol):
    def __call__(self, reading: Reading) -> Spans: ...


def whole(reading: Reading) -> Spans:
    """One segment a review."""
    return reading.reviews


def simple(reading: Reading) -> Spans:
    """One segment a sentence."""
    return reading.sentences


def by_intensity(reading: Reading) -> Spans:
    """Join neighbouring clauses of one polarity, and cut where it changes."""
    # Stars are the same for every clause, so there the words alone decide where to cut.
    name = reading.settings.labeller
    label = LABELLERS["lexicon" if name in NEED_STARS else name]
    clauses = reading.clauses
    starts = changes(polarity(label(reading, clauses))) | changes(
        reading.tokens.text[clauses.first]
    )
    runs = Spans.of_groups(np.cumsum(starts))
    return Spans(clauses.first[runs.first], clauses.stop[runs.last])


SEGMENTERS: dict[str, Segmenter] = {"none": whole, "simple": simple, "intensity": by_intensity}
