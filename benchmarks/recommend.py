"""Set the recommender beside its peers, beside itself without opinions, and against the clock.

    aftertaste build reviews.parquet --items items.parquet -w vegas
    python -m benchmarks.recommend vegas

Everything is built from the reviews before the protocol's cut. `aftertaste evaluate recommend`
gives the figures of the product's own methods.
"""

import argparse
import re
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow.dataset import dataset

from aftertaste import schema
from aftertaste.build.derive import Derivable, DeriveSettings
from aftertaste.evaluate.ranking import interval, ranking_trial
from aftertaste.evaluate.split import Split
from aftertaste.evaluate.wishes import praised_phrases, rank_wishes, wish_trial
from aftertaste.graph.vectors import VECTORS
from aftertaste.recommend.recommender import STRANGER, Recommender, standing
from aftertaste.recommend.scorers import SCORERS, Scorer, Scores, best, hybrid
from aftertaste.recommend.trial import DEPTH, Trial, ndcg
from aftertaste.store import Snapshot
from benchmarks.recommend_peers import BM25, plain_als, trirank

TRIRANK_USERS = 400


def report(name: str, gains: np.ndarray, ours: np.ndarray) -> None:
    lead = f"; our lead {interval(ours - gains)}" if gains is not ours else ""
    print(f"{name:<42} {gains.mean():.4f}  ({len(gains)} cases{lead})", flush=True)


def gains_of(recommender: Recommender, trial: Trial, scorer: Scorer) -> np.ndarray:
    return ndcg(trial.rank(recommender.model, scorer), trial.targets)


def as_scorer(score: Callable[[np.ndarray], np.ndarray]) -> Scorer:
    return lambda model, users, allowed: Scores(score(users), lambda row, items: {})


def rebuilt(split: Split, items: pa.Table, opinions: bool = True, **settings: str) -> Recommender:
    reviews, analyses = split.earlier()
    if not opinions:
        table = analyses.to_table(["lang", "status", "score"])
        for field in map(schema.ANALYSES.field, ("opinions", "mentions")):
            table = table.append_column(field, pa.nulls(len(table), field.type))
        analyses = dataset(table)
    return Recommender(
        Derivable(reviews, analyses, items, pa.table({}), DeriveSettings(**settings)).tables()
    )


def rankings(recommender: Recommender, split: Split, items: pa.Table) -> None:
    graph = recommender.graph
    trial = ranking_trial(graph, split.held_out(graph))
    ours = gains_of(recommender, trial, hybrid)
    report("hybrid", ours, ours)
    blind = rebuilt(split, items, opinions=False)
    report("hybrid without opinions or mentions", gains_of(blind, trial, hybrid), ours)
    peers = {
        "all-time popularity": lambda users: np.tile(graph.review_counts, (len(users), 1)),
        "implicit's ALS without time decay": plain_als(graph),
    }
    for name, score in peers.items():
        report(name, gains_of(recommender, trial, as_scorer(score)), ours)


def aspect_peer(recommender: Recommender, split: Split, items: pa.Table) -> None:
    graph = recommender.graph
    trial = ranking_trial(graph, split.held_out(graph)).sample(TRIRANK_USERS)
    ours = gains_of(recommender, trial, hybrid)
    report("hybrid, on a sample", ours, ours)
    for setting, score in trirank(graph):
        report(f"TriRank {setting}", gains_of(recommender, trial, as_scorer(score)), ours)


def any_sentence(text: str, opinions: object, random: np.random.Generator) -> str:
    """A wish that owes nothing to our extractor: one short sentence of the review."""
    sentences = [part.strip() for part in re.split(r"[.!?\n]+", text)]
    short = [sentence for sentence in sentences if 20 <= len(sentence) <= 80]
    return str(random.choice(short)) if short else ""


def wishes(recommender: Recommender, split: Split, items: pa.Table) -> None:
    graph, model = recommender.graph, recommender.model
    search, popular = BM25(graph), standing(model.paths["popular"][1])
    for wisher in (praised_phrases, any_sentence):
        texts, trial = wish_trial(split, graph, split.held_out(graph), wisher)
        ours, personal = (
            ndcg(rank_wishes(recommender, texts, users, DEPTH), trial.targets)
            for users in (np.full(len(texts), STRANGER), trial.users)
        )
        report(f"wishes from {wisher.__name__}", ours, ours)
        report("  with the writer as --user", personal, ours)
        for setting, scores in search.scores(texts):
            for weight in (0, 0.15, 0.4):
                ranked = best(scores + weight * popular, trial.known, model, DEPTH)
                report(f"  BM25 {setting}, popularity x{weight}", ndcg(ranked, trial.targets), ours)


def quotes(recommender: Recommender, split: Split, items: pa.Table) -> None:
    users = np.random.default_rng(0).choice(list(recommender.graph.user_numbers), 5000).tolist()
    answers = recommender.answer(recommender.request(None, None, 10, "hybrid", {}), users)
    quoted = [any(r.quote for r in entry.reasons) for answer in answers for entry in answer.items]
    print(f"{np.mean(quoted):.1%} of items quoted")


def vectors(recommender: Recommender, split: Split, items: pa.Table) -> None:
    trial = ranking_trial(recommender.graph, split.held_out(recommender.graph))
    ours = gains_of(recommender, trial, SCORERS["similar-features"])
    for kind in VECTORS:
        start = time.process_time()
        built = rebuilt(split, items, vectors=kind)
        name = f"{kind}, derived in {time.process_time() - start:.0f} CPU-s"
        report(name, gains_of(built, trial, SCORERS["similar-features"]), ours)


SECTIONS = {
    "vectors": vectors,
    "rankings": rankings,
    "trirank": aspect_peer,
    "wishes": wishes,
    "quotes": quotes,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--only", choices=SECTIONS, action="append")
    arguments = parser.parse_args()
    snapshot = Snapshot.open(arguments.workspace)
    split = Split(snapshot.reviews(), snapshot.analyses())
    recommender = rebuilt(split, snapshot.items())
    for section in arguments.only or SECTIONS:
        SECTIONS[section](recommender, split, snapshot.items())
