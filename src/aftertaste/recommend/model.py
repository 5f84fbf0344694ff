"""Everything that scoring needs, as arrays, to and from Arrow tables."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from aftertaste.graph.edges import pack, unpack
from aftertaste.graph.matrices import Matrix
from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Flags, Floats
from aftertaste.recommend.network import Network
from aftertaste.recommend.signals import SIGNALS
from aftertaste.recommend.signals.path import Path
from aftertaste.recommend.signals.traits import traits


@dataclass(frozen=True)
class Model:
    paths: dict[str, Path]
    user_traits: Floats
    item_traits: Floats
    reviewed: Flags  # of each item
    strategy: str = "blend"  # what `hybrid` does here: "ranker", "blend" or a baseline's name
    network: Network | None = None

    @cached_property
    def usual_traits(self) -> Floats:
        return self.item_share @ self.item_traits

    @cached_property
    def item_share(self) -> Floats:
        """A product with this is the mean over the reviewed items."""
        return self.reviewed / np.float32(self.reviewed.sum())

    @cached_property
    def standing(self) -> Floats:
        """(2, items): log demand and the mean rating, above an average item's."""
        return np.ascontiguousarray((self.item_traits - self.usual_traits).T[:2])

    @classmethod
    def fit(cls, past: Moment, signals: Iterable[str]) -> "Model":
        paths = {name: tuple(map(_compact, SIGNALS[name](past))) for name in signals}
        return cls(paths, *traits(past), past.by_item() > 0)

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> "Model":
        groups: dict[str, Path] = defaultdict(tuple)
        for name in sorted(name for name in tables if name.startswith("model_")):
            groups[name.split("_")[1]] += (unpack(tables[name]),)
        user_traits, item_traits, reviewed = groups.pop("traits")
        network = Network(*groups.pop("network")) if "network" in groups else None
        strategy = tables["strategy"]["strategy"][0].as_py()
        return cls(dict(groups), user_traits, item_traits, reviewed > 0, strategy, network)


def signal_tables(present: Moment) -> Iterator[tuple[str, pa.Table]]:
    """What `Model.fit` gives for every signal, holding one at a time."""
    for name, signal in SIGNALS.items():
        yield from _packed(name, signal(present))
    yield from _packed("traits", (*traits(present), present.by_item() > 0))


def strategy_tables(strategy: str, network: Network | None) -> Iterator[tuple[str, pa.Table]]:
    yield "strategy", pa.table({"strategy": [strategy]})
    yield from _packed("network", vars(network).values() if network else ())


def _packed(name: str, matrices: Iterable[Matrix]) -> Iterator[tuple[str, pa.Table]]:
    return ((f"model_{name}_{step}", pack(matrix)) for step, matrix in enumerate(matrices))


def _compact(matrix: Matrix) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.ascontiguousarray(matrix, np.float32)
    return matrix.astype(np.float32, copy=False)
