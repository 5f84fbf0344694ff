"""The finished graph, with the reviews that it quotes, to and from Arrow tables."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from aftertaste.errors import AftertasteError, unknown
from aftertaste.graph.edges import Edges, pack, unpack, whole
from aftertaste.graph.evidence import Evidence
from aftertaste.graph.geography import on_globe
from aftertaste.graph.matrices import Sparse, scaled, strongest_products, tally
from aftertaste.graph.remarks import NEGATIVE, POSITIVE
from aftertaste.graph.snapshot import Snapshot
from aftertaste.lang import LANGUAGES
from aftertaste.lang.tokens import Flags, Floats, Ints

PRAISED_SHARE = 0.6


def graph_tables(snapshot: Snapshot) -> dict[str, pa.Table]:
    evidence = snapshot.evidence
    ratings = snapshot.by_visit(snapshot.rating)
    edges = {
        "focuses_on": snapshot.focuses_on,
        "belongs_to": _with_quotes(snapshot),
        "similar_users": snapshot.similar_users,
        "similar_features": snapshot.similar_features,
        "similar_items": snapshot.similar_items,
        "visits": Edges.where(ratings, rating=ratings.data),
        "liked_together": _liked_together(snapshot),
    }
    reviews = evidence.reviews
    for name in ("user", "item", "rating", "clock"):
        reviews = reviews.append_column(name, pa.array(getattr(evidence, name)))
    return {
        "users": evidence.users,
        "user_languages": _user_languages(evidence),
        "item_vectors": pack(snapshot.item_vectors),
        "items": evidence.items,
        "features": evidence.features,
        "reviews": reviews,
        "remarks": evidence.remarks.drop_columns(["key", "descriptor"]),
        **{name: relation.to_table() for name, relation in edges.items()},
    }


def _with_quotes(snapshot: Snapshot) -> Edges:
    """BELONGTO, each edge pointing at its most quotable remark of praise and of criticism."""
    edges, remarks = snapshot.belongs_to, snapshot.evidence.remarks
    review, tone, merit = (remarks[name].to_numpy() for name in ("review", "tone", "merit"))
    item = snapshot.evidence.item[review].astype(np.int64)
    cells = edges.source.astype(np.int64) * edges.targets + edges.target
    quotes = {}
    for name, wanted in (("praise", POSITIVE), ("criticism", NEGATIVE)):
        rows = np.flatnonzero((tone == wanted) & (item >= 0))
        rows = rows[np.lexsort((snapshot.evidence.clock[review[rows]], merit[rows]))]
        best_rank = np.full(len(cells), -1)
        for column in ("feature", "category"):
            node = remarks[column].to_numpy()[rows]
            rank = np.flatnonzero(node >= 0)
            edge = np.searchsorted(cells, item[rows[rank]] * edges.targets + node[rank])
            np.maximum.at(best_rank, edge, rank)
        quotes[name] = np.append(rows, -1)[best_rank].astype(np.int32)
    return Edges(edges.offsets, edges.target, edges.weights | quotes, edges.targets)


def _user_languages(evidence: Evidence) -> pa.Table:
    """The language that each user writes in most and, in a last row, that everyone does."""
    codes = pa.array(list(LANGUAGES))
    language = pc.index_in(evidence.reviews["lang"], codes).fill_null(-1).to_numpy()
    uses = tally(evidence.user, language, 1, (len(evidence.users), len(codes))).toarray()
    everyone = np.bincount(language + 1, minlength=len(codes) + 1)[1:]
    uses = np.vstack([uses, everyone]) + everyone / (everyone.sum() + 1)
    return pa.table({"lang": codes.take(uses.argmax(axis=1))})


def _liked_together(snapshot: Snapshot) -> Edges:
    """From each item to the items that its admirers also like, and how many do."""
    likes = snapshot.histories(snapshot.liked)
    damping = np.sqrt(likes.sum(axis=0) + 1)
    shared = strongest_products(likes.T.tocsr(), scaled(likes, columns=1 / damping), 150)
    users = np.rint(shared.data * damping[shared.indices]).astype(np.int32)
    return Edges.where(shared, strength=shared.data, users=users)


class Graph:
    """A view of `graph_tables`. It copies nothing, so memory-mapped tables open at once."""

    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        if "belongs_to" not in tables:
            raise AftertasteError(
                "These reviews name no items, so there is no graph. Build with an item column."
            )
        self.users, self.items = tables["users"], tables["items"]
        self.features, self.reviews = tables["features"], tables["reviews"]
        self.user_languages = tables["user_languages"]["lang"]
        self.item_vectors = unpack(tables["item_vectors"])
        self.focuses_on = Edges.from_table(tables["focuses_on"])
        self.belongs_to = Edges.from_table(tables["belongs_to"])
        self.similar_users = Edges.from_table(tables["similar_users"])
        self.similar_features = Edges.from_table(tables["similar_features"])
        self.similar_items = Edges.from_table(tables["similar_items"])
        self.visits = Edges.from_table(tables["visits"])
        self.liked_together = Edges.from_table(tables["liked_together"])
        remarks = tables["remarks"]
        self.remarks: dict[str, NDArray[Any]] = {
            name: whole(remarks[name]).to_numpy() for name in remarks.column_names
        }

    @cached_property
    def user_numbers(self) -> dict[str, int]:
        return {user: number for number, user in enumerate(self.users["user"].to_pylist())}

    @cached_property
    def feature_numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(self.features["key"].to_pylist())}

    @cached_property
    def item_ids(self) -> list[str]:
        return self.items["item"].to_pylist()

    @cached_property
    def item_names(self) -> list[str | None]:
        return self.items["name"].to_pylist()

    @cached_property
    def item_categories(self) -> list[list[str]]:
        return [
            sorted(set(filter(None, names or ()))) for names in self.items["categories"].to_pylist()
        ]

    @cached_property
    def category_sizes(self) -> Counter[str]:
        return Counter(name for names in self.item_categories for name in names)

    @cached_property
    def review_item(self) -> Ints:
        return self.reviews["item"].to_numpy()

    @cached_property
    def review_counts(self) -> Floats:
        """Of each item."""
        return np.bincount(self.review_item + 1, minlength=len(self.items) + 1)[1:].astype(float)

    @cached_property
    def quorum(self) -> Floats:
        """How many of an item's reviews must say a thing for it to be more than chance."""
        return 1 + np.sqrt(self.review_counts) // 4

    @cached_property
    def points(self) -> Floats:
        return on_globe(self.items)

    @cached_property
    def praise(self) -> Sparse:
        """Features by items: where a feature is praised, by how many reviews."""
        edges = self.belongs_to
        praised = np.flatnonzero(self.is_praised(slice(None)))
        shape = len(self.features), len(self.items)
        return tally(
            edges.target[praised], edges.source[praised], edges["positive"][praised], shape
        )

    def is_praised(self, edges: Ints | slice) -> Flags:
        """Whether a clear majority of the opinions on each BELONGTO edge are positive."""
        return (
            self.belongs_to["positive"][edges] > PRAISED_SHARE * self.belongs_to["opinions"][edges]
        )

    def find_item(self, given: str) -> int:
        """An item's number, from its id or from a name that only it has."""
        if (number := pc.index(self.items["item"], given).as_py()) >= 0:
            return number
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
        text = self.reviews["text"][review].as_py()
        return text[start:stop], self.reviews["review_id"][review].as_py()


def folded(names: pa.Array) -> pa.Array:
    """Names as they are compared with what a person types."""
    return pc.utf8_lower(pc.utf8_trim_whitespace(pc.utf8_normalize(names, "NFKD")))
