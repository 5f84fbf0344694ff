"""Run the ranking protocol on a workspace: every method, on each extractor's graph."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow.dataset import Dataset, dataset

from aftertaste.analysis import Analyzer
from aftertaste.analysis.extractors import EXTRACTORS
from aftertaste.build.derive import Derivable, DeriveSettings
from aftertaste.errors import AftertasteError, choose
from aftertaste.evaluate import Figures
from aftertaste.evaluate.ranking import figures, ranking_trial
from aftertaste.evaluate.split import Split
from aftertaste.evaluate.wishes import rank_wishes, wish_trial
from aftertaste.graph.evidence import is_dated
from aftertaste.plumbing.progress import progress
from aftertaste.recommend.recommender import STRANGER, Recommender, check_count
from aftertaste.recommend.scorers import SCORERS
from aftertaste.runner import Runner
from aftertaste.store import Snapshot

_log = logging.getLogger(__name__)
_METHODS = dict.fromkeys([*SCORERS, "wish"])


def evaluate_recommend(
    snapshot: Snapshot, methods: Sequence[str], extractors: Sequence[str], k: int
) -> Iterator[Figures]:
    check_count(k)
    for method in methods:
        choose("method", method, _METHODS)
    own = snapshot.manifest.settings["analysis"]["method"]
    names = dict.fromkeys([own, *(EXTRACTORS if "all" in extractors else extractors)])
    for name in names:
        choose("extractor", name, EXTRACTORS)
    return _evaluate(snapshot, methods or list(_METHODS), list(names), k)


def _evaluate(
    snapshot: Snapshot, methods: Sequence[str], extractors: list[str], k: int
) -> Iterator[Figures]:
    split = Split(snapshot.reviews(), snapshot.analyses())
    dated = is_dated(split.reviews.to_table(["date"])["date"])
    if not dated:
        _log.warning("The reviews lack dates, so a seeded random tenth is held out.")
    settings = DeriveSettings(**snapshot.manifest.settings["derive"])
    for extractor in extractors:
        reviews, analyses = split.earlier()
        with TemporaryDirectory() as folder:
            if extractor != extractors[0]:
                analyses = analyse(reviews, extractor, Path(folder) / "analyses.parquet")
            with progress(f"Building the {extractor} graph"):
                attributes = snapshot.items(), snapshot.users()
                tables = Derivable(reviews, analyses, *attributes, settings).tables()
        for method, results in score_methods(split, tables, methods, k):
            held_out = "latest" if dated else "random"
            yield {
                "extractor": extractor,
                "method": method,
                "held_out": held_out,
                "k": k,
                **results,
            }


def analyse(reviews: Dataset, extractor: str, path: Path) -> Dataset:
    analyzer = Analyzer(method=extractor, mentions=True)
    batches = (batch for batch in reviews.to_batches(batch_size=2000) if len(batch))
    with (
        pq.ParquetWriter(path, analyzer.schema) as writer,
        progress(f"Analysing with {extractor}", reviews.count_rows()) as advance,
    ):
        for table in Runner().map(analyzer, batches):
            writer.write_table(table)
            advance(len(table))
    return dataset(path)


def score_methods(
    split: Split, tables: Mapping[str, pa.Table], methods: Sequence[str], k: int
) -> Iterator[tuple[str, Figures]]:
    """`tables` must be derived from `split.earlier()`."""
    recommender = Recommender(tables)
    graph, later = recommender.graph, split.held_out(recommender.graph)
    trial = ranking_trial(graph, later)
    wishes, wished = wish_trial(split, graph, later) if "wish" in methods else ([], trial)
    if not len(trial.users):
        problem = "No known user likes a new place in the held-out tenth"
        if not wishes:
            raise AftertasteError(f"{problem}. Evaluating needs users who review several places.")
        _log.warning("%s, so only wishes are scored.", problem)
    for method in methods:
        if method in SCORERS and len(trial.users):
            yield method, figures(trial.rank(recommender.model, SCORERS[method], k), trial, graph)
    if wishes:
        strangers = np.full(len(wishes), STRANGER)
        yield "wish", figures(rank_wishes(recommender, wishes, strangers, k), wished, graph)
