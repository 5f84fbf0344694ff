"""Other libraries' analysis of English, and the whole job as a user would glue it together.

python -m benchmarks.english_peers REVIEWS.parquet NLTK_DATA
"""

import pickle
import time
from collections.abc import Callable
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import typer
from scipy import sparse
from textblob import TextBlob
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from aftertaste.analysis.extractors.chunking import grammar_patterns
from benchmarks.recommend_peers import fit_als

Peer = Callable[[str], object]
_vader = SentimentIntensityAnalyzer()
# Each scorer, and the distance from zero within which its authors or users call a text neutral.
SCORERS = {
    "VADER": (lambda text: _vader.polarity_scores(text)["compound"], 0.05),
    "TextBlob": (lambda text: TextBlob(text).sentiment.polarity, 0.05),
}


@cache
def nltk_pipeline(nltk_data: Path) -> Peer:
    """The paper's way: Punkt, the perceptron tagger, its grammar, and TextBlob on each chunk."""
    import nltk

    def load(name: str) -> object:  # conda-forge's data predates the formats that NLTK now reads
        return pickle.loads((nltk_data / name).read_bytes())

    punkt = load("tokenizers/punkt/PY3/english.pickle")
    tagger = nltk.PerceptronTagger(load=False)
    tagger.model.weights, tagger.tagdict, tagger.model.classes = load(
        "taggers/averaged_perceptron_tagger/averaged_perceptron_tagger.pickle"
    )
    rules = "\n".join(f"{{{pattern}}}" for pattern in grammar_patterns("en", "chunking-printed"))
    parser, words = nltk.RegexpParser(f"CHUNK: {rules}"), nltk.NLTKWordTokenizer()

    def run(text: str) -> list[float]:
        trees = [
            parser.parse(tagger.tag(words.tokenize(sentence))) for sentence in punkt.tokenize(text)
        ]
        chunks = [chunk for tree in trees for chunk in tree if isinstance(chunk, nltk.Tree)]
        return [
            TextBlob(" ".join(word for word, _ in chunk)).sentiment.polarity for chunk in chunks
        ]

    return run


def _chunks(text: str | None, nltk_data: Path) -> object:
    return nltk_pipeline(nltk_data)(text or "")


def glued(reviews: Path, nltk_data: Path, every: int = 1) -> None:
    """NLTK on all cores, for one review in `every`; then ALS. Prints the seconds of each."""
    table = pq.read_table(reviews)
    nltk_pipeline(nltk_data)
    started = time.perf_counter()
    with Pool() as pool:
        pool.map(partial(_chunks, nltk_data=nltk_data), table["text"].to_pylist()[::every], 50)
    analysed = time.perf_counter()
    user, item = (table[c].combine_chunks().dictionary_encode().indices for c in ("user", "item"))
    fit_als(sparse.coo_array((np.ones(len(table)), (user, item))).tocsr())
    print(analysed - started, time.perf_counter() - analysed)


if __name__ == "__main__":
    typer.run(glued)
