"""Split a wish into phrases that are wanted and phrases to avoid."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from aftertaste.errors import AftertasteError
from aftertaste.lang import LANGUAGES, detect
from aftertaste.lang.datafiles import word_classes

LONGEST_WISH = 300  # characters
NOT = "not "  # marks a negated term, as it does in a descriptor


@dataclass(frozen=True)
class Word:
    text: str  # as written
    lemma: str
    terms: frozenset[str]  # the index terms that say the same
    opposites: frozenset[str]


@dataclass(frozen=True)
class Phrase:
    words: tuple[Word, ...]
    avoided: bool = False

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


@dataclass(frozen=True)
class Wish:
    lang: str
    phrases: list[Phrase]


def parse(text: str) -> Wish:
    if len(text) > LONGEST_WISH:
        raise AftertasteError(f"A wish can have {LONGEST_WISH} characters; this has {len(text):,}.")
    text = unicodedata.normalize("NFKC", text.encode(errors="replace").decode())
    text = ", ".join(text.splitlines())
    (code,) = detect([text])
    for pair in sorted(word_classes(code, "wishes")["shorthand"], key=len, reverse=True):
        short, _, full = pair.partition("=")
        text = re.sub(rf"(?i)\b{re.escape(short)}", f"{full} ", text)
    phrases = [phrase for part in _parts(text, code) for phrase in _phrases(part, code)]
    return Wish(code, list({(p.text.lower(), p.avoided): p for p in phrases if p.words}.values()))


def _parts(text: str, code: str) -> Iterator[list[Word]]:
    """The runs of words between separators."""
    language, separators = LANGUAGES[code], word_classes(code, "wishes")["separator"]
    tokens = language.tokenize([text])
    whole_words = set(text.split())
    part: list[Word] = []
    for form, start, end in zip(tokens.form, tokens.start, tokens.end, strict=True):
        written, lemma = text[start:end], language.lemma(tokens.forms[form])
        if (lemma or written) in separators:
            yield part
            part = []
        elif lemma or (written in whole_words and written.isalnum()):
            # A stem is shown with its ending.
            if not written.isascii() and lemma not in (written, ""):
                written = text[start:].split()[0].rstrip(",;.!?")
            part.append(_word(written, lemma or written, code))
    yield part


def _word(written: str, lemma: str, code: str) -> Word:
    terms = {lemma, written.lower(), LANGUAGES[code].feature_key(written) or lemma}
    same, opposite = _scales(code).get(lemma, (frozenset(), frozenset()))
    terms |= same
    return Word(written, lemma, frozenset(terms), opposite | {NOT + term for term in terms})


@cache
def _scales(code: str) -> dict[str, tuple[frozenset[str], frozenset[str]]]:
    """Each listed word's synonyms and opposites."""
    scales = word_classes(code, "scales")
    other_end = {n: n.removeprefix("not-") if n.startswith("not-") else f"not-{n}" for n in scales}
    return {
        word: (words, scales.get(other_end[name], frozenset()))
        for name, words in scales.items()
        for word in words
    }


def _phrases(part: list[Word], code: str) -> Iterator[Phrase]:
    roles = word_classes(code, "wishes")
    wanted: list[Word] = []
    avoided: list[Word] = []
    reach = ""  # of the negator in force: "next" or "rest"
    for word in part:
        if word.lemma in roles["negates-rest"] or (reach and word.lemma in roles["widens"]):
            reach = "rest"
        elif word.lemma in roles["negates-next"]:
            reach = reach or "next"
        elif word.lemma in roles["negates-previous"]:
            # Its ending belongs to the negation, so the dictionary form is shown.
            yield Phrase(tuple(replace(w, text=w.lemma) for w in wanted[-1:]), avoided=True)
            del wanted[-1:]
        elif word.lemma in roles["negates-before"]:
            yield Phrase(tuple(wanted), avoided=True)
            wanted = []
        elif word.lemma in roles["or"]:
            # "No pork or beef" and "not loud or crowded" each avoid two things.
            reach = reach or ("next" if avoided else "")
            yield from (Phrase(tuple(wanted)), Phrase(tuple(avoided), avoided=True))
            wanted, avoided = [], []
        elif word.lemma not in roles["filler"] | roles["widens"]:
            (avoided if reach else wanted).append(word)
            reach = "" if reach == "next" else reach
    yield from (Phrase(tuple(wanted)), Phrase(tuple(avoided), avoided=True))
