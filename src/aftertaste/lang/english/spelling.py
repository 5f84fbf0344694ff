"""Bring English words as people type them to their dictionary spelling."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, islice, product

from aftertaste.lang.datafiles import data_folder, word_classes

_COMMON = 6000  # a typo is mended only into one of this many commonest words
_LONGEST_WORD = 30
_PLAIN = str.maketrans("’‘`´“”–—", "''''\"\"--")
_MARKS = re.compile("[\u0300-\u036f\u00ad\ufe0f]")
_RUN = re.compile(r"(.)\1{2,}|(.)\2$")
_BARE_NOT = re.compile(
    r"(is|are|was|were|do|does|did|[cw]ould|should|has|have|had|ca|wo|ai)nt|(can)not"
)
_VOWELS = "aeiouy"
_STRETCHED = re.compile(r"\b(?!www\b)(?=[a-z]{0,20}?([a-z])\1\1)[a-z]+\b", re.IGNORECASE)
_NO_GAP = re.compile(r"(?<=[a-z]{2})([.!?](?=[A-Z][a-z])|,(?=[A-Za-z]))")


@cache
def dictionary() -> dict[str, tuple[int, str]]:
    """Each known word's rank by frequency, and its lemma."""
    lines = (data_folder("en") / "words.tsv").read_text(encoding="utf-8").splitlines()
    rows = (line.partition("\t") for line in lines)
    return {word: (rank, lemma or word) for rank, (word, _, lemma) in enumerate(rows)}


def _rank(word: str) -> int:
    return dictionary().get(word, (len(dictionary()),))[0]


def plain(token: str) -> str:
    """Lower case, without accents, curly quotes or full-width letters."""
    if token.isascii():
        return token.lower().replace("`", "'")
    bare = _MARKS.sub("", unicodedata.normalize("NFKD", token.translate(_PLAIN)))
    return unicodedata.normalize("NFC", bare).lower()


def _shortenings(word: str) -> Iterator[str]:
    """ "goooood" and "yummyy" with each stretched letter once or twice."""
    runs = list(_RUN.finditer(word))[:4]
    for lengths in product((1, 2), repeat=len(runs)):
        short = word
        for run, length in reversed(list(zip(runs, lengths, strict=True))):
            short = short[: run.start() + length] + short[run.end() :]
        yield short


def _slips(word: str) -> Iterator[str]:
    """Words one slip away. The ends stay, and so do consonants: "mochi" is no "mocha"."""
    for at in range(1, len(word)):
        head, letter, tail = word[:at], word[at], word[at + 1 :]
        yield head + tail[:1] + letter + tail[1:]
        yield head + letter + letter + tail
        if letter == head[-1]:
            yield head + tail
        if len(word) > 5:
            yield from (head + missing + letter + tail for missing in "aeioucdghlnrst")
            if tail:
                yield head + tail
            if tail and letter in _VOWELS:
                yield from (head + vowel + tail for vowel in _VOWELS)


def _deletions(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(1, len(word)))]


@cache
def _common_deletions() -> frozenset[str]:
    """Words one slip apart share a deletion, so this rules out most unknown words cheaply."""
    return frozenset(chain.from_iterable(map(_deletions, islice(dictionary(), _COMMON))))


@lru_cache(maxsize=1 << 17)
def mended(token: str) -> str:
    """The dictionary word that was meant, or else the plain token."""
    word = plain(token)
    if word in dictionary() or not word.isalpha():
        return word
    short = min(_shortenings(word), key=_rank)
    if short in dictionary():
        return short
    if 4 <= len(short) <= _LONGEST_WORD and not _common_deletions().isdisjoint(_deletions(short)):
        nearest = min(dictionary().keys() & _slips(short), key=_rank, default=word)
        if _rank(nearest) < _COMMON:
            return nearest
    return word


def missing_space(token: str) -> int:
    """Where "wasnt", "thefood" or "greatservice" should be cut, or 0."""
    word = token.lower()
    if len(word) != len(token) or len(word) > _LONGEST_WORD or not word.isalpha():
        return 0
    if bare := _BARE_NOT.fullmatch(word):
        return len(bare[1] or bare[2])
    if mended(word) in dictionary():
        return 0
    glue = word_classes("en", "roles")["stopword"]
    cuts = [
        (_rank(word[:at]) + _rank(word[at:]), at)
        for at in range(2, len(word) - 1)
        if all(
            _rank(part) < _COMMON and (len(part) > 3 or part in glue)
            for part in (word[:at], word[at:])
        )
        and max(at, len(word) - at) > 3
    ]
    return min(cuts, default=(0, 0))[1]


def repair(text: str) -> str:
    """Shorten stretched words and part sentences. Any other odd word may be a dish, and stays."""
    text = _STRETCHED.sub(lambda word: word[0][0] + mended(word[0])[1:], text)
    return _NO_GAP.sub(r"\1 ", text)
