"""The public Korean sets, split by place."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import pyarrow.parquet as pq

# The categories that each of aispark's three ratings covers.
ASPECTS = {
    "taste": ("food", "drinks"),
    "quantity": ("portion",),
    "delivery": ("delivery", "service"),
}
_STARS_OF_POLARITY = {"negative": 1.7, "neutral": 3, "positive": 4.6}


@dataclass(frozen=True)
class Review:
    text: str
    stars: dict[str, float]  # for "all", and perhaps for some categories
    source: str = "stars"


def split_of(item: str) -> str:
    """A fifth of the places are the test split, and a tenth the dev split."""
    digest = int(hashlib.md5(item.encode(), usedforsecurity=False).hexdigest(), 16)
    return "test" if digest % 5 == 0 else "dev" if digest % 10 == 1 else "train"


def _rows(path: Path, split: str | None) -> list[dict[str, str]]:
    rows = pq.read_table(path).to_pylist()
    return [row for row in rows if row["text"] and split in (None, split_of(row["item"] or ""))]


def starred(folder: Path, split: str | None = None) -> list[Review]:
    """A set's reviews: those of one split, or all."""
    rows = _rows(folder / "reviews.parquet", split)
    return [Review(row["text"], {"all": float(row["stars"])}) for row in rows if row["stars"]]


def aspect_rated(data: Path, split: str) -> list[Review]:
    """aispark's reviews, with stars for taste, quantity and delivery."""
    reviews = []
    for row in _rows(data / "yogiyo-aispark" / "aspect-stars.parquet", split):
        stars = {name: float(row[aspect]) for aspect, names in ASPECTS.items() for name in names}
        reviews.append(Review(row["text"], {"all": fmean(float(row[a]) for a in ASPECTS), **stars}))
    return reviews


def translated(data: Path, split: str) -> list[Review]:
    """M-ABSA's restaurant and food sentences whose opinions all agree."""
    reviews = []
    for path in sorted((data / "m-absa").glob(f"*/{split}.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            text, labels = line.split("####")
            polarities = set(re.findall("negative|neutral|positive", labels))
            if len(polarities) == 1 and (stars := _STARS_OF_POLARITY.get(polarities.pop())):
                reviews.append(Review(text, {"all": stars}, "translated"))
    return reviews


def training_reviews(data: Path) -> list[Review]:
    return [
        *starred(data / "yogiyo-suwon-2019", "train"),
        *aspect_rated(data, "train"),
        *starred(data / "yogiyo-chicken-2022"),
        *translated(data, "train"),
    ]
