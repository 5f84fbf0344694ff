"""Make a workspace's corpus, and export it."""

import logging
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa

from aftertaste.corpus.recipes import RECIPES, Account, Recipe
from aftertaste.corpus.segments import SEGMENTS
from aftertaste.errors import choose
from aftertaste.ingest import in_batches
from aftertaste.output import write_tables
from aftertaste.plumbing.progress import progress
from aftertaste.runner import Runner
from aftertaste.store import Snapshot

MOST_TRAINING_REVIEWS = 120_000
_log = logging.getLogger(__name__)


def export_corpus(snapshot: Snapshot, output: Path, recipe: str = "default") -> int:
    chosen = choose("recipe", recipe, RECIPES)
    # Lazily, so that a wrong output is refused before the work.
    tables = (make_corpus(snapshot, one) for one in [chosen])
    return write_tables(tables, SEGMENTS, output, [snapshot.folder])


def training_corpus(snapshot: Snapshot, recipe: str) -> pa.Table:
    return make_corpus(snapshot, RECIPES[recipe], MOST_TRAINING_REVIEWS)


def make_corpus(
    snapshot: Snapshot, recipe: Recipe, most: int | None = None, workers: int | None = None
) -> pa.Table:
    """From every review, or from an even sample of about `most`."""
    parts = snapshot.manifest.parts
    total = sum(part.rows for part in parts)
    step = -(-total // most) if most and total else 1
    tables = (snapshot.read(part.reviews, ["review_id", "text", "stars"]) for part in parts)
    batches = in_batches(table.take(list(range(0, len(table), step))) for table in tables)

    def results() -> Iterator[tuple[pa.Table, Account]]:
        with progress("Making the corpus", total // step) as advance:
            for segments, account in Runner(workers).map(recipe, batches):
                advance(account.stars.total())
                yield segments, account

    corpus, account = recipe.gather(results())
    for line in account.lines(corpus):
        _log.info("%s", line)
    return corpus
