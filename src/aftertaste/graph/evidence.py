"""Read reviews and analyses once, into numbered users, items and features."""

from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.graph.edges import whole
from aftertaste.graph.matrices import Sparse, tally, with_values
from aftertaste.graph.remarks import REMARKS, SPELLINGS, flatten
from aftertaste.graph.stances import read_stances
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.schema import CATEGORIES, ITEMS

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

MOST_FEATURES = 50_000
BATCH = 10_000
LIKED, DISLIKED = 3.5, 2.5  # a rating from LIKED up is a like; one below DISLIKED a dislike


@dataclass(frozen=True)
class Evidence:
    """A node's number is its row in `users`, `items` or `features`; -1 is unknown."""

    users: pa.Table
    items: pa.Table
    features: pa.Table  # key, label. The first rows are the CATEGORIES
    reviews: pa.Table  # date, stars, lang, status, score
    source: "Dataset"  # of the reviews' text, which is never held whole
    stances: Sparse  # reviews by features
    user: Ints  # of each review
    item: Ints
    rating: Floats  # the stars or, without them, the text's score; NaN with neither
    clock: Floats  # the share of all reviews written by then; a random order without dates
    dated: bool

    def texts(self) -> pa.RecordBatchReader:
        return _stream(self.source, "review_id", "text")

    def mentions(self, reviews: Ints) -> Sparse:
        """Some reviews by features: 1 where a review names one."""
        stances = self.stances[reviews]
        return with_values(stances, stances.data > 0)

    @cached_property
    def item_categories(self) -> Sparse:
        """Items by the categories of the item file."""
        lists = whole(self.items["categories"])
        names = lists.flatten().dictionary_encode()
        owner = pc.list_parent_indices(lists).to_numpy()
        shape = len(self.items), len(names.dictionary)
        return tally(owner, names.indices.fill_null(-1).to_numpy(), 1, shape)


def gather(
    reviews: "Dataset", analyses: "Dataset", items: pa.Table, users: pa.Table
) -> tuple[Evidence, pa.Table]:
    """The evidence, and the REMARKS with the number of each one's `feature`."""
    table = reviews.to_table(columns=["user", "item", "date", "stars"])
    readings = analyses.to_table(columns=["lang", "status", "score"])
    rating = pc.coalesce(table["stars"], readings["score"]).to_numpy().astype(np.float32)
    remarks, spellings = _read_remarks(reviews, analyses, rating)
    features, feature = _number_features(remarks["key"], spellings)
    remarks = remarks.append_column("feature", pa.array(feature))
    stances = read_stances(remarks, len(table), len(features))
    users, user = _number("user", table["user"], users, keep_unreviewed=False)
    items, item = _number("item", table["item"], items, keep_unreviewed=True)
    for missing in (field for field in ITEMS if field.name not in items.column_names):
        items = items.append_column(missing, pa.nulls(len(items), missing.type))
    facts = readings.append_column("date", table["date"]).append_column("stars", table["stars"])
    clock, dated = read_clock(table["date"]), is_dated(table["date"])
    evidence = Evidence(
        users, items, features, facts, reviews, stances, user, item, rating, clock, dated
    )
    return evidence, remarks


def is_dated(dates: pa.ChunkedArray) -> bool:
    return dates.null_count < len(dates) / 2 and pc.count_distinct(dates).as_py() > 1


def read_clock(dates: pa.ChunkedArray) -> Floats:
    """Tell time in reviews, not days: it suits any pace, and a stray date cannot stretch it."""
    if not is_dated(dates):
        return (np.random.default_rng(0).permutation(len(dates)) + 1) / max(len(dates), 1)
    days = dates.cast(pa.int32()).fill_null(np.iinfo(np.int32).min).to_numpy()
    return np.searchsorted(np.sort(days), days, side="right") / len(days)


def _stream(source: "Dataset", *columns: str) -> pa.RecordBatchReader:
    return source.scanner(
        list(columns), batch_size=BATCH, batch_readahead=0, fragment_readahead=0, use_threads=False
    ).to_reader()


def _read_remarks(
    reviews: "Dataset", analyses: "Dataset", rating: Floats
) -> tuple[pa.Table, pa.Table]:
    texts = (text for batch in _stream(reviews, "text") for text in batch["text"].to_pylist())
    parts, first = [(REMARKS.empty_table(), SPELLINGS.empty_table())], 0
    for batch in _stream(analyses, "opinions", "mentions"):
        own = list(islice(texts, len(batch)))
        parts.append(flatten(pa.table(batch), own, rating[first : first + len(batch)], first))
        first += len(batch)
    remarks, spellings = map(pa.concat_tables, zip(*parts, strict=True))
    del parts
    for at, name in enumerate(remarks.column_names):  # a column at a time halves the memory
        remarks = remarks.set_column(at, name, whole(remarks[name]))
    return remarks, spellings


def _number_features(keys: pa.ChunkedArray, spellings: pa.Table) -> tuple[pa.Table, Ints]:
    """The most discussed keys become nodes, after the categories."""
    encoded = whole(keys)
    key = encoded.indices.fill_null(-1).to_numpy()
    uses = np.bincount(key + 1, minlength=len(encoded.dictionary) + 1)[1:]
    by_key = pc.sort_indices(encoded.dictionary).to_numpy()  # so that batches cannot sway a tie
    kept = by_key[np.argsort(-uses[by_key], kind="stable")[:MOST_FEATURES]]
    number = np.full(len(uses) + 1, -1, np.int32)  # the spare last entry answers for a key of -1
    number[kept] = len(CATEGORIES) + np.arange(len(kept))

    names = encoded.dictionary.take(kept)
    usual = (
        spellings.filter(pc.is_in(spellings["key"], names))
        .group_by(["key", "spelling"])
        .aggregate([("uses", "sum")])
        .sort_by([("uses_sum", "descending"), ("spelling", "ascending")])
    )
    labels = pc.coalesce(usual["spelling"].take(pc.index_in(names, whole(usual["key"]))), names)
    categories = pa.table({"key": CATEGORIES, "label": CATEGORIES})
    return pa.concat_tables([categories, pa.table({"key": names, "label": labels})]), number[key]


def _number(
    column: str, ids: pa.ChunkedArray, attributes: pa.Table, keep_unreviewed: bool
) -> tuple[pa.Table, Ints]:
    """Sorted nodes with their attributes, and the node of each review."""
    listed = whole(attributes[column]) if len(attributes) else pa.array([], pa.string())
    found = pa.chunked_array([*ids.chunks, listed]) if keep_unreviewed else ids
    names = pc.unique(found).drop_null().sort()
    nodes = pa.table({column: names})
    rows = pc.index_in(names, listed)
    for name in (name for name in attributes.column_names if name != column):
        nodes = nodes.append_column(name, attributes[name].take(rows))
    return nodes, pc.index_in(ids, names).fill_null(-1).to_numpy()
