"""A folder of reviews, their analyses and their graph. Each method only delegates."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Unpack

from aftertaste.errors import choose

if TYPE_CHECKING:
    from aftertaste.build.options import BuildOptions, BuildReport
    from aftertaste.evaluate.ranking import Figures
    from aftertaste.ingest import Source
    from aftertaste.recommend.filters import Filters
    from aftertaste.recommend.recommender import Recommender
    from aftertaste.recommend.records import Recommendations
    from aftertaste.store import Manifest, Snapshot

# Each method imports what it needs, so that a command loads no more than it uses.

# Each function takes a snapshot and a path, and says how many records it wrote.
EXPORTS = {
    "reviews": "aftertaste.export.tables:export_reviews",
    "opinions": "aftertaste.export.tables:export_opinions",
    "graph": "aftertaste.export.graph:export_graph",
}


class Workspace:
    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self._warm: tuple[Manifest, Recommender] | None = None

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def build(
        self, *sources: Source, items: Source | None = None, **options: Unpack[BuildOptions]
    ) -> BuildReport:
        """Add files, folders, archives or data frames of reviews, making the workspace if need be.

        Reviews that are already there are skipped. Settings that are not given stay as they were.
        """
        from aftertaste.build.add import build

        return build(self.path, sources, items, options)

    def recommend(
        self,
        user: str | None = None,
        *,
        want: str | None = None,
        like: str | None = None,
        k: int = 10,
        method: str = "hybrid",
        **filters: Unpack[Filters],
    ) -> Recommendations:
        """The best `k` places for a user, a wish, a likeness to an item, or any mix of them."""
        (answer,) = self.recommend_many([user], want=want, like=like, k=k, method=method, **filters)
        return answer

    def recommend_many(
        self,
        users: Iterable[str | None],
        *,
        want: str | None = None,
        like: str | None = None,
        k: int = 10,
        method: str = "hybrid",
        **filters: Unpack[Filters],
    ) -> Iterator[Recommendations]:
        """`recommend` for each of `users`, in order and faster."""
        recommender = self._recommender()
        return recommender.answer(recommender.request(want, like, k, method, filters), users)

    def evaluate_recommend(
        self, *, methods: Sequence[str] = (), extractors: Sequence[str] = (), k: int = 20
    ) -> Iterator[Figures]:
        """Rebuild from the earlier reviews, and score each method on the latest tenth.

        `methods` defaults to all. `extractors` are analysed afresh, beside the workspace's own.
        """
        from aftertaste.evaluate.recommend import evaluate_recommend

        return evaluate_recommend(self._snapshot(derived=False), methods, extractors, k)

    def export(self, what: str, output: str | PathLike[str]) -> int:
        """Write one of `EXPORTS` in the format of the output's extension, and count its records."""
        write = resolve_name(choose("export", what, EXPORTS))
        return write(self._snapshot(derived=what == "graph"), Path(output).expanduser())

    def forget(self, user: str) -> int:
        """Remove a user from every file of the workspace, and count the reviews removed."""
        from aftertaste.build.forget import forget

        return forget(self.path, str(user))

    def _recommender(self) -> Recommender:
        """Kept until a build or a forgetting changes the workspace."""
        from aftertaste.recommend.recommender import Recommender
        from aftertaste.store import Snapshot

        if self._warm is None or self._warm[0] != Snapshot.open(self.path).manifest:
            snapshot = self._snapshot()
            self._warm = snapshot.manifest, Recommender(snapshot.derived)
        return self._warm[1]

    def _snapshot(self, *, derived: bool = True) -> Snapshot:
        from aftertaste.build.latest import latest

        return latest(self.path, derived=derived)
