"""English."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

import numpy as np

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.english.features import feature_key
from aftertaste.lang.english.spelling import dictionary, mended, plain, repair
from aftertaste.lang.english.tokenizer import is_face, tokenize
from aftertaste.lang.tokens import Flags, Tokens

_WORD = re.compile("[a-z]+")
_CLITICS = {
    "n't": "not", "nt": "not", "'s": "be", "'m": "be", "'re": "be", "'ve": "have",
    "'ll": "will", "'d": "would",
}  # fmt: skip


@lru_cache(maxsize=1 << 17)
def _spelling(form: str) -> tuple[str, str, str, str]:
    word = mended(form)
    if is_face(form):
        word = word[:2] if word.isascii() else word[0]
    elif word[:1].isdigit():
        word = word if word in dictionary() else re.sub(r"\d", "0", word)[:5]
    elif not word[:1].isalpha() and word not in _CLITICS:
        word = word[:1] * min(len(word), 2)
    case = (
        "upper" if form.isupper() and len(form) > 1 else "title" if form[:1].isupper() else "lower"
    )
    stretched = "+" if len(form) > len(word) + 1 else ""
    return "n't" if word == "nt" else word, word[:3], word[-3:], case + stretched


@lru_cache(maxsize=1 << 17)
def _lemma(form: str) -> str:
    word = mended(form)
    if is_face(form):
        return _spelling(form)[0]
    if word in _CLITICS:
        return _CLITICS[word]
    return dictionary().get(word, (0, word))[1] if word[:1].isalnum() else ""


@lru_cache(maxsize=1 << 17)
def _evidence(form: str) -> tuple[float, float, bool, bool]:
    """A form's letters, how many of them read as English, and whose function word it is."""
    word = plain(form)
    if is_face(form):
        return 1, 1, False, False
    if not word.isalpha():
        return 0, 0, False, False
    foreign = word in word_classes("en", "roles")["foreign"]
    known = 0 if foreign else 1 if word in dictionary() else 0.6 * (mended(form) in dictionary())
    return (
        len(word),
        known * len(word),
        word in word_classes("en", "roles")["stopword"] and len(word) > 2,
        foreign,
    )


class English:
    code = "en"
    name = "English"
    lacks: frozenset[str] = frozenset()
    phrase_labeller = "textblob"
    negation_reach = (3, 0)
    emphasis = 0.5  # fitted to the stars of the Zomato reviews
    stand_ins: Mapping[int, str] = MappingProxyType(
        {-2: "terrible", -1: "bad", 0: "pizza", 1: "good", 2: "amazing"}
    )

    tokenize = staticmethod(tokenize)
    spelling = staticmethod(_spelling)
    lemma = staticmethod(_lemma)
    feature_key = staticmethod(feature_key)
    repair = staticmethod(repair)

    def attach(self, word: str, rest: str) -> str:
        return rest

    def claim(self, text: str) -> float:
        # Brand names turn up in any language; function words do not.
        words = _WORD.findall(text[:1000].lower())
        stopwords = word_classes("en", "roles")["stopword"]
        return (0.5 * len(words) + 3 * sum(word in stopwords for word in words)) * max(
            len(text) / 1000, 1
        )

    def understands(self, tokens: Tokens, count: int) -> Flags:
        evidence = np.array([_evidence(form) for form in tokens.forms], np.float64).reshape(-1, 4)
        letters, known, ours, foreign = (
            np.bincount(tokens.text, column[tokens.form], count) for column in evidence.T
        )
        needed = np.where(foreign > ours, 0.75, np.where(ours > 0, 0.2, 0.3))
        return (known > needed * letters) & (foreign <= 2 * ours + 2)

    def lexicon_key(self, entry: str) -> str:
        if entry in dictionary():
            return _lemma(entry)
        tokens = tokenize([entry])
        return "".join(_lemma(tokens.forms[form]) for form in tokens.form)
