"""What a request for recommendations gives back."""

from dataclasses import dataclass, field
from typing import Literal

Basis = Literal["history", "wish", "similar", "popular"]


@dataclass(frozen=True)
class Reason:
    """`quote` is an exact part of the review `review_id`, which is of the recommended item."""

    kind: str
    text: str
    feature: str | None = None
    quote: str | None = None
    review_id: str | None = None


@dataclass(frozen=True)
class Recommendation:
    item: str
    name: str | None
    score: float  # comparable only within one list
    reasons: list[Reason]


@dataclass(frozen=True)
class Understood:
    """How a wish was read."""

    wanted: list[str]
    avoided: list[str]
    unknown: list[str]  # words that no review uses


@dataclass(frozen=True)
class Recommendations:
    user: str | None
    basis: Basis
    items: list[Recommendation]
    wish: Understood | None = None
    notes: list[str] = field(default_factory=list)
