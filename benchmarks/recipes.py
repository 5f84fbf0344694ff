"""Repeat the experiment of Kim et al. (2022): each recipe, on equal budgets, with one tokenizer.

aftertaste build DATA/ko/yogiyo-suwon-2019/reviews.parquet -w suwon
OMP_NUM_THREADS=1 python -m benchmarks.recipes suwon runs/recipes
"""

import json
import logging
import time
from functools import partial
from pathlib import Path

import typer

from aftertaste import Workspace
from aftertaste.corpus.recipes import RECIPES
from aftertaste.export.corpus import make_corpus
from aftertaste.generate.fitting import Plan, fit
from aftertaste.store import Snapshot

# The first trains the tokenizer. It is the raw text, so that no cleaned recipe is favoured.
RUNS = [*((name, "gpt2") for name in sorted(RECIPES, key=lambda n: n != "ne")), ("ssln", "bart")]
ENCODER = "google-bert/bert-base-multilingual-cased"


def main(workspace: Path, run: Path, minutes: float = 8, reviews: int = 51_000) -> None:
    """`minutes` are of CPU time. A stopped run resumes."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aftertaste").setLevel(logging.INFO)
    folders = [run / f"{recipe}-{architecture}" for recipe, architecture in RUNS]
    for (recipe, architecture), folder in zip(RUNS, folders, strict=True):
        print(folder.name, flush=True)
        plan = Plan(recipe, architecture, tokenizer=None if recipe == "ne" else str(folders[0]))
        corpus = partial(make_corpus, Snapshot.open(workspace), RECIPES[recipe], reviews, workers=1)
        fit(corpus, folder, plan, minutes, time.process_time)
    models = list(map(str, folders))
    for row in Workspace(workspace).evaluate_drafts(
        models, sentences=250, requests=40, encoder=ENCODER
    ):
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    typer.run(main)
