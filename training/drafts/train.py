"""Train a shipped generator on our own sentences and on customers' that claim no more than ours."""

import logging
import re
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import torch
import typer

from aftertaste import lang
from aftertaste.corpus.cleaning import Cleaner
from aftertaste.corpus.keywords import JUDGED, PLAIN
from aftertaste.corpus.recipes import Recipe
from aftertaste.generate.checks import check
from aftertaste.generate.generator import TOKENIZER, Generator
from aftertaste.generate.networks import Network, train_tokenizer
from aftertaste.generate.prompts import SLOT, Prompt, slotted_text
from aftertaste.generate.training import CHECKPOINT, Example, train
from aftertaste.ingest import in_batches
from training.drafts.grammar import Grammar
from training.english.sets import labelled_sets
from training.korean.labelling import thinned
from training.korean.sets import starred

WRITTEN = 160_000
_MINED_REPEATS = 4
_FEWEST_USES = 4  # a rarer spelling is likely a slip
_ENGLISH_SETS = ("aste", "semeval", "mams", "asqp", "memd", "oats", "dynasent", "zomato")
_SENTENCES = Recipe(Cleaner(5, 1000), "simple", "learned")


def reviews_of(code: str, data: Path) -> list[str]:
    if code == "ko":
        return [review.text for review in thinned(starred(data / "ko/yogiyo-suwon-2019", "train"))]
    sets = labelled_sets(data / "en")
    return [example.text for name in _ENGLISH_SETS for example in sets[name]]


def _subjects(prompt: Prompt) -> set[tuple[str, int]]:
    """What a segment speaks of, and on which side."""
    about = [(k.topic if k.form in PLAIN else k.form, k.grade) for k in prompt.keywords]
    return {(name, np.sign(grade - 3)) for name, grade in about or [("", prompt.intensity)]}


def _lemmas(examples: list[Example]) -> list[list[str]]:
    return lang.lemmas([SLOT.sub(" ", text) for _, text in examples])


def _sentences(reviews: list[str]) -> Iterator[Example]:
    table = pa.table({"review_id": pa.nulls(len(reviews), pa.string()), "text": reviews})
    for batch in in_batches([table.append_column("stars", pa.nulls(len(table), pa.float64()))]):
        for row in _SENTENCES(batch)[0].to_pylist():
            if len(row["keywords"]) <= 2 and row["role"] != "despite" and len(row["text"]) > 8:
                yield Prompt.of_row(row), slotted_text(row)


def mined(reviews: list[str], written: list[Example]) -> list[Example]:
    """The sentences that pass a draft's checks, in words that ours use for the same subjects."""
    allowed = defaultdict(set)
    single = [example for example in written if len(example[0].keywords) < 2][:15_000]
    for (prompt, _), lemmas in zip(single, _lemmas(single), strict=True):
        allowed[_subjects(prompt).pop()].update(lemmas)
    found = [e for e in _sentences(reviews) if all(k.form in PLAIN + JUDGED for k in e[0].keywords)]
    uses = Counter(word for _, text in found for word in re.findall(r"[^\s.,!]+", text))
    found = [
        e
        for e in found
        if min(map(uses.get, re.findall(r"[^\s.,!]+", e[1])), default=0) >= _FEWEST_USES
    ]
    kept = [
        example
        for example, lemmas in zip(found, _lemmas(found), strict=True)
        if len(lemmas) > 1
        and set().union(*map(allowed.__getitem__, _subjects(example[0]))) >= {*lemmas}
    ]
    verdicts = check(*zip(*kept, strict=True))
    passed = (
        example for example, said in zip(kept, verdicts, strict=True) if not isinstance(said, str)
    )
    return list(dict.fromkeys(map(_anonymous, passed)))


def _anonymous(example: Example) -> Example:
    prompt, text = example
    text = re.sub(r"(<slot\d)>$", r"\1+>", text) + "." * (text[-1] not in ".!")
    keywords = tuple(replace(keyword, text="") for keyword in prompt.keywords)
    return replace(prompt, keywords=keywords), text[0].upper() + text[1:]


def main(code: str, data: Path, run: Path, output: Path, minutes: float = 15) -> None:
    """Train on DATA for that many CPU-minutes, keeping a checkpoint in RUN. CODE is en or ko."""
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    torch.manual_seed(0)
    written, reviews = list(Grammar(code).examples(WRITTEN)), reviews_of(code, data)
    real = mined(reviews, written)
    print(f"{len(real):,} sentences from {len(reviews):,} texts")
    examples = written + real * _MINED_REPEATS
    finished = (run / TOKENIZER).exists()  # then more minutes train on
    texts = (text for _, text in examples)
    network = Network.new(
        "gpt2", Generator(run).tokenizer if finished else train_tokenizer(texts, 1500)
    )
    train(network, examples, reviews, run, minutes, reads_words=False, clock=time.process_time)
    shutil.copytree(run, output, ignore=shutil.ignore_patterns(CHECKPOINT), dirs_exist_ok=True)


if __name__ == "__main__":
    typer.run(main)
