"""Hold the teacher's scores to our scale. It calls "good" 4.5, as five-star reviews say it too."""

from dataclasses import replace
from functools import cache

import numpy as np

from aftertaste.analysis.pairing import spans_from_tags
from training.english.augment import TURNS
from training.english.written import ADVERBS, adverb_score, topics
from training.examples import Targets

_VERBS = {"like": 1.0, "liked": 1.0, "enjoy": 1.1, "enjoyed": 1.1, "great": 1.25, "delicious": 1.7}


@cache
def _strengths() -> dict[str, float]:
    """Each adjective's distance from the middle of the scale, whichever its side."""
    graded = (row for topic in topics().values() for row in topic.adjectives.items())
    return {word: abs(score - 3) for score, words in graded for word in words} | _VERBS


def regraded(row: Targets) -> Targets:
    """Give each adjective that we grade its own score, and move the spans around it as far."""
    words = [form.lower() for form in row.forms]
    turned = set(row.sentence[[word in TURNS for word in words]].tolist())
    scores = row.score_ranges.mean(1)
    from_teacher = row.score_ranges[:, 0] == row.score_ranges[:, 1]
    shifts, counts = np.zeros(len(scores)), np.zeros(len(scores))
    opinions = spans_from_tags(row.spans[:, 1].argmax(1), row.sentence)
    for first, stop in zip(opinions.first.tolist(), opinions.stop.tolist(), strict=True):
        own = np.flatnonzero((row.scored == (first, stop)).all(1) & from_teacher)
        if not len(own):
            continue
        around = (row.scored[:, 0] <= first) & (row.scored[:, 1] >= stop) & from_teacher
        counts[around] += 1
        strength, lean = _strengths().get(" ".join(words[first:stop])), scores[own[0]] - 3
        if strength and abs(lean) > 0.4 and row.sentence[first] not in turned:
            before = [" ".join(words[max(first - n, 0) : first]) for n in (2, 1)]
            adverb = next((words for words in before if words in ADVERBS), "")
            shifts[around] += adverb_score(3 + strength * np.sign(lean), adverb) - scores[own[0]]
    # A clause that leans the other way, or no way, is not to be dragged across the middle.
    moved = scores + shifts / np.maximum(counts, 1) * np.clip(np.abs(scores - 3), 0, 1)
    ranges = np.where(from_teacher[:, None], moved.clip(1, 5)[:, None], row.score_ranges)
    return replace(row, score_ranges=ranges.astype(np.float32))
