"""Put a reason into words, in one language."""

from functools import cached_property, lru_cache

from aftertaste.graph.matrices import rarity
from aftertaste.graph.stored import Graph
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.records import Reason
from aftertaste.schema import CATEGORIES

REMEMBERED = 8192  # entries in each cache of reasons


class Wording:
    def __init__(self, graph: Graph, code: str) -> None:
        self.graph = graph
        self._data = settings_of(code, "reasons")
        self._say_edge = lru_cache(REMEMBERED)(self._word_edge)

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
        counts = self._data["counts"]
        phrasing = self._data["reasons"][template]
        # A count of one has wording of its own: "its one opinion", not "1 of 1 opinions".
        phrases = {
            name: forms["one" if facts[forms["of"]] == 1 else "many"].format(**facts)
            for name, forms in counts.items()
            if f"{{{name}}}" in phrasing
        }
        text = phrasing.format(**facts, **phrases)
        return Reason(kind, text, feature, *(self.graph.quote(remark) if remark >= 0 else ()))

    def best_edge(
        self, kind: str, template: str, among: Ints, merit: Floats, /, **facts: object
    ) -> Reason | None:
        """A reason from the BELONGTO edge of most merit. Only a caveat quotes criticism."""
        if not merit.any():
            return None
        return self._say_edge(kind, template, int(among[merit.argmax()]), **facts)

    def _word_edge(self, kind: str, template: str, edge: int, /, **facts: object) -> Reason:
        side = "criticism" if kind == "caveat" else "praise"
        edges, features = self.graph.belongs_to, self.graph.features
        feature = int(edges.target[edge])
        key, label = features["key"][feature].as_py(), features["label"][feature].as_py()
        if feature < len(CATEGORIES):
            label = self._data["categories"][key]
        counts = {name: int(edges[name][edge]) for name in ("opinions", "positive", "negative")}
        return self.say(
            kind, template, key, int(edges[side][edge]), feature=label, **counts, **facts
        )

    @cached_property
    def rarity(self) -> Floats:
        """Of each feature, among the items."""
        edges = self.graph.belongs_to
        return rarity(edges.matrix(edges["mentions"]))
