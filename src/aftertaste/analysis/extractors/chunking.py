"""Keyword chunks by a grammar over parts of speech (Ahmad et al. 2022)."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from aftertaste.analysis.extractors.phrases import phrase_findings, preprocessed
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.lang.datafiles import data_folder
from aftertaste.lang.tokens import Ints, Spans, changes

_FIRST_SYMBOL = 0x100  # above every character that means something in a regular expression


def chunking(reading: Reading, grammar: str) -> Findings:
    (tags, tag), (entities, entity) = reading.tags, reading.entities
    kinds, kind = np.unique(tag * len(entities) + entity, return_inverse=True)
    labels = [(tags[both // len(entities)], entities[both % len(entities)]) for both in kinds]
    chunks = find_chunks(
        grammar_patterns(reading.language.code, grammar), labels, kind, reading.tokens.sentence
    )
    if reading.settings.preprocess:
        keys = reading.phrases(chunks, preprocessed(reading, ())).to_pylist()
    else:
        keys = [
            " ".join(text.lower().replace("’", "'").split()) for text in reading.strings(chunks)
        ]
    return phrase_findings(reading, chunks, keys)


@cache
def grammar_patterns(code: str, grammar: str) -> list[str]:
    lines = (data_folder(code) / f"{grammar}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def find_chunks(
    patterns: Sequence[str], labels: Sequence[Sequence[str]], kind: Ints, sentence: Ints
) -> Spans:
    """Apply NLTK-style tag patterns in order, each to the tokens that are in no chunk yet.

    A token is of one `kind`, and a `<tag>` matches it if it matches any of that kind's `labels`.
    The whole batch is written as one string, a character a token, and searched once a pattern.
    """

    def character_class(tag: re.Match[str]) -> str:
        matching = [
            n for n, names in enumerate(labels) if any(re.fullmatch(tag[1], name) for name in names)
        ]
        return f"[\xff{''.join(chr(_FIRST_SYMBOL + n) for n in matching)}]"

    place = np.arange(len(kind)) + np.cumsum(changes(sentence))  # leaves a gap between sentences
    symbols = np.zeros(place.max(initial=0) + 1, "<u2")
    symbols[place] = kind + _FIRST_SYMBOL
    found = []
    for pattern in patterns:
        matches = re.finditer(
            re.sub("<([^>]*)>", character_class, pattern), symbols.tobytes().decode("utf-16-le")
        )
        spans = Spans(*np.array([match.span() for match in matches], np.int64).reshape(-1, 2).T)
        symbols[spans.members()[0]] = 0
        found.append(spans[spans.present])
    chunks = Spans.joined(*found)
    chunks = chunks[np.argsort(chunks.first)]
    return Spans(np.searchsorted(place, chunks.first), np.searchsorted(place, chunks.stop))
