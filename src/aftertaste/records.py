"""Analyses and drafts. Spans are half-open code-point offsets into a review's text."""

from dataclasses import dataclass
from typing import Any, Self

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Segment:
    span: Span
    score: float
    intensity: int


@dataclass(frozen=True, slots=True)
class Opinion:
    feature: str | None  # a normalised key; None where the feature is implied
    category: str
    feature_span: Span | None
    opinion_span: Span | None  # None where no words carry the opinion
    score: float
    intensity: int
    polarity: str
    quote: str
    descriptor: str | None  # the opinion's words as a key: "spicy", "not spicy"


@dataclass(frozen=True, slots=True)
class Analysis:
    id: str | None
    lang: str | None
    status: str
    problem: str | None  # why the status is not "ok"
    score: float | None
    intensity: int | None
    segments: list[Segment]
    opinions: list[Opinion]

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Self:
        """From a row of the analyzer's table."""
        segments = [Segment(**_with_spans(fields)) for fields in row["segments"]]
        opinions = [Opinion(**_with_spans(fields)) for fields in row["opinions"]]
        fields: dict[str, Any] = row | {"segments": segments, "opinions": opinions}
        return cls(**fields)


def _with_spans(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if type(value) is list else value for name, value in fields.items()}


@dataclass(frozen=True, slots=True)
class Draft:
    text: str
    score: float  # how the analyzer reads it, from 1 to 5


@dataclass(frozen=True, slots=True)
class Drafts:
    keywords: list[str]
    intensity: int
    lang: str
    generated: bool  # always true: no customer wrote these
    drafts: list[Draft]
    notes: list[str]
