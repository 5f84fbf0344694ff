"""Read generated segments back with the analyzer, to see what they really say."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from aftertaste.analysis import labellers
from aftertaste.analysis.extractors.learned import learned
from aftertaste.analysis.reading import Reading
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Flags, Floats, Ints, Spans
from aftertaste.records import Span


class Judged:
    """Some texts of one language, and the spans of each one's keywords."""

    def __init__(self, code: str, texts: Sequence[str], spans: Sequence[Sequence[Span]]) -> None:
        self._reading = reading = Reading.of(LANGUAGES[code], texts)
        self._found, tokens = learned(reading), reading.tokens
        where = np.array([(row, *span) for row, own in enumerate(spans) for span in own], int)
        row, start, end = where.reshape(-1, 3).T
        self._keywords = Spans(
            np.searchsorted((tokens.text << 20) + tokens.end, (row << 20) + start, "right"),
            np.searchsorted((tokens.text << 20) + tokens.start, (row << 20) + end),
        )
        self._cuts = np.cumsum([len(own) for own in spans])[:-1]
        self._given = np.zeros(len(tokens), bool)
        self._given[self._keywords.members()[0]] = True
        self._plain = {"", *reading.role("stopword"), *reading.role("negator")}

    @cached_property
    def scores(self) -> Floats:
        """Of each text."""
        return labellers.learned(self._reading, self._reading.reviews)

    @cached_property
    def clause_scores(self) -> list[Floats]:
        """For each text, those of its keywords' clauses."""
        clauses = self._reading.clauses_around(self._keywords)
        return np.split(labellers.learned(self._reading, clauses), self._cuts)

    @cached_property
    def verdicts(self) -> list[Ints]:
        """For each text and each of its keywords, how often it is blamed and how often praised."""
        score = self._found.score
        lean = np.zeros((2, len(self._given)), int)
        token, owner = self._found.feature.members()
        lean[(score[owner] > 3).astype(int), token] = abs(score[owner] - 3) >= 0.5
        return np.split(np.stack([self._keywords.sum(side) for side in lean], 1), self._cuts)

    @cached_property
    def invents(self) -> Flags:
        """Whether each text names a thing that is no keyword."""
        reading = self._reading
        harmless = set(settings_of(reading.language.code, "drafting")["harmless"].split())
        named = reading.tagged_as("noun")
        named[self._found.feature.members()[0]] = True
        foreign = np.array([bool(lemma) and lemma not in harmless for lemma in reading.lemmas])
        new = named & foreign[reading.tokens.form] & ~self._given & ~reading.is_word("stopword")
        return reading.reviews.sum(new) > 0

    def stems(self, row: int) -> list[bytes]:
        """Of a text's own nouns and opinion words."""
        reading = self._reading
        own = slice(reading.reviews.first[row], reading.reviews.stop[row])
        said = (reading.lemmas[form] for form in reading.tokens.form[own][self._telling[own]])
        # Six bytes join "disappointed" and "disappointment", or 실망하다 and 실망스럽다.
        return [lemma.encode()[:6] for lemma in said if lemma not in self._plain]

    def opening(self, row: int) -> str:
        words = self._reading.texts[row].split()
        return " ".join(words[: 1 + (words[0].lower() in self._plain)])

    @cached_property
    def _telling(self) -> Flags:
        reading = self._reading
        return (reading.tagged_as("noun") | (reading.tagged.opinion_tags > 0)) & ~self._given
