"""The finished graph, to and from Arrow tables."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import AftertasteError
from aftertaste.graph.archive import Archive, quorum
from aftertaste.graph.edges import Edges, pack, unpack
from aftertaste.graph.evidence import Evidence
from aftertaste.graph.geography import on_globe
from aftertaste.graph.matrices import Sparse, scaled, strongest_products, tally
from aftertaste.graph.moment import Moment
from aftertaste.graph.remarks import NEGATIVE, POSITIVE
from aftertaste.lang import LANGUAGES
from aftertaste.lang.tokens import Flags, Floats, Ints

PRAISED_SHARE = 0.6


def graph_tables(moment: Moment) -> Iterator[tuple[str, pa.Table]]:
    """All but BELONGTO, which needs the remarks."""
    yield "users", moment.evidence.users
    yield "user_languages", _user_languages(moment.evidence)
    yield "item_vectors", pack(moment.item_vectors)
    for name in ("focuses_on", "similar_users", "similar_features", "similar_items"):
        yield name, getattr(moment, name).to_table()
    ratings = moment.by_visit(moment.rating)
    yield "visits", Edges.where(ratings, rating=ratings.data).to_table()
    yield "liked_together", _liked_together(moment).to_table()


def quoted_belongs_to(moment: Moment, remarks: pa.Table) -> Edges:
    """BELONGTO, each edge pointing at its most quotable remark of praise and of criticism."""
    edges, evidence = moment.belongs_to, moment.evidence
    review, tone, merit = (remarks[name].to_numpy() for name in ("review", "tone", "merit"))
    cells = edges.source.astype(np.int64) * edges.targets + edges.target
    quotes = {}
    for name, wanted in (("praise", POSITIVE), ("criticism", NEGATIVE)):
        rows = np.flatnonzero((tone == wanted) & (evidence.item >= 0)[review]).astype(np.int32)
        # By item first, so that the search below moves through `cells` in order.
        lately = merit[rows] + evidence.clock[review[rows]] / 2
        rows = rows[np.argsort(evidence.item[review[rows]] * 256.0 + lately, kind="stable")]
        item = evidence.item[review[rows]].astype(np.int64)
        best_rank = np.full(len(cells), -1, np.int32)
        for column in ("feature", "category"):
            node = remarks[column].to_numpy()[rows]
            rank = np.flatnonzero(node >= 0).astype(np.int32)
            edge = np.searchsorted(cells, item[rank] * edges.targets + node[rank])
            np.maximum.at(best_rank, edge, rank)
        quotes[name] = np.append(rows, np.int32(-1))[best_rank]
    return Edges(edges.offsets, edges.target, edges.weights | quotes, edges.targets)


def _user_languages(evidence: Evidence) -> pa.Table:
    """The language that each user writes in most and, in a last row, that everyone does."""
    codes = pa.array(list(LANGUAGES))
    language = pc.index_in(evidence.reviews["lang"], codes).fill_null(-1).to_numpy()
    uses = tally(evidence.user, language, 1, (len(evidence.users), len(codes))).toarray()
    everyone = np.bincount(language + 1, minlength=len(codes) + 1)[1:]
    uses = np.vstack([uses, everyone]) + everyone / (everyone.sum() + 1)
    return pa.table({"lang": codes.take(uses.argmax(axis=1))})


def _liked_together(moment: Moment) -> Edges:
    """From each item to the items that its admirers also like, and how many do."""
    likes = moment.histories(moment.liked)
    damping = np.sqrt(likes.sum(axis=0) + 1)
    shared = strongest_products(likes.T.tocsr(), scaled(likes, columns=1 / damping), 150)
    users = np.rint(shared.data * damping[shared.indices]).astype(np.int32)
    return Edges.where(shared, strength=shared.data, users=users)


class Graph(Archive):
    """A view of `graph_tables` too. It copies nothing, so memory-mapped tables open at once."""

    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        if "belongs_to" not in tables:
            raise AftertasteError(
                "These reviews name no items, so there is no graph. Build with an item column."
            )
        super().__init__(tables)
        self.users = tables["users"]
        self.user_languages = tables["user_languages"]["lang"]
        self.item_vectors = unpack(tables["item_vectors"])
        self.focuses_on = Edges.from_table(tables["focuses_on"])
        self.belongs_to = Edges.from_table(tables["belongs_to"])
        self.similar_users = Edges.from_table(tables["similar_users"])
        self.similar_features = Edges.from_table(tables["similar_features"])
        self.similar_items = Edges.from_table(tables["similar_items"])
        self.visits = Edges.from_table(tables["visits"])
        self.liked_together = Edges.from_table(tables["liked_together"])

    @cached_property
    def user_numbers(self) -> dict[str, int]:
        return {user: number for number, user in enumerate(self.users["user"].to_pylist())}

    @cached_property
    def category_sizes(self) -> Counter[str]:
        return Counter(name for names in self.item_categories for name in names)

    @cached_property
    def quorum(self) -> Floats:
        """Of each item."""
        return quorum(self.review_counts)

    @cached_property
    def is_open(self) -> Flags:
        return self.items["is_open"].fill_null(True).to_numpy()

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
