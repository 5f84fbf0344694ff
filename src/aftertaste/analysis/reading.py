"""One reading of a batch of texts in one language, which every variant draws on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.analysis.lexicon import own_lexicon
from aftertaste.analysis.tagger import Tagged, tagger_for
from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.language import Language
from aftertaste.lang.tokens import Flags, Floats, Ints, Spans, Tokens
from aftertaste.settings import AnalysisSettings


@dataclass(frozen=True)
class Findings:
    """What an extractor found: one entry an opinion. An implied side is an empty span."""

    feature: Spans
    opinion: Spans
    quote: Spans
    key: Sequence[str | None]
    score: Floats
    mentions: Spans  # things named without an opinion


@dataclass(frozen=True)
class Reading:
    """Each part is worked out on first use, so a variant pays only for what it needs."""

    language: Language
    settings: AnalysisSettings
    texts: Sequence[str]
    stars: Floats
    tokens: Tokens  # at least one in each text

    @classmethod
    def of(cls, language: Language, texts: Sequence[str]) -> Self:
        """Read texts that are known to have words, with the default settings."""
        unrated = np.full(len(texts), np.nan)
        return cls(language, AnalysisSettings(), texts, unrated, language.tokenize(texts))

    @cached_property
    def reviews(self) -> Spans:
        return Spans.of_groups(self.tokens.text)

    @cached_property
    def sentences(self) -> Spans:
        return Spans.of_groups(self.tokens.sentence)

    @cached_property
    def clauses(self) -> Spans:
        return Spans.of_groups(self.tokens.clause)

    @cached_property
    def lemmas(self) -> list[str]:
        """By form."""
        return [self.language.lemma(form) for form in self.tokens.forms]

    @cached_property
    def lower_forms(self) -> list[str]:
        return [form.lower() for form in self.tokens.forms]

    @cached_property
    def own_words(self) -> tuple[Spans, Ints]:
        lexicon = own_lexicon(self.language.code, tuple(self.settings.words))
        return lexicon.find(self.tokens, self.lemmas)

    @cached_property
    def tagged(self) -> Tagged:
        """The network reads a familiar word in place of each of the user's, in its context."""
        tokens = self.tokens
        if self.settings.words:
            spans, grades = self.own_words
            token, owner = spans.members()
            form = tokens.form.copy()
            form[token] = len(tokens.forms) + grades[owner] + 2
            stand_ins = [self.language.stand_ins[grade] for grade in range(-2, 3)]
            tokens = replace(tokens, forms=tokens.forms + stand_ins, form=form)
        return tagger_for(self.language.code).tag(tokens)

    @cached_property
    def tags(self) -> tuple[list[str], Ints]:
        """The parts of speech, and each token's: from the tokenizer, or else the network."""
        if self.tokens.tags is None:
            return tagger_for(self.language.code).tags, self.tagged.part_of_speech
        names, of_form = np.unique(self.tokens.tags, return_inverse=True)
        return names.tolist(), of_form[self.tokens.form]

    @property
    def entities(self) -> tuple[list[str], Ints]:
        return tagger_for(self.language.code).entities, self.tagged.entity

    def role(self, name: str) -> frozenset[str]:
        return word_classes(self.language.code, "roles").get(name, frozenset())

    def is_word(self, role: str) -> Flags:
        words = self.role(role)
        return np.array([form in words for form in self.lower_forms], bool)[self.tokens.form]

    def tagged_as(self, role: str) -> Flags:
        names, tag = self.tags
        return np.array([name in self.role(role) for name in names], bool)[tag]

    def matching(self, pattern: re.Pattern[str]) -> Flags:
        """The tokens that overlap a match in their text."""
        found = np.zeros(len(self.tokens), bool)
        for text, first, stop in zip(
            self.texts, self.reviews.first, self.reviews.stop, strict=True
        ):
            starts, ends = self.tokens.start[first:stop], self.tokens.end[first:stop]
            for match in pattern.finditer(text):
                found[first:stop][
                    ends.searchsorted(match.start(), "right") : starts.searchsorted(match.end())
                ] = True
        return found

    def strings(self, spans: Spans) -> list[str]:
        """The spans' own characters."""
        columns = (
            self.tokens.text[spans.first],
            self.tokens.start[spans.first],
            self.tokens.end[spans.last],
        )
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return [self.texts[text][start:end] for text, start, end in rows]

    def phrases(self, spans: Spans, words: Sequence[str]) -> pa.Array:
        """Each span's `words`, which are by form, joined by spaces. Empty words are left out."""
        kept = np.array([bool(word) for word in words], bool)[self.tokens.form]
        token, _ = spans.members()
        offsets = np.append(0, np.cumsum(spans.sum(kept))).astype(np.int32)
        chosen = pa.array(words, pa.string()).take(self.tokens.form[token[kept[token]]])
        return pc.binary_join(pa.ListArray.from_arrays(offsets, chosen), " ")

    def clauses_around(self, spans: Spans, reach: tuple[int, int] = (25, 25)) -> Spans:
        """Widen spans to their clauses, but by no more than `reach` tokens on each side."""
        first = self.clauses.first[self.tokens.clause[spans.first]]
        stop = self.clauses.stop[self.tokens.clause[spans.last]]
        return Spans(
            np.maximum(first, spans.first - reach[0]), np.minimum(stop, spans.stop + reach[1])
        )

    def trimmed(self, spans: Spans) -> Spans:
        """Leave out the conjunction that opens a clause and the comma that closes it."""
        long, link = spans.stop - spans.first > 2, self.is_word("link")
        return Spans(
            spans.first + (long & link[spans.first]), spans.stop - (long & link[spans.last])
        )
