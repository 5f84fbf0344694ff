"""A report on a place. A mean of fewer than `FEWEST` reviews is None. No field names a reviewer."""

import datetime
from dataclasses import dataclass

FEWEST = 3


@dataclass(frozen=True)
class Quote:
    """`text` carries the opinion; `before` and `after` are the rest of its sentence."""

    before: str
    text: str
    after: str
    intensity: int
    stars: float | None
    date: datetime.date | None


@dataclass(frozen=True)
class Aspect:
    """A category or a feature. The counts are of reviews, each on the side that it leans to."""

    key: str  # a feature's key, or "category:food"
    label: str
    mentions: int
    positive: int
    negative: int
    intensity: float | None
    praise: list[Quote]
    criticism: list[Quote]
    elsewhere: float | None = None  # a category's intensity at the similar places


@dataclass(frozen=True)
class Summary:
    """Of a place, or of a period."""

    name: str | None
    reviews: int
    stars: float | None
    score: float | None  # the mean intensity of the texts
    item: str | None = None


@dataclass(frozen=True)
class Report:
    item: str | None  # None for a report on all the reviews
    name: str | None
    lang: str
    reviews: int
    stars: float | None
    score: float | None
    categories: list[Aspect]
    praised: list[Aspect]
    criticised: list[Aspect]
    liked: int  # reviews of four or five stars
    liked_with_complaints: int
    hidden: list[Aspect]  # counted among those alone
    trend: list[Summary]
    similar: list[Summary]
