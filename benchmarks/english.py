"""English opinions beside their peers, in one run: quality, then reviews per CPU-second."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from scipy.stats import spearmanr

from aftertaste import Analyzer, analyze
from aftertaste.analysis.extractors import EXTRACTORS
from aftertaste.analysis.tagger import tagger_for
from aftertaste.evaluate.opinions import evaluate_opinions, macro_f1
from aftertaste.lang import LANGUAGES
from benchmarks.english_peers import SCORERS, Peer, nltk_pipeline
from training.english.syntax import treebank

ROOT = Path(__file__).parents[1]


def rate(peer: Peer, texts: list[str]) -> float:
    peer(texts[-1])
    started = time.process_time()
    for text in texts:
        peer(text)
    return len(texts) / (time.process_time() - started)


def command_rate(reviews: pa.Table, method: str) -> float:
    """`analyze --input` on one worker, less the time of the same command on one review."""
    seconds = []
    with tempfile.TemporaryDirectory() as scratch:
        for table in (reviews[:1], reviews):
            pq.write_table(table, Path(scratch, "in.parquet"))
            arguments = (
                f"analyze --input in.parquet --output out.parquet --workers 1 --method {method}"
            )
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            subprocess.run(
                [Path(sys.executable).with_name("aftertaste"), *arguments.split()],
                cwd=scratch,
                check=True,
                capture_output=True,
            )
            seconds.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
    return len(reviews) / (seconds[1] - seconds[0])


def tag_accuracy(path: Path) -> float:
    """Over the treebank's words, each with the tag of our token in which it starts."""

    examples = list(treebank(path))
    tokens = LANGUAGES["en"].tokenize([example.text for example in examples])
    tags = tagger_for("en").tag(tokens).part_of_speech
    starts, wanted = np.array(
        [((row << 20) + span[0], tag) for row, e in enumerate(examples) for span, tag in e.tags]
    ).T
    return float(
        np.mean(
            tags[np.searchsorted((tokens.text << 20) + tokens.start, starts, "right") - 1] == wanted
        )
    )


def quality(data: Path, reviews: pa.Table) -> None:
    for name in ("14res", "15res", "16res", "14lap"):
        path = data / f"aste-v2/{name}/test_triplets.txt"
        figures = {
            m: evaluate_opinions(path, Analyzer(m))["triplet_f1"]
            for m in ("learned", "chunking", "chunking-printed")
        }
        print(
            f"triplet F1, {name}:", *(f"{method} {100 * f1:.1f}" for method, f1 in figures.items())
        )

    spot = data / "spot/yelp-sentences.tsv"
    signs, sentences = zip(
        *(line.split("\t") for line in spot.read_text("utf-8").splitlines()), strict=True
    )
    texts, stars = reviews["text"].to_pylist()[:10_000], reviews["stars"].to_pylist()[:10_000]
    scored = [(a.score, star) for a, star in zip(analyze(texts), stars, strict=True) if a.score]
    f1, correlation = evaluate_opinions(spot, Analyzer())["macro_f1"], spearmanr(scored).statistic
    print(f"learned: SPOT macro-F1 {f1:.3f}, Spearman {correlation:.3f}")
    for name, (score, margin) in SCORERS.items():
        found = [
            "-0+"[(polarity > -margin) + (polarity >= margin)] for polarity in map(score, sentences)
        ]
        correlation = spearmanr(list(map(score, texts)), stars).statistic
        print(f"{name}: SPOT macro-F1 {macro_f1(signs, found):.3f}, Spearman {correlation:.3f}")
    print("cases:", evaluate_opinions(ROOT / "tests/analysis/opinions.jsonl", Analyzer()))
    print(f"Penn tags: {tag_accuracy(data / 'ud-ewt/en_ewt-ud-test.conllu'):.3f}")


def speed(reviews: pa.Table, nltk_data: Path, spacy_model: str) -> None:
    import spacy

    texts = reviews["text"].to_pylist()
    rates = {
        "VADER": rate(SCORERS["VADER"][0], texts[:10_000]),
        **{
            method: command_rate(reviews if method == "learned" else reviews[:15_000], method)
            for method in EXTRACTORS
        },
        "learned, one text a call": rate(analyze, texts[:2000]),
        "TextBlob": rate(SCORERS["TextBlob"][0], texts[:5000]),
        "NLTK pipeline": rate(nltk_pipeline(nltk_data), texts[:1000]),
    }
    pipeline = spacy.load(spacy_model)
    started = time.process_time()
    rates["spaCy small"] = len(list(pipeline.pipe(texts[:500]))) / (time.process_time() - started)
    for name, own in rates.items():
        print(f"{name}: {own:,.0f} reviews per CPU-second, {own / rates['VADER']:.2f} of VADER's")


def main(
    data: Path,
    nltk_data: Path,
    spacy_model: str = "en_core_web_sm",
    reviews: int = 60_000,
    only: str = "",
) -> None:
    """DATA is the folder of public sets. --only takes "quality" or "speed"."""

    table = pq.read_table(data / "en/yelp-vegas/reviews.parquet", columns=["text", "stars"])
    sample = table.take(np.random.default_rng(0).permutation(len(table))[:reviews])
    if only != "speed":
        quality(data / "en", sample)
    if only != "quality":
        speed(sample, nltk_data, spacy_model)


if __name__ == "__main__":
    typer.run(main)
