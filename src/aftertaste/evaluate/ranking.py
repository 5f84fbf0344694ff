"""Score rankings against what the users went on to like."""

import numpy as np

from aftertaste.evaluate import Figures
from aftertaste.evaluate.split import HeldOut
from aftertaste.graph.matrices import scaled
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.recommend.trial import Trial, hits, ndcg

NEW_USER = 2  # reviewed items, at most
RARE_ITEM = 10  # reviews, at most
RESAMPLES = 1000


def ranking_trial(graph: Graph, later: HeldOut) -> Trial:
    seen = graph.visits.matrix(graph.visits["rating"])
    return Trial.of(seen, graph.review_counts > 0, later.user, later.item, later.rating)


def figures(ranked: Ints, trial: Trial, graph: Graph) -> Figures:
    """`ranked` has a row for each user of the trial."""
    gains, found = ndcg(ranked, trial.targets), hits(ranked, trial.targets).sum(axis=1)
    new = np.diff(trial.seen.indptr) <= NEW_USER
    rare = scaled(trial.targets, columns=1.0 * (graph.review_counts <= RARE_ITEM)).copy()
    rare.eliminate_zeros()
    with_rare = np.flatnonzero(np.diff(rare.indptr))
    return {
        "cases": len(ranked),
        "ndcg": _mean(gains),
        "ndcg_interval": interval(gains),
        "recall": _mean(found / np.diff(trial.targets.indptr)),
        "precision": _mean(found / ranked.shape[1]),
        "coverage": round(len(np.unique(ranked[ranked >= 0])) / int(trial.known.sum()), 5),
        "ndcg_new_users": _mean(gains[new]),
        "ndcg_rare_items": _mean(ndcg(ranked[with_rare], rare[with_rare]))
        if len(with_rare)
        else None,
    }


def interval(values: Floats) -> list[float]:
    """The 95% bootstrap interval of the mean."""
    random = np.random.default_rng(0)
    means = [random.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    return np.percentile(means, [2.5, 97.5]).round(5).tolist()


def _mean(values: Floats) -> float | None:
    return round(float(values.mean()), 5) if len(values) else None
