"""Make wishes from held-out liked reviews; the place that each was written of is its target."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc

from aftertaste.evaluate.split import HeldOut, Split
from aftertaste.graph.evidence import LIKED
from aftertaste.graph.matrices import tally
from aftertaste.graph.stored import Graph
from aftertaste.lang.tokens import Ints
from aftertaste.recommend.recommender import Recommender
from aftertaste.recommend.trial import Trial
from aftertaste.recommend.wishes.parsing import LONGEST_WISH

MOST_WISHES = 1000
PARTS = 3

Wisher = Callable[[str, list[dict[str, Any]], np.random.Generator], str]


def praised_phrases(text: str, opinions: list[dict[str, Any]], random: np.random.Generator) -> str:
    """Up to three of a review's praises in its own words: "rich broth, quick service"."""
    praises = [
        " ".join(text[slice(*span)] for span in (o["opinion_span"], o["feature_span"]) if span)
        for o in opinions
        if o["polarity"] == "positive" and o["feature_span"]
    ]
    return ", ".join(random.permutation(praises)[:PARTS])


def wish_trial(
    split: Split, graph: Graph, later: HeldOut, wisher: Wisher = praised_phrases
) -> tuple[list[str], Trial]:
    """Wishes, and a trial with a row for each. A user who is not in the graph is -1."""
    random = np.random.default_rng(0)
    known = graph.review_counts > 0
    liked = np.flatnonzero(~(later.rating < LIKED) & (later.item >= 0) & known[later.item])
    rows = np.sort(random.permutation(liked)[:MOST_WISHES])
    ids = later.review_id.take(rows).combine_chunks()
    texts = split.reviews.to_table(["text"], pc.field("review_id").isin(ids))["text"]
    opinions = split.analyses.to_table(["opinions"], pc.field("id").isin(ids))["opinions"]
    made = [
        wisher(text or "", said or [], random)[:LONGEST_WISH]
        for text, said in zip(texts.to_pylist(), opinions.to_pylist(), strict=True)
    ]
    rows = rows[np.flatnonzero([bool(wish) for wish in made])]
    user, cases = later.user[rows], np.arange(len(rows))
    targets = tally(cases, later.item[rows], 1, (len(rows), len(known)))
    visits = graph.visits.matrix(graph.visits["rating"])
    seen = tally(cases, user, 1, (len(rows), visits.shape[0])) @ visits
    return list(filter(None, made)), Trial(user, targets, seen, known)


def rank_wishes(recommender: Recommender, wishes: Sequence[str], users: Ints, depth: int) -> Ints:
    """Each wish's best items, then -1. A target may be visited or closed, so those stay in."""
    ranked = np.full((len(wishes), depth), -1)
    for row, wish in enumerate(wishes):
        request = recommender.request(
            wish, None, depth, "hybrid", {"include_visited": True, "include_closed": True}
        )
        (items,), _, _ = recommender.rank(request, users[row : row + 1])
        ranked[row, : len(items)] = items
    return ranked
