"""Train the Korean network on rule-labelled reviews, their stars and our own sentences."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
import typer

from aftertaste.lang.korean import Korean
from training.examples import Targets
from training.export import export
from training.korean.labelling import encoded, model_labelled, rule_labelled, thinned
from training.korean.sets import starred, training_reviews
from training.korean.stars import smoothed, stars_of
from training.korean.vectors import extra_words, kiwi_vectors
from training.korean.written import written_examples
from training.student import Student, train_student, vocabulary_of

# How many rows of each pool an epoch draws; a small pool repeats.
DRAWS = {
    "1 star": 3500, "2 stars": 2500, "3 stars": 5500, "4 stars": 9000, "5 stars": 12_000,
    "translated": 1500, "labels": 1500, "written": 18_000,
}  # fmt: skip
_REVIEW_WEIGHT = 3  # of the whole review's score, against each opinion's


def _rescored(row: Targets, low: float, high: float) -> Targets:
    """Put a score range in place of the row's stars."""
    return replace(
        row,
        scored=np.vstack([row.scored[:-1], *[row.scored[-1]] * _REVIEW_WEIGHT]),
        score_ranges=np.vstack(
            [row.score_ranges[:-1], *[(low, high)] * _REVIEW_WEIGHT], dtype=np.float32
        ),
    )


def _review_range(row: Targets, score: float) -> tuple[float, float]:
    """Where the rules understood every word, what was said outranks the generous stars."""
    if row.spans.sum(2).min() < 1:
        return score, score
    said = row.score_ranges[:-1].mean(1)
    said = said[said != 3]
    if not len(said):
        return min(score, 3), max(score, 3)
    return (min(score, said.max() + 0.3),) * 2 if said.max() < 2.5 else (score, score)


def real_pools(data: Path) -> dict[str, list[Targets]]:
    reviews = training_reviews(data)
    rows = rule_labelled(thinned(reviews))
    rated = [row for row in rows if row.source == "stars"]
    scores = smoothed(rated, rule_labelled(starred(data / "yogiyo-suwon-2019", "dev")))
    pools: dict[str, list[Targets]] = {name: [] for name in DRAWS}
    for row, stars, score in zip(rated, stars_of(rated), scores, strict=True):
        pools[list(DRAWS)[stars - 1]].append(_rescored(row, *_review_range(row, score)))
    translated = [row for row in rows if row.source == "translated"]
    for row, stars in zip(translated, stars_of(translated), strict=True):
        pools["translated"].append(_rescored(row, stars - 1, min(stars + 0.3, 5)))
    return pools | {"labels": encoded(model_labelled(reviews))}


def train(pools: dict[str, Sequence[Targets]], epochs: int, checkpoint: Path, output: Path) -> None:
    torch.manual_seed(0)
    np.random.seed(0)
    rng = random.Random(0)
    schedule = [
        [
            row
            for name, count in DRAWS.items()
            for row in rng.sample(list(pools[name]) * (count // len(pools[name]) + 1), count)
        ]
        for _ in range(epochs)
    ]
    everything = [row for rows in pools.values() for row in rows]
    student = Student(*vocabulary_of(Korean(), everything, extra_words()), kiwi_vectors)
    train_student(student, schedule, checkpoint)
    export(student, rng.sample(schedule[0], 1500), output)


def main(data: Path, run: Path, output: Path, epochs: int = 12) -> None:
    """Train on DATA/ko, keeping a checkpoint in RUN, and write the model to OUTPUT."""
    run.mkdir(parents=True, exist_ok=True)
    pools = real_pools(data / "ko") | {"written": encoded(written_examples(70_000, seed=0))}
    train(pools, epochs, run / "korean.pt", output)


if __name__ == "__main__":
    typer.run(main)
