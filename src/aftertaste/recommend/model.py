"""Everything that scoring needs, as arrays, to and from Arrow tables."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from aftertaste.graph.edges import pack, unpack
from aftertaste.graph.matrices import Matrix
from aftertaste.graph.snapshot import Snapshot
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

    @classmethod
    def fit(cls, past: Snapshot, signals: Iterable[str]) -> "Model":
        paths = {name: tuple(map(_compact, SIGNALS[name](past))) for name in signals}
        return cls(paths, *traits(past), past.by_item() > 0)

    def to_tables(self) -> dict[str, pa.Table]:
        groups: dict[str, Iterable[Matrix]] = {
            **self.paths,
            "traits": (self.user_traits, self.item_traits, self.reviewed.astype(np.float32)),
            "network": vars(self.network).values() if self.network else (),
        }
        tables = {
            f"model_{name}_{step}": pack(matrix)
            for name, matrices in groups.items()
            for step, matrix in enumerate(matrices)
        }
        return tables | {"strategy": pa.table({"strategy": [self.strategy]})}

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> "Model":
        groups: dict[str, Path] = defaultdict(tuple)
        for name in sorted(name for name in tables if name.startswith("model_")):
            groups[name.split("_")[1]] += (unpack(tables[name]),)
        user_traits, item_traits, reviewed = groups.pop("traits")
        network = Network(*groups.pop("network")) if "network" in groups else None
        strategy = tables["strategy"]["strategy"][0].as_py()
        return cls(dict(groups), user_traits, item_traits, reviewed > 0, strategy, network)


def _compact(matrix: Matrix) -> Matrix:
    if isinstance(matrix, np.ndarray):
        return np.ascontiguousarray(matrix, np.float32)
    return matrix.astype(np.float32)
