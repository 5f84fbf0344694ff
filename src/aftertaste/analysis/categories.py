"""Give each opinion a category, whichever extractor found it."""

from functools import cache

import numpy as np

from aftertaste.analysis.reading import Findings, Reading
from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.tokens import Ints, Spans
from aftertaste.schema import CATEGORIES

_DISHES = [CATEGORIES.index("food"), CATEGORIES.index("drinks")]


@cache
def _cues(code: str, kind: str) -> dict[str, int]:
    return {
        lemma: CATEGORIES.index(label.removeprefix(f"{kind}-"))
        for label, lemmas in word_classes(code, "categories").items()
        if label.startswith(f"{kind}-")
        for lemma in lemmas
    }


def categories(reading: Reading, found: Findings) -> Ints:
    """The network's guess for the head word, unless a word that we know settles it."""
    head = np.where(found.feature.present, found.feature.last, found.opinion.last)
    category = reading.tagged.category[head].astype(np.int64)

    def settle(kind: str, spans: Spans) -> None:
        cues = _cues(reading.language.code, kind)
        token, owner = spans.members()
        lemmas = map(reading.lemmas.__getitem__, reading.tokens.form[token].tolist())
        cue = np.array([cues.get(lemma, -1) for lemma in lemmas], np.int64)
        applies = (cue >= 0) & (np.isin(category[owner], _DISHES) | (kind != "dish"))
        category[owner[applies]] = cue[applies]

    settle("feature", Spans(head, head + 1))  # the head alone: "beer batter" is no drink
    settle("dish", found.opinion)
    settle("opinion", found.opinion)
    return category
