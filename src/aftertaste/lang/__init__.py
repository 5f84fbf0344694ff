"""The languages. Above this package a language is a key, never a condition."""

from collections.abc import Sequence

from aftertaste.lang.english import English
from aftertaste.lang.korean import Korean
from aftertaste.lang.language import Language

_ALL: tuple[Language, ...] = (English(), Korean())
LANGUAGES = {language.code: language for language in _ALL}


def detect(texts: Sequence[str]) -> list[str]:
    """The code of the language to read each text in. `understands` may still turn it down."""
    return [
        (_ALL[0] if text.isascii() else max(_ALL, key=lambda known: known.claim(text))).code
        for text in texts
    ]


def lemmas(texts: Sequence[str]) -> list[list[str]]:
    """Each text's dictionary words, in order."""
    codes = detect(texts)
    words: list[list[str]] = [[] for _ in texts]
    for code in set(codes):
        rows = [row for row, found in enumerate(codes) if found == code]
        tokens = LANGUAGES[code].tokenize([texts[row] for row in rows])
        lemma_of = [LANGUAGES[code].lemma(form) for form in tokens.forms]
        for text, form in zip(tokens.text.tolist(), tokens.form.tolist(), strict=True):
            if lemma_of[form]:
                words[rows[text]].append(lemma_of[form])
    return words
