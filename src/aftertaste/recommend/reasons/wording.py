"""Put a reason into words, in one language."""

import tomllib
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.graph.matrices import rarity
from aftertaste.graph.stored import Graph
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import data_folder
from aftertaste.lang.tokens import Floats
from aftertaste.recommend.records import Reason
from aftertaste.schema import CATEGORIES

GENERIC_WEIGHT = 1e-3


class Wording:
    def __init__(self, graph: Graph, code: str) -> None:
        self.graph = graph
        self._data = _read(code)

    def say(
        self,
        kind: str,
        template: str,
        feature: str | None = None,
        remark: int = -1,
        /,
        **facts: object,
    ) -> Reason:
        """A reason of some `kind`, quoting a `remark` if one is given."""
        text = self._data["reasons"][template].format(**facts)
        return Reason(kind, text, feature, *(self.graph.quote(remark) if remark >= 0 else ()))

    def of_edge(
        self, kind: str, template: str, edge: int, side: str = "praise", /, **facts: object
    ) -> Reason:
        """A reason from the counts of a BELONGTO edge, quoting its praise or its criticism."""
        edges, features = self.graph.belongs_to, self.graph.features
        feature = int(edges.target[edge])
        key, label = features["key"][feature].as_py(), features["label"][feature].as_py()
        if feature < len(CATEGORIES):
            label = self._data["categories"][key]
        counts = {name: int(edges[name][edge]) for name in ("opinions", "positive", "negative")}
        return self.say(
            kind, template, key, int(edges[side][edge]), feature=label, **counts, **facts
        )

    def name(self, item: int) -> str:
        return self.graph.item_names[item] or self.graph.item_ids[item]

    @cached_property
    def interest(self) -> Floats:
        """How much each feature tells a reader: rare ones most, generic ones next to nothing."""
        features, edges = self.graph.features, self.graph.belongs_to
        generic = pa.array([key for code in LANGUAGES for key in _read(code)["generic"].split()])
        weight = np.where(pc.is_in(features["key"], generic).to_numpy(), GENERIC_WEIGHT, 1)
        weight[: len(CATEGORIES)] *= GENERIC_WEIGHT**0.5
        return weight * rarity(edges.matrix(edges["mentions"]))


def _read(code: str) -> dict[str, Any]:
    return tomllib.loads((data_folder(code) / "reasons.toml").read_text(encoding="utf-8"))
