"""A folder of reviews, their analyses and their graph. Each method only delegates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, TypeVar, Unpack

from aftertaste.errors import AftertasteError, choose
from aftertaste.runner import Runner

if TYPE_CHECKING:
    import pyarrow as pa

    from aftertaste.build.options import BuildOptions, BuildReport
    from aftertaste.evaluate import Figures
    from aftertaste.ingest import Source
    from aftertaste.recommend.filters import Filters
    from aftertaste.recommend.records import Recommendations
    from aftertaste.report.overview import Overview
    from aftertaste.report.records import Report
    from aftertaste.report.reporter import Reporter
    from aftertaste.store import Snapshot

View = TypeVar("View")

# Each method imports what it needs, so that a command loads no more than it uses.

# Each function takes a snapshot and a path, and says how many records it wrote.
EXPORTS = {
    "reviews": "aftertaste.export.tables:export_reviews",
    "opinions": "aftertaste.export.tables:export_opinions",
    "graph": "aftertaste.export.graph:export_graph",
    "corpus": "aftertaste.export.corpus:export_corpus",
}


class Workspace:
    """With `read_only`, reading never rebuilds a graph that is damaged or out of date."""

    def __init__(self, path: str | PathLike[str], *, read_only: bool = False) -> None:
        self.path = Path(path).expanduser()
        self._read_only = read_only
        self._warm: tuple[object, Snapshot, dict[object, Any]] | None = None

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
        from aftertaste.recommend.recommender import Recommender

        recommender = self._view(Recommender)
        return next(recommender.answer(recommender.request(want, like, k, method, filters), [user]))

    def recommend_many(
        self,
        users: Iterable[str | None],
        *,
        want: str | None = None,
        like: str | None = None,
        k: int = 10,
        method: str = "hybrid",
        workers: int | None = None,
        ray: str | None = None,
        **filters: Unpack[Filters],
    ) -> Iterator[Recommendations]:
        """`recommend` for each of `users`, in order and faster."""
        from aftertaste.recommend.many import answer_many
        from aftertaste.recommend.recommender import Recommender

        runner, (snapshot, _) = Runner(workers, ray), self._pinned()
        # The pool's workers map the files. A cluster may share no disk, so it is sent the tables.
        tables = snapshot.derived.copy if ray else lambda: snapshot.derived
        asked = want, like, k, method, filters
        return answer_many(self._view(Recommender), tables, asked, users, runner)

    def report(
        self,
        item: str | None = None,
        output: str | PathLike[str] | None = None,
        *,
        lang: str | None = None,
    ) -> Report:
        """On a place, or on all the reviews. `output` is an .html, .xlsx or .json file for it."""
        reporter = self.reporter()
        report = reporter.report(reporter.number(item), lang)
        if output is not None:
            from aftertaste.export.reports import write_report

            write_report(report, Path(output).expanduser(), self.path)
        return report

    def reports(self, *, lang: str | None = None) -> Iterator[Report]:
        """On every place that has reviews or, where none is named, on the whole."""
        reporter = self.reporter()
        return (reporter.report(item, lang) for item in reporter.subjects())

    def write_reports(
        self,
        folder: str | PathLike[str],
        *,
        format: str = "html",
        lang: str | None = None,
        workers: int | None = None,
    ) -> int:
        """Write `reports` into a folder, with an index, and count them."""
        from aftertaste.export.reports import write_reports

        runner, (snapshot, _) = Runner(workers), self._pinned()
        return write_reports(snapshot, Path(folder).expanduser(), format, lang, runner)

    def reporter(self) -> Reporter:
        from aftertaste.report.reporter import Reporter

        return self._view(Reporter)

    def overview(self) -> Overview:
        """What the workspace holds, and what its last build rejected."""
        from aftertaste.report.overview import Overview
        from aftertaste.store.manifest import PROBLEMS

        return Overview.of(self.reporter(), self.path / PROBLEMS)

    def evaluate_recommend(
        self, *, methods: Sequence[str] = (), extractors: Sequence[str] = (), k: int = 20
    ) -> Iterator[Figures]:
        """Rebuild from the earlier reviews, and score each method on the latest tenth.

        `methods` defaults to all. `extractors` are analysed afresh, beside the workspace's own.
        """
        from aftertaste.evaluate.recommend import evaluate_recommend

        return evaluate_recommend(self._snapshot(derived=False), methods, extractors, k)

    def evaluate_drafts(
        self,
        models: Sequence[str] = ("shipped",),
        *,
        sentences: int = 300,
        requests: int = 100,
        encoder: str | None = None,
        questionnaire: str | PathLike[str] | None = None,
    ) -> Iterator[Figures]:
        """Score generators on held-out reviews. With an `encoder`, by BERTScore too.

        `questionnaire` is a folder for a blind sheet of their drafts, and its key.
        """
        from aftertaste.evaluate.drafts import evaluate_drafts

        folder = None if questionnaire is None else Path(questionnaire).expanduser()
        snapshot = self._snapshot(derived=False)
        return evaluate_drafts(snapshot, models, sentences, requests, encoder, folder)

    def export(self, what: str, output: str | PathLike[str], recipe: str | None = None) -> int:
        """Write one of `EXPORTS` in the format of the output's extension, and count its records."""
        write = resolve_name(choose("export", what, EXPORTS))
        if recipe and what != "corpus":
            raise AftertasteError("Only a corpus has a recipe.")
        snapshot = self._snapshot(derived=what == "graph")
        return write(snapshot, Path(output).expanduser(), *filter(None, [recipe]))

    def train(
        self,
        output: str | PathLike[str],
        *,
        recipe: str = "default",
        base: str | None = None,
        architecture: str | None = None,
        tokenizer: str | None = None,
        minutes: float = 10,
    ) -> None:
        """Train a generator for `Drafter(output)`. `minutes` counts earlier runs in that folder."""
        from aftertaste.export.corpus import training_corpus
        from aftertaste.generate.fitting import Plan, fit

        plan, snapshot = Plan(recipe, architecture, base, tokenizer), self._snapshot(derived=False)
        fit(lambda: training_corpus(snapshot, recipe), Path(output).expanduser(), plan, minutes)

    def forget(self, user: str) -> int:
        """Remove a user from every file of the workspace, and count the reviews removed."""
        from aftertaste.build.forget import forget

        return forget(self.path, str(user))

    def _view(self, kind: Callable[[dict[str, pa.Table]], View]) -> View:
        snapshot, views = self._pinned()
        if kind not in views:
            views[kind] = kind(snapshot.derived)
        return views[kind]

    def _pinned(self) -> tuple[Snapshot, dict[object, Any]]:
        """A snapshot and the views of it, kept until a build or a forgetting changes it."""
        from aftertaste.store.manifest import stamp

        now, warm = stamp(self.path), self._warm
        if warm is None or warm[0] != now:
            warm = self._warm = now, self._snapshot(), {}
        return warm[1:]

    def _snapshot(self, *, derived: bool = True) -> Snapshot:
        from aftertaste.build.latest import latest

        return latest(self.path, derived=derived, mend=not self._read_only)
