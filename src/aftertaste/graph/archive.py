"""The reviews and their remarks, as reasons and reports quote them. They need no items."""

from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from aftertaste.errors import AftertasteError, unknown
from aftertaste.graph.edges import Edges, whole
from aftertaste.graph.evidence import Evidence
from aftertaste.graph.matrices import tally
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Flags, Floats, Ints, Spans
from aftertaste.schema import CATEGORIES


def archive_tables(evidence: Evidence, remarks: pa.Table) -> dict[str, pa.Table]:
    reviews = evidence.reviews
    for name in ("user", "item", "rating", "clock"):
        reviews = reviews.append_column(name, pa.array(getattr(evidence, name)))
    numbers = np.arange(len(reviews) + 1, dtype=np.int32)
    by_item = tally(evidence.item, numbers[:-1], 1, (len(evidence.items), len(reviews)))
    firsts = whole(remarks["review"]).to_numpy().searchsorted(numbers).astype(np.int32)
    return {
        "item_reviews": Edges.where(by_item).to_table(),
        "first_remarks": pa.table({"first": firsts}),
        "items": evidence.items,
        "features": evidence.features,
        "reviews": reviews,
        "remarks": remarks.drop_columns(["key", "descriptor"]),
    }


def quorum(reviews: Any) -> Any:
    """How many of so many reviews must say a thing for it to be more than chance."""
    return 1 + np.sqrt(reviews) // 4


class Archive:
    """A view of `archive_tables`, and of the texts."""

    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self.items, self.features = tables["items"], tables["features"]
        self.reviews, self._texts, remarks = tables["reviews"], tables["texts"], tables["remarks"]
        self.remarks: dict[str, NDArray[Any]] = {
            name: whole(remarks[name]).to_numpy() for name in remarks.column_names
        }
        self._item_reviews = Edges.from_table(tables["item_reviews"])
        self._first_remarks = whole(tables["first_remarks"]["first"]).to_numpy()

    def reviews_of(self, item: int | None) -> Ints:
        """Ascending. Without an item, all."""
        return np.arange(len(self.reviews)) if item is None else self._item_reviews.targets_of(item)

    def remarks_of(self, reviews: Ints) -> Spans:
        return Spans(self._first_remarks[reviews], self._first_remarks[reviews + 1])

    @cached_property
    def specific(self) -> Flags:
        """Of each feature: it is no category, and not made of general words alone."""
        words = [
            word for code in LANGUAGES for word in settings_of(code, "reasons")["generic"].split()
        ]
        general = pc.match_substring_regex(self.features["key"], f"^(({'|'.join(words)})s? ?)+$")
        return ~general.to_numpy() & (np.arange(len(general)) >= len(CATEGORIES))

    def name(self, item: int) -> str:
        return self.item_names[item] or self.item_ids[item]

    @cached_property
    def feature_numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.features["key"].to_pylist())}

    @cached_property
    def item_ids(self) -> list[str]:
        return self.items["item"].to_pylist()

    @cached_property
    def _item_numbers(self) -> dict[str, int]:
        return {item: number for number, item in enumerate(self.item_ids)}

    @cached_property
    def item_names(self) -> list[str | None]:
        return self.items["name"].to_pylist()

    @cached_property
    def item_categories(self) -> list[list[str]]:
        return [
            sorted(set(filter(None, names or ()))) for names in self.items["categories"].to_pylist()
        ]

    @cached_property
    def review_item(self) -> Ints:
        return self.reviews["item"].to_numpy()

    @cached_property
    def review_rating(self) -> Floats:
        return self.reviews["rating"].to_numpy()

    @cached_property
    def review_counts(self) -> Floats:
        """Of each item."""
        return np.diff(self._item_reviews.offsets).astype(float)

    def find_item(self, given: str) -> int:
        """An item's number, from its id or from a name that only it has."""
        if given in self._item_numbers:
            return self._item_numbers[given]
        names = folded(pc.coalesce(self.items["name"], self.items["item"]))
        named = pc.indices_nonzero(pc.equal(names, folded(pa.scalar(given)))).to_pylist()
        if len(named) > 1:
            ids = ", ".join(self.item_ids[number] for number in named[:5])
            raise AftertasteError(f"{len(named)} items are named {given!r}. Give an id: {ids}.")
        if not named:
            raise unknown(
                "item", given, dict.fromkeys([*self.item_ids, *filter(None, self.item_names)])
            )
        return named[0]

    def quote(self, remark: int) -> tuple[str, str]:
        """A remark's exact words, and the id of their review."""
        review, start, stop = (int(self.remarks[n][remark]) for n in ("review", "start", "stop"))
        review_id, text = self.review(review)
        return text[start:stop], review_id

    def review(self, number: int) -> tuple[str, str]:
        """Its id and text. Arrow's own look-up would walk through all the batches."""
        batches, firsts = self._text_batches
        at = bisect_right(firsts, number) - 1
        review_id, text = (column[number - firsts[at]].as_py() for column in batches[at].columns)
        return review_id, text

    @cached_property
    def _text_batches(self) -> tuple[list[pa.RecordBatch], list[int]]:
        batches = self._texts.to_batches()
        return batches, [0, *accumulate(map(len, batches))]


def folded(names: pa.Array) -> pa.Array:
    """Names as they are compared with what a person types."""
    return pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(names, "NFKD")))
