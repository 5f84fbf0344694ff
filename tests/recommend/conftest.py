"""Made-up reviews with made-up analyses, so that these tests do not depend on any model."""

import random
from datetime import date, timedelta

import pyarrow as pa
import pytest
from pyarrow.dataset import dataset

from aftertaste import schema
from aftertaste.build.derive import Derivable, DeriveSettings
from aftertaste.recommend.recommender import Recommender

CATEGORY = {"": "ambience", "room": "ambience", "wait": "service", "staff": "service"}
POLARITY = {"+": ("positive", 5), "-": ("negative", 1), "=": ("neutral", 3)}
NO_USERS = pa.table({"user": pa.array([], pa.string())})


def written(number, user, item, stars, remarks="", day=None, lang="en"):
    """A review and its analysis from remarks such as "+ramen:rich, -:noisy, swimming"."""
    text, opinions, mentions = "", [], []
    for remark in filter(None, remarks.split(", ")):
        start = len(text)
        if remark[0] not in POLARITY:
            text += f"We came for {remark}. "
            mentions.append({"feature": remark, "quote_span": [start, len(text) - 1]})
            continue
        (polarity, score), (feature, descriptor) = POLARITY[remark[0]], remark[1:].split(":")
        text += f"{feature or 'It'} was {descriptor}. "
        opinions.append(
            {
                "feature": feature or None,
                "category": CATEGORY.get(feature, "food"),
                "feature_span": [start, start + len(feature)] if feature else None,
                "opinion_span": [len(text) - len(descriptor) - 2, len(text) - 2],
                "score": score,
                "intensity": score,
                "polarity": polarity,
                "quote": text[start:-1],
                "descriptor": descriptor,
            }
        )
    when = None if day is None else date(2024, 1, 1) + timedelta(day)
    review = dict(review_id=f"r{number}", user=user, item=item, stars=stars, text=text, date=when)  # noqa: C408
    return review, {"id": f"r{number}", "lang": lang, "opinions": opinions, "mentions": mentions}


class Town:
    """Rows are (user, item, stars, remarks, day, lang); the last three are optional."""

    def __init__(self, rows, items=(), users=NO_USERS, vectors="cooccurrence"):
        pairs = [written(number, *row) for number, row in enumerate(rows)]
        self.by_id = {review["review_id"]: review for review, _ in pairs}
        self.reviews = dataset(pa.Table.from_pylist([p[0] for p in pairs], schema.REVIEWS))
        self.analyses = dataset(pa.Table.from_pylist([p[1] for p in pairs], schema.ANALYSES))
        self.items = pa.Table.from_pylist(list(items), schema.ITEMS)
        self.tables = Derivable(
            self.reviews, self.analyses, self.items, users, DeriveSettings(vectors)
        ).tables()

    @property
    def recommender(self):
        return Recommender(self.tables)

    def ask(self, user=None, want=None, like=None, k=10, method="hybrid", **filters):
        recommender = self.recommender
        (answer,) = recommender.answer(recommender.request(want, like, k, method, filters), [user])
        return answer

    def order(self, *arguments, **options):
        return [entry.item for entry in self.ask(*arguments, **options).items]


CUISINES = {
    "Japanese": ["ramen", "noodles", "gyoza"],
    "Mexican": ["taco", "salsa", "burrito"],
    "Italian": ["pizza", "pasta", "gelato"],
    "Indian": ["curry", "naan", "dosa"],
}


def simulated(users, places, visits, seed=0):
    """Rows and items of a town in which each user mostly keeps to one cuisine, and likes it."""
    draw, kinds = random.Random(seed), list(CUISINES)
    items = [
        {
            "item": f"p{n}",
            "name": f"Place {n}",
            "categories": [kinds[n % 4]],
            "city": "Northby" if n % 3 else "Southby",
            "lat": 50 + n / 200,
            "lon": 8.0,
            "is_open": n != 8,
        }
        for n in range(places)
    ]
    rows = []
    for user in range(users):
        own = draw.sample(range(user % 4, places, 4), visits)
        other = draw.choice([n for n in range(places) if n % 4 != user % 4])
        for place in own:
            dishes = draw.sample(CUISINES[kinds[place % 4]], 2)
            remarks = f"+{dishes[0]}:tasty, {dishes[1]}, +staff:friendly"
            rows.append(
                (f"u{user}", f"p{place}", draw.choice([4, 5]), remarks, draw.randrange(700))
            )
        rows.append((f"u{user}", f"p{other}", 1, "-wait:long", draw.randrange(700)))
    return rows, items


@pytest.fixture(scope="session")
def make_town():
    return Town


@pytest.fixture(scope="session")
def simulate():
    return simulated


@pytest.fixture(scope="session")
def village():
    """Too small for a ranker."""
    return Town(*simulated(users=60, places=32, visits=3))


@pytest.fixture(scope="session")
def city():
    return Town(*simulated(users=700, places=120, visits=6))
