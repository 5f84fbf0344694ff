"""Have the teacher label the text that may train, then train and export the student."""

import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
import typer

from aftertaste.lang.english import English
from aftertaste.lang.english.spelling import dictionary
from aftertaste.lang.english.tokenizer import tokenize
from aftertaste.lang.tokens import Floats, Spans, Tokens
from aftertaste.schema import CATEGORIES
from training.english.augment import Noise, recombined
from training.english.grades import regraded
from training.english.labelling import soft_labels, word_states
from training.english.sets import fingerprint, held_out, labelled_sets, unlabelled_reviews
from training.english.syntax import ENTITIES, TAGS, add_spacy_labels, treebank
from training.english.teacher import Teacher
from training.english.vectors import minilm_vectors, principal
from training.examples import Example, Targets, each_tokenized, encode
from training.export import export
from training.fit import PRECISION
from training.student import Student, train_student, vocabulary_of

app = typer.Typer(pretty_exceptions_enable=False)
_SHARD = 1500
_OTHER = CATEGORIES.index("other")
_CATEGORY_OF_SET = {"aste-laptops": _OTHER, "vader": _OTHER, "memd-other": -1, "dmaste": -1}
_RESTAURANTS = ("aste", "semeval", "asqp", "mams", "memd")


def _without_held_out(examples: list[Example], excluded: set[str]) -> list[Example]:
    """Drop each text that holds a held-out sentence."""

    def sentences(example: Example, tokens: Tokens) -> Iterator[str]:
        spans = Spans.of_groups(tokens.sentence)
        for start, end in zip(tokens.start[spans.first], tokens.end[spans.last], strict=True):
            yield fingerprint(example.text[start:end])

    rows = zip(examples, each_tokenized([e.text for e in examples], tokenize), strict=True)
    return [example for example, tokens in rows if excluded.isdisjoint(sentences(example, tokens))]


def _save(rows: list[Targets], path: Path) -> None:
    torch.save([vars(row) for row in rows], path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def _load(paths: list[Path]) -> list[Targets]:
    # These are the run's own files.
    return [Targets(**row) for path in paths for row in torch.load(path, weights_only=False)]


def _mended(row: Targets, name: str) -> Targets:
    """Correct what the teacher is known to get wrong: grades, and other goods' categories."""
    if name in _CATEGORY_OF_SET:
        row.labels[row.labels[:, 0] >= 0, 0] = _CATEGORY_OF_SET[name]
    if name == "zomato":
        # Stars say little of one sentence, and are all that says how to weigh several.
        sentences = int(row.sentence[-1]) + 1
        row.score_ranges[0] += np.array([-1, 1]) * 0.6 / sentences
        again = [0] * min(sentences - 1, 4) + list(range(len(row.scored)))
        row.scored, row.score_ranges = row.scored[again], row.score_ranges[again]
    return regraded(row)


@app.command()
def label(data: Path, run: Path, spacy_model: Path) -> None:
    """Write soft labels to RUN/labels, a shard at a time; finished shards are skipped."""
    sets = labelled_sets(data / "en")
    teacher = Teacher().eval()
    teacher.load_state_dict(torch.load(run / "teacher.pt", weights_only=True))
    teacher.encoder.to(PRECISION)
    words = list(dictionary())
    if not (run / "words.npy").exists():
        np.save(
            run / "words.npy",
            np.hstack([minilm_vectors(words, 160), principal(word_states(teacher, words), 96)]),
        )

    sets["recombined"] = recombined(sets["aste"] + sets["asqp"], 12_000, seed=0)
    sets["dmaste"] = unlabelled_reviews(data / "en/dmaste")
    order = [
        *_RESTAURANTS,
        "aste-laptops",
        "dynasent",
        "recombined",
        "zomato",
        "oats",
        "memd-other",
        "dmaste",
        "vader",
    ]
    excluded = held_out(data / "en")
    (run / "labels").mkdir(exist_ok=True)
    for name in order:
        examples = _without_held_out(sets[name], excluded)
        for first in range(0, len(examples), _SHARD):
            if not (path := run / f"labels/{name}.{first}.pt").exists():
                shard = examples[first : first + _SHARD]
                add_spacy_labels(shard, spacy_model)
                _save(
                    [
                        row
                        for n in range(0, _SHARD, 500)
                        if shard[n:]
                        for row in soft_labels(teacher, shard[n : n + 500])
                    ],
                    path,
                )
                print(path.name, flush=True)


@app.command()
def student(
    data: Path,
    run: Path,
    output: Path,
    epochs: int = 12,
    width: int = 128,
    dilations: str = "1,2,4,8,1",
) -> None:
    """Train on RUN/labels and the gold, and write the model to OUTPUT."""
    sets = labelled_sets(data / "en")
    excluded = held_out(data / "en")
    syntax = [
        e
        for e in treebank(data / "en/ud-ewt/en_ewt-ud-train.conllu.gz")
        if fingerprint(e.text) not in excluded
    ]
    gold = {name: encode(sets[name], tokenize) for name in ("aste", "aste-laptops", "written")}
    gold["syntax"] = encode(syntax, tokenize)
    soft = {
        name: [_mended(row, name) for row in _load(sorted(run.glob(f"labels/{name}.*.pt")))]
        for name in sorted({path.name.split(".")[0] for path in run.glob("labels/*.pt")})
    }
    everything = [row for rows in (*gold.values(), *soft.values()) for row in rows]
    noise = Noise([row for row in everything if row.source not in ("written", "recombined")])

    # How often an epoch draws each row of a set; the others' rows, half the time.
    gold_shares = {"aste": 3, "aste-laptops": 1, "written": 0.14, "syntax": 0.35}
    soft_shares = {
        "aste": 1,
        "semeval": 2,
        "asqp": 1,
        "mams": 1,
        "memd": 1,
        "dynasent": 1,
        "recombined": 0.4,
    }
    drawn = [(gold[n], share) for n, share in gold_shares.items()] + [
        (rows, soft_shares.get(n, 0.5)) for n, rows in soft.items()
    ]
    rng = random.Random(0)
    schedule = [
        [
            noise(row)
            for rows, share in drawn
            for row in rng.sample(rows * 3, int(share * len(rows)))
        ]
        for _ in range(epochs)
    ]
    print(f"{sum(map(len, schedule[0])):,} tokens an epoch", flush=True)

    table = np.load(run / "words.npy")

    def vectors_of(words: list[str]) -> Floats:
        return np.vstack([table, 0 * table[:1]])[
            [dictionary().get(word, (-1,))[0] for word in words]
        ]

    torch.manual_seed(0)
    np.random.seed(0)
    vocabulary, learned = vocabulary_of(English(), everything, list(dictionary()), TAGS, ENTITIES)
    network = Student(
        vocabulary, learned, vectors_of, width, [int(step) for step in dilations.split(",")]
    )
    train_student(network, schedule, run / f"student-{output.name}.pt")
    export(network, rng.sample(schedule[0], 1500), output)


if __name__ == "__main__":
    app()
