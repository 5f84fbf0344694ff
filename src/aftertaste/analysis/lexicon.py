"""Graded word lists, ours and the user's, and where their entries occur."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from aftertaste.errors import AftertasteError
from aftertaste.lang import LANGUAGES, detect
from aftertaste.lang.datafiles import data_folder
from aftertaste.lang.tokens import Ints, Spans, Tokens

Entry = tuple[str, int]
_GRADES = {"+": 1, "++": 2, "-": -1, "--": -2, "positive": 1, "negative": -1, "dish": 0}
_GRADE = re.compile(
    r"[\s,;]+([+-]+|positive|negative|dish)$|\s*[\t,;]\s*([+-]?\d+)$|\s+([+-]\d+)$", re.IGNORECASE
)
_LONGEST_ENTRY = 100


def parse_entries(text: str, name: str) -> list[Entry]:
    """A word or phrase a line, then its grade. A line without a grade names a dish."""
    entries = []
    for number, raw in enumerate(text.splitlines(), 1):
        line = raw.strip("\ufeff \t,;")
        if not line or line.startswith("#"):
            continue
        graded = _GRADE.search(line[: _LONGEST_ENTRY + 1])
        mark = graded[graded.lastindex or 0].lower() if graded else "dish"
        grade = _GRADES.get(mark, int(mark) if mark[-1].isdigit() else 9)
        word = (line[: graded.start()] if graded else line).strip('" ')
        if abs(grade) > 2 or len(line) > _LONGEST_ENTRY or re.search("[\t,;]", word):
            raise AftertasteError(
                f"{name}, line {number}: cannot read {line[:40]!r}. "
                "Write one word or dish a line, and after an opinion word one of ++, +, - or --."
            )
        entries.append((word, grade))
    return entries


def read_entries(path: Path) -> list[Entry]:
    from aftertaste.ingest.plain_text import read_text  # slow to load, and seldom needed

    return parse_entries(read_text(path), path.name)


class Lexicon:
    """Matches on lemmas run together, so inflection and spacing do not matter."""

    def __init__(self, code: str, entries: Iterable[Entry]) -> None:
        self._grades = {LANGUAGES[code].lexicon_key(word): grade for word, grade in entries}
        self._prefixes = {key[:end] for key in self._grades for end in range(1, len(key) + 1)}

    def find(self, tokens: Tokens, lemmas: Sequence[str]) -> tuple[Spans, Ints]:
        """The longest entries that do not overlap, and their grades. `lemmas` are by form."""
        begins = np.array([lemma in self._prefixes for lemma in lemmas], bool)[tokens.form]
        found: list[tuple[int, int, int]] = []
        for first in np.flatnonzero(begins).tolist():
            if found and first < found[-1][1]:
                continue
            key, longest = "", None
            for at in range(first, min(first + 12, len(tokens))):
                key += lemmas[tokens.form[at]]
                if key not in self._prefixes or tokens.clause[at] != tokens.clause[first]:
                    break
                if key in self._grades and lemmas[tokens.form[at]]:
                    longest = (first, at + 1, self._grades[key])
            if longest:
                found.append(longest)
        firsts, stops, grades = np.array(found, np.int64).reshape(-1, 3).T
        return Spans(firsts, stops), grades


@cache
def own_lexicon(code: str, words: tuple[Entry, ...]) -> Lexicon:
    """The user's words that are in this language."""
    return Lexicon(code, _in_language(code, words))


@cache
def full_lexicon(code: str, words: tuple[Entry, ...]) -> Lexicon:
    """Our review lexicon, with the user's words over it."""
    text = (data_folder(code) / "lexicon.tsv").read_text(encoding="utf-8")
    return Lexicon(code, [*parse_entries(text, "lexicon.tsv"), *_in_language(code, words)])


def _in_language(code: str, words: Sequence[Entry]) -> list[Entry]:
    codes = detect([word for word, _ in words])
    return [entry for entry, found in zip(words, codes, strict=True) if found == code]
