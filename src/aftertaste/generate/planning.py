"""Read a request's keywords, and plan the segments of a draft."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from aftertaste import lang
from aftertaste.analysis import labellers
from aftertaste.analysis.extractors.learned import learned
from aftertaste.analysis.reading import Reading
from aftertaste.corpus.keywords import JUDGED, PLAIN, Keyword, describe, tagged_words
from aftertaste.errors import AftertasteError, choose
from aftertaste.generate.prompts import Prompt
from aftertaste.lang.datafiles import settings_of
from aftertaste.settings import LENGTHS

MOST_KEYWORDS = 8
LONGEST_KEYWORD = 60, 6  # characters, words
_SEPARATOR = re.compile(r"[,;\n，、]")


@dataclass(frozen=True)
class Request:
    lang: str
    typed: list[str]
    keywords: list[Keyword]  # a plain one has the intensity for its grade
    intensity: int
    sentences: int  # at least

    @classmethod
    def read(cls, keywords: str | Sequence[str], intensity: int, length: str) -> Self:
        sentences, typed = choose("length", length, LENGTHS), checked_keywords(keywords, intensity)
        codes = lang.detect(typed)
        # A Latin word among Korean ones is a dish or a brand; the reverse is rare.
        code = max(set(codes), key=list(lang.LANGUAGES).index)
        return cls(code, typed, _described(code, typed, int(intensity)), int(intensity), sentences)

    @property
    def contrary(self) -> list[str]:
        """The keywords whose own opinion is on the other side from the intensity."""
        return [k.text for k in self.keywords if (k.grade - 3) * (self.intensity - 3) < 0]

    def plan(self, rng: random.Random) -> list[Prompt]:
        """One prompt a sentence: perhaps an opening, the keywords, then perhaps a verdict."""
        groups = self._groups(rng)
        grades = [round(np.mean([keyword.grade for keyword in group])) for group in groups]
        body = [
            Prompt(self.lang, n, keywords=group) for n, group in zip(grades, groups, strict=True)
        ]
        turned = self.intensity != 3 and np.sign(grades[-1] - 3) == -np.sign(self.intensity - 3)
        closing = [Prompt(self.lang, self.intensity, "despite" if turned else "close")]
        opening = [Prompt(self.lang, self.intensity, "open")]
        if self.sentences > 1:
            return opening + body + closing
        says_it = all(k.grade == self.intensity and k.form in PLAIN + JUDGED for k in self.keywords)
        choices = [body + closing] * 3 + [opening + body] * (not self.contrary) + [body] * says_it
        return rng.choice(choices)

    def _groups(self, rng: random.Random) -> list[tuple[Keyword, ...]]:
        """Two things may share a sentence. What agrees with the intensity comes first."""
        waiting = sorted(self.keywords, key=lambda k: abs(k.grade - self.intensity) + rng.random())
        groups = []
        while waiting:
            pair = waiting[:2]
            together = all(keyword.form in PLAIN + JUDGED for keyword in pair)
            opposed = pair[0].grade != pair[-1].grade
            size = len(pair) if together and rng.random() < (0.9 if opposed else 0.65) else 1
            groups.append(tuple(waiting[:size]))
            del waiting[:size]
        return groups


def checked_keywords(keywords: str | Sequence[str], intensity: int) -> list[str]:
    """The distinct keywords, if the request is one that can be answered."""
    if isinstance(intensity, bool) or intensity not in (1, 2, 3, 4, 5):
        raise AftertasteError(f"The intensity is a whole number from 1 to 5, not {intensity!r}.")
    given = _SEPARATOR.split(keywords) if isinstance(keywords, str) else keywords
    if not isinstance(given, Sequence) or not all(isinstance(word, str) for word in given):
        raise AftertasteError('Give the keywords as text, such as "ramen, slow service".')
    tidied = (
        " ".join(word.encode(errors="replace").decode().split()).strip(" .!?") for word in given
    )
    typed = list({word.casefold(): word for word in tidied if word}.values())
    if not 1 <= len(typed) <= MOST_KEYWORDS:
        raise AftertasteError(
            f"Give 1 to {MOST_KEYWORDS} keywords, with commas between; not {len(typed)}."
        )
    characters, words = LONGEST_KEYWORD
    for word in typed:
        if len(word) > characters or len(word.split()) > words:
            raise AftertasteError(
                f"{word[:30]!r}… is too long for a keyword: {words} words or {characters} "
                "characters at most. Put commas between keywords."
            )
        if not any(map(str.isalpha, word)) or not word.isprintable():
            raise AftertasteError(f"The keyword {word!r} is not a word.")
    return typed


def _described(code: str, typed: list[str], intensity: int) -> list[Keyword]:
    article = settings_of(code, "drafting")["article"]
    reading = Reading.of(lang.LANGUAGES[code], [re.sub(article, "", word) for word in typed])
    found = learned(reading)
    words = tagged_words(reading, found)
    scores = labellers.learned(reading, reading.reviews)
    judged = reading.reviews.sum(np.array([word.endswith("!") for word in words])) > 0
    opinionated = reading.tokens.text[found.quote.first]
    scores[opinionated] = np.where(judged[opinionated], found.score, scores[opinionated])
    keywords = describe(reading, words, reading.reviews, labellers.intensity(scores).tolist())

    def graded(keyword: Keyword, text: str) -> Keyword:
        side = int(np.sign(keyword.grade - 3))
        if keyword.form in JUDGED and not side:
            keyword = replace(keyword, form=PLAIN[JUDGED.index(keyword.form)])
        agrees = keyword.form in PLAIN or side == np.sign(intensity - 3)
        return replace(keyword, text=text, grade=intensity if agrees else 3 + side)

    return list(map(graded, keywords, reading.texts))
