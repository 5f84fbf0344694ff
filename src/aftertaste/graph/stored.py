"""The finished graph, with the reviews that it quotes, to and from Arrow tables."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from aftertaste.graph.edges import Edges, whole
from aftertaste.graph.remarks import NEGATIVE, POSITIVE
from aftertaste.graph.snapshot import Snapshot
from aftertaste.lang.tokens import Ints


def graph_tables(snapshot: Snapshot, similar_features: Edges) -> dict[str, pa.Table]:
    evidence = snapshot.evidence
    ratings = snapshot.by_visit(snapshot.rating)
    edges = {
        "focuses_on": snapshot.focuses_on,
        "belongs_to": _with_quotes(snapshot),
        "similar_users": snapshot.similar_users,
        "similar_features": similar_features,
        "similar_items": snapshot.similar_items,
        "visits": Edges.where(ratings, rating=ratings.data),
    }
    reviews = evidence.reviews
    for name in ("user", "item", "rating", "clock"):
        reviews = reviews.append_column(name, pa.array(getattr(evidence, name)))
    return {
        "users": evidence.users,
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


class Graph:
    """A view of `graph_tables`. It copies nothing, so memory-mapped tables open at once."""

    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self.users, self.items = tables["users"], tables["items"]
        self.features, self.reviews = tables["features"], tables["reviews"]
        self.focuses_on = Edges.from_table(tables["focuses_on"])
        self.belongs_to = Edges.from_table(tables["belongs_to"])
        self.similar_users = Edges.from_table(tables["similar_users"])
        self.similar_features = Edges.from_table(tables["similar_features"])
        self.similar_items = Edges.from_table(tables["similar_items"])
        self.visits = Edges.from_table(tables["visits"])
        remarks = tables["remarks"]
        self.remarks: dict[str, NDArray[Any]] = {
            name: whole(remarks[name]).to_numpy() for name in remarks.column_names
        }

    @cached_property
    def user_numbers(self) -> dict[str, int]:
        return {user: number for number, user in enumerate(self.users["user"].to_pylist())}

    @cached_property
    def item_ids(self) -> list[str]:
        return self.items["item"].to_pylist()

    @cached_property
    def item_names(self) -> list[str | None]:
        return self.items["name"].to_pylist()

    @cached_property
    def review_item(self) -> Ints:
        return self.reviews["item"].to_numpy()

    def quote(self, remark: int) -> tuple[str, str]:
        """A remark's exact words, and the id of their review."""
        review, start, stop = (int(self.remarks[n][remark]) for n in ("review", "start", "stop"))
        text = self.reviews["text"][review].as_py()
        return text[start:stop], self.reviews["review_id"][review].as_py()
