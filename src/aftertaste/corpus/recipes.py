"""The paper's five corpora and ours: each is a cleaner, a segmenter and a labeller."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from xxhash import xxh3_64_intdigest

from aftertaste.analysis import Analyzer
from aftertaste.analysis.labellers import intensity
from aftertaste.corpus.cleaning import Cleaner
from aftertaste.corpus.segments import SEGMENTS, segment_rows

_SPLITS = ("test", "dev", *["train"] * 18)
_LARGEST_SHARE = 2  # when balanced, no label has more than twice the rows of the rarest
_ENOUGH_ROWS = 500  # but none is cut below this


@dataclass
class Account:
    """What went in, and what each step dropped."""

    stars: Counter[int] = field(default_factory=Counter)  # 0 is unrated
    reviews_dropped: Counter[str] = field(default_factory=Counter)
    segments_dropped: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Account") -> None:
        for name, counts in vars(other).items():
            getattr(self, name).update(counts)

    def lines(self, corpus: pa.Table) -> Iterator[str]:
        yield f"Read {self.stars.total():,} reviews. Stars: {_shares(self.stars)}."
        for unit, dropped in (
            ("Reviews", self.reviews_dropped),
            ("Segments", self.segments_dropped),
        ):
            if counts := [f"{count:,} {step}" for step, count in dropped.items() if count]:
                yield f"{unit} dropped: {', '.join(counts)}."
        labels = Counter(corpus["intensity"].to_pylist())
        yield f"Kept {len(corpus):,} segments. Labels: {_shares(labels)}."


def _shares(counts: Counter[int]) -> str:
    total = counts.total() - counts[0]
    return ", ".join(f"{n}: {counts[n] / total:.1%}" for n in range(1, 6)) if total else "none"


@dataclass(frozen=True)
class Recipe:
    cleaner: Cleaner | None
    segmenter: str
    labeller: str
    balanced: bool = False

    def __call__(self, reviews: pa.Table) -> tuple[pa.Table, Account]:
        """The segments of a batch with `review_id`, `text` and `stars`."""
        account = Account(Counter(intensity(reviews["stars"].fill_null(0).to_numpy()).tolist()))
        reviews = reviews.append_column("split", splits(reviews["text"]))
        if self.cleaner:
            reviews = self.cleaner(reviews, account.reviews_dropped)
        about = reviews.select(["review_id", "split"]).to_pylist()
        analyzer = Analyzer(segmenter=self.segmenter, labeller=self.labeller)
        rows = []
        account.reviews_dropped["unreadable or unrated"] = len(reviews)
        for read, reading in analyzer.readings(reviews):
            account.reviews_dropped["unreadable or unrated"] -= len(read)
            for review, fields in segment_rows(reading):
                account.segments_dropped["with personal details"] += fields is None
                rows += [about[read[review]] | fields] if fields else []
        return pa.Table.from_pylist(rows, SEGMENTS), account

    def gather(self, batches: Iterable[tuple[pa.Table, Account]]) -> tuple[pa.Table, Account]:
        """Join the batches' results, with the steps that need all of them."""
        tables, account = [SEGMENTS.empty_table()], Account()
        for table, own in batches:
            tables.append(table)
            account.add(own)
        corpus = pa.concat_tables(tables)
        steps = {
            "duplicated": self.cleaner and _first_of_each,
            "to balance": self.balanced and _balanced,
        }
        for step, keep in steps.items():
            if keep:
                kept = np.bincount(keep(corpus), minlength=len(corpus)) > 0
                account.segments_dropped[step] = int((~kept).sum())
                corpus = corpus.filter(kept)  # `take` would join the text, and fail past 2 GB
        return corpus, account


_PAPER = Cleaner(30, 200)
RECIPES = {
    "default": Recipe(Cleaner(5), "intensity", "learned", balanced=True),
    "ne": Recipe(None, "none", "stars"),
    "ssle": Recipe(_PAPER, "simple", "adjusted-stars"),
    "ssln": Recipe(_PAPER, "simple", "lexicon"),
    "scile": Recipe(_PAPER, "intensity", "adjusted-stars"),
    "sciln": Recipe(_PAPER, "intensity", "lexicon"),
}


def splits(texts: pa.ChunkedArray) -> pa.Array:
    """By the text as it was written, so that a review and its copies share one in every recipe."""
    digests = (xxh3_64_intdigest((text or "").encode()) for text in texts.to_pylist())
    return pa.array([_SPLITS[digest % len(_SPLITS)] for digest in digests], pa.string())


def _first_of_each(corpus: pa.Table) -> np.ndarray:
    texts = pc.dictionary_encode(corpus["text"].cast(pa.large_string())).combine_chunks()
    return np.unique(texts.indices.to_numpy(), return_index=True)[1]


def _balanced(corpus: pa.Table) -> np.ndarray:
    """Thin the common labels at random, within each language."""
    order = np.random.default_rng(0).permutation(len(corpus))
    labels, codes = (corpus[name].to_numpy()[order] for name in ("intensity", "lang"))
    kept = [order[:0]]
    for code in set(codes):
        groups = [order[(codes == code) & (labels == label)] for label in range(1, 6)]
        most = max(_LARGEST_SHARE * min(map(len, groups)), _ENOUGH_ROWS)
        kept += [rows[:most] for rows in groups]
    return np.concatenate(kept)
