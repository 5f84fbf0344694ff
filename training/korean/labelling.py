"""Turn reviews into training targets. A real review's last score range is its stars."""

import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.korean.tokenizer import tokenize
from aftertaste.lang.tokens import Flags, Spans, Tokens
from training.examples import Example, Span, Targets, each_tokenized, polarity_of, targets_of
from training.korean.rules import label
from training.korean.sets import Review

_FIVE_STAR_ROWS = 30_000
# The weight of a doubtful label, by stars. Complaints are worded more freely than praise is, so
# there a word that the rules do not know is likelier to be an opinion.
_DOUBT = {1: 0.02, 2: 0.02, 3: 0.04, 4: 0.08, 5: 0.15}
_DOUBTFUL_MENTION = 0.25


def thinned(reviews: Sequence[Review]) -> list[Review]:
    """Every review but most of the five-star ones, which say much the same."""
    fives = [review for review in reviews if review.stars["all"] == 5]
    others = [review for review in reviews if review.stars["all"] < 5]
    return others + random.Random(0).sample(fives, min(len(fives), _FIVE_STAR_ROWS))


def _targets(example: Example, tokens: Tokens) -> Targets:
    """Each opinion runs to the end of its inflection, as it will when the network is used."""
    endings = word_classes("ko", "roles")["ending"]
    bound = [tokens.tags[form] in endings for form in tokens.form] + [False]

    def whole(span: Span | None) -> Span | None:
        if span not in (example.opinions or []):
            return span
        stop = bound.index(False, int(np.searchsorted(tokens.start, span[1])))
        return span[0], int(tokens.end[stop - 1])

    completed = replace(
        example,
        opinions=example.opinions and [whole(span) for span in example.opinions],
        triplets=[(feature, whole(said), side) for feature, said, side in example.triplets],
        categories=[(whole(span), name) for span, name in example.categories],
        scores=[(whole(span), low, high) for span, low, high in example.scores],
    )
    return targets_of(completed, tokens)


def encoded(examples: Sequence[Example]) -> list[Targets]:
    tokenized = each_tokenized([example.text for example in examples], tokenize)
    return [_targets(e, tokens) for e, tokens in zip(examples, tokenized, strict=True) if tokens]


def _add_neutral_clauses(example: Example, tokens: Tokens, doubtful: Flags) -> None:
    """A clause that only leads up to the next one scores 3, whatever the stars."""
    clauses = Spans.of_groups(tokens.clause)
    leads_on = tokens.sentence[clauses.first[:-1]] == tokens.sentence[clauses.first[1:]]
    clauses = clauses[:-1][leads_on & (clauses.sum(doubtful)[:-1] == 0)]
    for start, end in zip(tokens.start[clauses.first], tokens.end[clauses.last], strict=True):
        if not any(first < end and last > start for first, last in example.opinions or []):
            example.scores.append(((start, end), 2.6, 3.4))


def rule_labelled(reviews: Sequence[Review]) -> list[Targets]:
    rows = []
    tokenized = each_tokenized([review.text for review in reviews], tokenize)
    for review, tokens in zip(reviews, tokenized, strict=True):
        if not tokens:
            continue
        example, doubtful = label(review.text, tokens, review.stars)
        _add_neutral_clauses(example, tokens, doubtful)
        example.scores.append(((0, len(review.text)), review.stars["all"], review.stars["all"]))
        row = _targets(replace(example, source=review.source), tokens)
        row.spans[doubtful] *= _DOUBT[round(review.stars["all"])]
        row.labels[doubtful] = -1
        unsure = doubtful[row.pairs[:, :4]].any(1)
        row.polarities[unsure] *= [0, _DOUBTFUL_MENTION, 0, 0]
        sure = np.append(~doubtful[row.scored[:-1, 0]], True)
        row.scored, row.score_ranges = row.scored[sure], row.score_ranges[sure]
        rows.append(row)
    return rows


@cache
def _labels() -> dict[str, list[list]]:
    """Feature, opinion, score and category, by offset. The text is not ours to copy."""
    lines = Path(__file__).with_name("labels.jsonl").read_text(encoding="utf-8").splitlines()
    return {row["md5"]: row["opinions"] for row in map(json.loads, lines)}


def model_labelled(reviews: Sequence[Review]) -> list[Example]:
    """Those of the reviews that a model labelled one by one."""
    examples = {}
    for review in reviews:
        digest = hashlib.md5(review.text.encode(), usedforsecurity=False).hexdigest()[:12]
        if digest not in _labels():
            continue
        example = examples[digest] = Example(review.text, "labels", features=[], opinions=[])
        for *spans, score, category in _labels()[digest]:
            feature, said = (span and tuple(span) for span in spans)
            example.features += [feature] if feature else []
            example.opinions += [said] if said else []
            example.scores += [(said, score - 0.2, score + 0.2)] if said else []
            example.triplets.append((feature, said, polarity_of(score)))
            example.categories.append((feature or said, category))
    return list(examples.values())
