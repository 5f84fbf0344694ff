"""Labelled text, by character offset, and the token-level targets made from it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from aftertaste.analysis.pairing import candidates
from aftertaste.lang.tokens import Floats, Ints, Spans, Tokens
from aftertaste.schema import CATEGORIES, POLARITIES

Span = tuple[int, int]
Tokenizer = Callable[[Sequence[str]], Tokens]
UNPAIRED = len(POLARITIES)  # the pair head's fourth class
SCORE_RANGES = {"negative": (1.0, 2.1), "neutral": (2.85, 3.15), "positive": (3.9, 5.0)}


@dataclass
class Example:
    """A text and whatever is known of it. `None` means not annotated, `[]` that there is none."""

    text: str
    source: str
    features: list[Span] | None = None
    opinions: list[Span] | None = None
    triplets: list[tuple[Span | None, Span | None, str]] = field(default_factory=list)
    categories: list[tuple[Span, str]] = field(default_factory=list)
    scores: list[tuple[Span, float, float]] = field(default_factory=list)  # lowest, highest
    tags: list[tuple[Span, int]] = field(default_factory=list)
    entities: list[tuple[Span, int]] = field(default_factory=list)


@dataclass
class Targets:
    """What the network should say of one text. Zero rows and -1 labels teach nothing."""

    text: str
    source: str
    forms: list[str]
    offsets: Ints  # (tokens, 2)
    sentence: Ints  # (tokens,)
    spans: Floats  # (tokens, 2, 3): outside, begin, inside; for features and for opinions
    labels: Ints  # (tokens, 3): category, part of speech, entity
    pairs: Ints  # (pairs, 8): the candidates' ends and layout
    polarities: Floats  # (pairs, 4)
    scored: Ints  # (spans, 2): first token and stop
    score_ranges: Floats  # (spans, 2)

    def __len__(self) -> int:
        return len(self.sentence)


def each_tokenized(texts: Sequence[str], tokenize: Tokenizer) -> Iterator[Tokens]:
    """Tokenise in one batch, then give each text's tokens on their own."""
    batch = tokenize(texts)
    bounds = np.searchsorted(batch.text, np.arange(len(texts) + 1))
    columns = (batch.form, batch.start, batch.end, batch.text, batch.sentence, batch.clause)
    for first, stop in pairwise(bounds):
        form, start, end, text, sentence, clause = (column[first:stop] for column in columns)
        yield Tokens(batch.forms, form, start, end, text * 0, sentence, clause, batch.tags)


def encode(examples: Sequence[Example], tokenize: Tokenizer) -> list[Targets]:
    tokenized = each_tokenized([example.text for example in examples], tokenize)
    return [targets_of(e, tokens) for e, tokens in zip(examples, tokenized, strict=True) if tokens]


def as_spans(runs: Sequence[Span]) -> Spans:
    return Spans(*np.array(runs, np.int64).reshape(-1, 2).T)


def targets_of(example: Example, tokens: Tokens) -> Targets:
    def run(span: Span) -> Span:
        first = min(int(np.searchsorted(tokens.end, span[0], "right")), len(tokens) - 1)
        return first, max(int(np.searchsorted(tokens.start, span[1])), first + 1)

    features = sorted({run(span) for span in example.features or []})
    opinions = sorted({run(span) for span in example.opinions or []})
    spans = np.zeros((len(tokens), 2, 3), np.float16)
    for kind, (given, runs) in enumerate(
        [(example.features, features), (example.opinions, opinions)]
    ):
        if given is not None:
            spans[:, kind] = span_tags(runs, len(tokens))

    labels = np.full((len(tokens), 3), -1, np.int8)
    categories = [(span, CATEGORIES.index(name)) for span, name in example.categories]
    for column, labelled in enumerate([categories, example.tags, example.entities]):
        for span, label in labelled:
            labels[slice(*run(span)), column] = label

    answers: dict[tuple[Span | None, Span | None], set[int]] = {}
    for feature_span, opinion_span, polarity in example.triplets:
        feature, opinion = feature_span and run(feature_span), opinion_span and run(opinion_span)
        for key in {(feature, opinion), (feature, None), (None, opinion)}:
            answers.setdefault(key, set()).add(POLARITIES.index(polarity))
    found = candidates(tokens, as_spans(features), as_spans(opinions))
    polarities = np.zeros((len(found.feature), UNPAIRED + 1), np.float16)
    for row, (f, o) in enumerate(zip(found.feature, found.opinion, strict=True)):
        key = (features[f] if f >= 0 else None, opinions[o] if o >= 0 else None)
        classes = list(answers.get(key, [UNPAIRED]))
        polarities[row, classes] = 1 / len(classes)

    return Targets(
        text=example.text,
        source=example.source,
        forms=[tokens.forms[form] for form in tokens.form.tolist()],
        offsets=np.stack([tokens.start, tokens.end], 1).astype(np.int32),
        sentence=(tokens.sentence - tokens.sentence[0]).astype(np.int16),
        spans=spans,
        labels=labels,
        pairs=np.hstack([found.ends, found.layout]).astype(np.int16),
        polarities=polarities,
        scored=np.array([run(span) for span, _, _ in example.scores], np.int16).reshape(-1, 2),
        score_ranges=np.array([row[1:] for row in example.scores], np.float32).reshape(-1, 2),
    )


def span_tags(runs: Sequence[Span], length: int) -> Floats:
    """One-hot outside, begin and inside tags."""
    tags = np.zeros(length, np.int64)
    for first, stop in runs:
        tags[first:stop] = 2
        tags[first] = 1
    return np.eye(3)[tags]


def polarity_of(score: float) -> str:
    return POLARITIES[(score >= 2.5) + (score >= 3.5)]
