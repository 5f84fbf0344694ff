"""Korean opinions beside their peers, in one run: quality, repair, then reviews per CPU-second."""

import re
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import typer
from kiwipiepy import Kiwi
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import balanced_accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from aftertaste import Analyzer
from aftertaste.evaluate.opinions import evaluate_opinions, macro_f1
from aftertaste.lang.korean.repair import add_spaces, mend_spelling
from training.korean.sets import Review, aspect_rated, starred

CASES = Path(__file__).parents[1] / "tests/analysis/opinions.jsonl"
# The categories of a complaint, and those whose stars say that there is one.
COMPLAINTS = {"food": ("food", "drinks", "portion"), "delivery": ("delivery", "service")}
COMPLAINT_SHARE = 0.3

Scorer = Callable[[list[str]], Sequence[float | None]]


def analysed(texts: Sequence[str], **options: str) -> pa.Table:
    return Analyzer(**options)(pa.table({"text": texts}))


def scorers(training: list[Review]) -> dict[str, Scorer]:
    svm = make_pipeline(
        TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 3), min_df=3, sublinear_tf=True),
        LinearSVC(C=0.1, class_weight="balanced"),
    ).fit([review.text for review in training], [review.stars["all"] for review in training])
    return {
        "learned": lambda texts: analysed(texts)["score"].to_pylist(),
        "lexicon": lambda texts: analysed(texts, labeller="lexicon")["score"].to_pylist(),
        "TF-IDF and SVM": svm.predict,
    }


def stars_and_polarity(data: Path) -> None:
    """A review without a score, such as "...", counts as a miss."""
    sets = {
        "Suwon test": starred(data / "yogiyo-suwon-2019", "test"),
        "Kakao cafes": starred(data / "kakaomap-cafe"),
    }
    sentences = pq.read_table(data / "kakaomap-sentences/labels.parquet").to_pydict()
    for name, score in scorers(starred(data / "yogiyo-suwon-2019", "train")).items():
        for title, reviews in sets.items():
            found = [n and int(n + 0.5) for n in score([review.text for review in reviews])]
            f1 = macro_f1([int(review.stars["all"]) for review in reviews], found)
            print(f"{name}, {title} ({len(reviews):,}): macro-F1 {f1:.3f}")
        positive = [bool(n and n >= 3) for n in score(sentences["text"])]
        accuracy = balanced_accuracy_score(list(map(bool, sentences["positive"])), positive)
        print(f"{name}, Kakao sentences: balanced accuracy {accuracy:.3f}")


def complaints(data: Path) -> None:
    """The other reviews are weighted, which gives the mean over all ways to resample them."""
    reviews = aspect_rated(data, "test")
    opinions = analysed([review.text for review in reviews])["opinions"].to_pylist()
    for name, categories in COMPLAINTS.items():
        rated_low = np.array([min(r.stars[c] for c in categories) <= 2 for r in reviews])
        found = np.array(
            [
                any(o["polarity"] == "negative" and o["category"] in categories for o in row)
                for row in opinions
            ]
        )
        recall, false_alarms = found[rated_low].mean(), found[~rated_low].mean()
        precision = recall / (recall + false_alarms * (1 / COMPLAINT_SHARE - 1))
        f1 = 2 * precision * recall / (precision + recall)
        print(
            f"{name} complaints ({rated_low.sum()}): F1 {f1:.3f}, "
            f"precision {precision:.2f}, recall {recall:.2f}"
        )


def _gaps(text: str) -> set[int]:
    return set(np.cumsum([len(word) for word in text.split()])[:-1].tolist())


def spacing(data: Path, kiwi: Kiwi) -> None:
    """F1 over the places where the gold text has a space."""
    for path in sorted(data.glob("spacing/*.txt")):
        lines = path.read_text(encoding="utf-8").splitlines()
        gold = [line.replace("▁", "").replace("▔", " ") for line in lines]
        typed = [line.replace("▔", "").replace("▁", " ") for line in lines]
        for name, mend in {"as typed": str, "repair": add_spaces, "Kiwi.space": kiwi.space}.items():
            pairs = [
                (_gaps(right), _gaps(mend(text))) for right, text in zip(gold, typed, strict=True)
            ]
            f1 = 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)
            print(f"spacing F1, {path.stem}, {name}: {f1:.3f}")


def spelling(data: Path, kiwi: Kiwi) -> None:
    """An edited word helps or harms as it raises or lowers the count of gold morphemes found."""
    effects: Counter[int] = Counter()
    for path in sorted(data.glob("typo/*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            typed, morphemes = line.split("\t")
            gold = Counter(morpheme.rpartition("/")[0] for morpheme in morphemes.split())

            def right(text: str, gold: Counter[str] = gold) -> int:
                return (Counter(token.form for token in kiwi.tokenize(text)) & gold).total()

            mended = mend_spelling(typed)
            for word in re.finditer(r"\S+", typed):
                if (new := mended[word.start() : word.end()]) != word[0]:
                    edited = typed[: word.start()] + new + typed[word.end() :]
                    effects[np.sign(right(edited) - right(typed))] += 1
    print(f"spelling: of {effects.total()} edits, {effects[1]} help and {effects[-1]} harm")


def speed(texts: list[str], kiwi: Kiwi) -> None:
    """Take turns over fresh batches, so that a busy machine slows both alike."""
    analyzer = Analyzer()
    runs: dict[str, Callable[[list[str]], object]] = {
        "Kiwi.tokenize": lambda batch: [kiwi.tokenize(text) for text in batch],
        "learned": lambda batch: analyzer(pa.table({"text": batch})),
    }
    seconds = dict.fromkeys(runs, 0.0)
    for run in runs.values():
        run(["맛있어요"])
    for first in range(0, len(texts), 2000):
        for name, run in runs.items():
            started = time.process_time()
            run(texts[first : first + 2000])
            seconds[name] += time.process_time() - started
    for name, spent in seconds.items():
        print(
            f"{name}: {len(texts) / spent:,.0f} reviews per CPU-second, "
            f"{seconds['Kiwi.tokenize'] / spent:.2f} of Kiwi's"
        )


def main(data: Path, only: str = "") -> None:
    """DATA is the folder of public sets. --only takes "quality", "repair" or "speed"."""
    data /= "ko"
    if only in ("", "quality"):
        stars_and_polarity(data)
        complaints(data)
        print("cases:", evaluate_opinions(CASES, Analyzer())["right_ko"])
    kiwi = Kiwi(num_workers=1)
    if only in ("", "repair"):
        spacing(data, kiwi)
        spelling(data, kiwi)
    if only in ("", "speed"):
        speed(
            [review.text for review in starred(data / "yogiyo-suwon-2019", "test")][:10_000], kiwi
        )


if __name__ == "__main__":
    typer.run(main)
