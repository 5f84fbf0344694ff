"""Find phone numbers, addresses, links and people's names."""

import re
from functools import cache

import numpy as np

from aftertaste.analysis.reading import Reading
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Flags

_ANY_LANGUAGE = r"""
    (?<!\S)(?=\S{0,200}?(?i:https?:|www\.|@\w|[a-z0-9-]\.(?:com|net|org|co|kr|uk|io|me|ly|in|biz)\b))\S+
  | (?:\d[\s().-]{0,3}){6,}\d
"""


def personal(reading: Reading, words: list[str]) -> Flags:
    """For each token, whether it is part of one. `words` are the reading's `tagged_words`.

    Whole reviews are searched, since a link's dots would cut it across several segments.
    """
    in_text, in_tags = _patterns(reading.language.code)
    names, entity = reading.entities
    found = np.array([name == "PERSON" for name in names])[entity] | reading.matching(in_text)
    for first, stop in zip(reading.reviews.first, reading.reviews.stop, strict=True):
        tagged = " ".join(words[first:stop])
        for match in in_tags.finditer(tagged):
            found[first + tagged.count(" ", 0, match.start() + 1)] = True
    return found


@cache
def _patterns(code: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    rules = settings_of(code, "privacy")
    return (
        re.compile(f"{_ANY_LANGUAGE}|{rules['text']}", re.VERBOSE),
        re.compile(rules["tagged"], re.VERBOSE),
    )
