"""Cut a workspace in two: the reviews to build from, and the tenth that is held out."""

from dataclasses import dataclass
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.dataset import Dataset

from aftertaste.graph.evidence import read_clock
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Floats, Ints

CUT = 0.9


@dataclass(frozen=True)
class HeldOut:
    """Later reviews, with their users and items numbered as in a graph; -1 if not in it."""

    user: Ints
    item: Ints
    rating: Floats
    review_id: pa.ChunkedArray


@dataclass(frozen=True)
class Split:
    """The cut is the date at the 90% position or, without dates, a seeded random tenth."""

    reviews: Dataset
    analyses: Dataset

    @cached_property
    def _later(self) -> pa.Table:
        table = self.reviews.to_table(columns=["review_id", "user", "item", "stars", "date"])
        score = self.analyses.to_table(columns=["score"])["score"]
        table = table.append_column("rating", pc.coalesce(table["stars"], score))
        return table.filter(read_clock(table["date"]) > CUT)

    def earlier(self) -> tuple[Dataset, Dataset]:
        """All that a model under test may read."""
        later = self._later["review_id"].combine_chunks()
        return (
            self.reviews.filter(~pc.field("review_id").isin(later)),
            self.analyses.filter(~pc.field("id").isin(later)),
        )

    def held_out(self, graph: Graph) -> HeldOut:
        user, item = (
            pc.index_in(self._later[name], nodes[name].combine_chunks()).fill_null(-1).to_numpy()
            for name, nodes in (("user", graph.users), ("item", graph.items))
        )
        return HeldOut(user, item, self._later["rating"].to_numpy(), self._later["review_id"])
