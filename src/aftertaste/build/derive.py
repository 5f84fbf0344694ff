"""Derive the graph and the recommender's models from reviews and their analyses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import pyarrow as pa

from aftertaste.errors import choose
from aftertaste.graph.archive import archive_tables
from aftertaste.graph.evidence import gather
from aftertaste.graph.snapshot import Snapshot
from aftertaste.graph.stored import graph_tables
from aftertaste.graph.vectors import VECTORS
from aftertaste.recommend.training import train
from aftertaste.recommend.wishes.index import index_tables

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset


@dataclass(frozen=True)
class DeriveSettings:
    vectors: str = "cooccurrence"

    def __post_init__(self) -> None:
        choose("kind of vectors", self.vectors, VECTORS)


@dataclass(frozen=True)
class Derived:
    tables: dict[str, pa.Table]
    notes: list[str]


def derive(
    reviews: "Dataset",
    analyses: "Dataset",
    items: pa.Table,
    users: pa.Table,
    settings: DeriveSettings,
) -> Derived:
    """`analyses` has a row for each of `reviews`, in the same order."""
    evidence = gather(reviews, analyses, items, users)
    if not (evidence.item >= 0).any():
        return Derived(
            archive_tables(evidence),
            ["The reviews name no items, so there is nothing to recommend."],
        )
    present = Snapshot(evidence, vectors=VECTORS[settings.vectors])
    model, note = train(present)
    tables = archive_tables(evidence) | graph_tables(present) | index_tables(evidence)
    return Derived(tables | model.to_tables(), [note])
