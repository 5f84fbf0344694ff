"""Smooth the stars into a score worth learning.

Stars are noisy, and 72% are fives, so a network that learns them directly calls almost nothing a
one or a two. An ordinal model over n-grams averages the noise away, and its scale is then
stretched so that rounding serves the five classes equally.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_union

from aftertaste.lang.korean.spelling import clean
from aftertaste.lang.tokens import Floats, Ints
from training.examples import Targets

# Where the class boundaries go: a little above the halves, as opinion words pull the network down.
_BOUNDARIES = (1.45, 2.75, 3.6, 4.55)


def stars_of(rows: Sequence[Targets]) -> Ints:
    return np.array([round(row.score_ranges[-1].mean()) for row in rows])


def _characters(row: Targets) -> str:
    return "".join(clean(row.text).text.split())


def _morpheme_pairs(row: Targets) -> list[str]:
    words = [form for form in row.forms if form.rpartition("/")[2][0] not in "JE"]
    return [*row.forms, *map(" ".join, pairwise(words))]


def _best_cuts(expected: Floats, stars: Ints) -> Floats:
    """The four cuts that give the highest macro-F1, found one at a time."""
    cuts = np.quantile(expected, [np.mean(stars <= n) for n in range(1, 5)])
    for moved in [*range(4)] * 2:
        trials = [cuts + step * (np.arange(4) == moved) for step in np.linspace(-0.16, 0.16, 9)]
        cuts = max(
            trials,
            key=lambda trial: f1_score(
                stars, 1 + np.searchsorted(np.sort(trial), expected), average="macro"
            ),
        )
    return np.sort(cuts)


def smoothed(rows: Sequence[Targets], dev: Sequence[Targets]) -> Floats:
    """A score for each of `rows`, on a scale fitted to the stars of `dev`."""
    ngrams = make_union(
        TfidfVectorizer(
            analyzer="char",
            preprocessor=_characters,
            ngram_range=(1, 3),
            min_df=3,
            sublinear_tf=True,
        ),
        TfidfVectorizer(analyzer=_morpheme_pairs, min_df=3, sublinear_tf=True),
    )
    known, stars = ngrams.fit_transform(rows), stars_of(rows)
    above = [
        LogisticRegression(C=1.2, solver="liblinear", dual=True, random_state=0).fit(
            known, stars > n
        )
        for n in range(1, 5)
    ]
    expected, dev_expected = (
        1 + sum(model.predict_proba(features)[:, 1] for model in above)
        for features in (known, ngrams.transform(dev))
    )
    cuts = _best_cuts(dev_expected, stars_of(dev))
    return np.interp(expected, [1.3, *cuts, 4.9], [0.7, *_BOUNDARIES, 5.1])
