"""What the paper's extractors share: preprocessing, and turning phrases into findings."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from aftertaste.analysis.labellers import LABELLERS
from aftertaste.analysis.pairing import spans_from_tags
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.lang.tokens import Flags, Spans

_CONTRACTIONS = {
    "n't": "not", "nt": "not", "'s": "is", "'m": "am", "'re": "are", "'ve": "have",
    "'ll": "will", "'d": "would", "ca": "can", "wo": "will",
}  # fmt: skip


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer  # it takes a second to import

    return cache(SnowballStemmer("english").stem)


# In the paper's order. Each rewrites a word, or drops it by returning "".
STEPS: dict[str, Callable[[str, Reading], str]] = {
    "digits": lambda word, _: "" if word[:1].isdigit() else word,
    "punctuation": lambda word, _: word if any(map(str.isalnum, word)) else "",
    "contractions": lambda word, _: _CONTRACTIONS.get(word.replace("’", "'"), word),
    "stopwords": lambda word, reading: "" if word in reading.role("stopword") else word,
    "stem": lambda word, _: _stemmer()(word),
    "lemma": lambda word, reading: reading.language.lemma(word) or word,
}


def preprocessed(reading: Reading, usual: Sequence[str]) -> list[str]:
    """Each form in lower case after the chosen steps, or else the method's `usual` ones."""
    chosen = usual if reading.settings.preprocess is None else reading.settings.preprocess
    words = reading.lower_forms
    for name, step in STEPS.items():
        if name in chosen:
            words = [word and step(word, reading) for word in words]
    return words


def phrase_findings(reading: Reading, phrases: Spans, keys: Sequence[str]) -> Findings:
    """The phrase is the feature's key and the quote; the spans are its nouns and its adjective."""
    phrases = phrases[np.array([bool(key) for key in keys], bool)]
    scored = phrases
    if reading.settings.polarity_of == "sentence":
        scored = reading.sentences[reading.tokens.sentence[phrases.first]]
    # Many phrases may share a sentence, which is scored once.
    _, first, shared = np.unique(scored.first, return_index=True, return_inverse=True)
    nouns = _last_run(phrases, reading.tagged_as("noun"))
    return Findings(
        feature=Spans(
            np.where(nouns.present, nouns.first, phrases.first),
            np.where(nouns.present, nouns.stop, phrases.stop),
        ),
        opinion=_last_run(phrases, reading.tagged_as("adjective")),
        quote=phrases,
        key=[key for key in keys if key],
        score=LABELLERS[reading.language.phrase_labeller](reading, scored[first])[shared],
        mentions=phrases[:0],
    )


def _last_run(phrases: Spans, wanted: Flags) -> Spans:
    """The last run of wanted tokens in each phrase; empty where it has none."""
    token, owner = phrases.members()
    runs = spans_from_tags(2 * wanted[token], owner)
    first, stop = phrases.first.copy(), phrases.first.copy()
    first[owner[runs.first]], stop[owner[runs.first]] = token[runs.first], token[runs.last] + 1
    return Spans(first, stop)
