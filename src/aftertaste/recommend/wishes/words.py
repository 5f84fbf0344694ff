"""Count the words of each item's reviews, for what a wish names and no remark does."""

import string

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.graph.edges import whole
from aftertaste.graph.evidence import BATCH, Evidence
from aftertaste.graph.matrices import Sparse, row_of_each, tally
from aftertaste.lang.tokens import Floats

MOST_WORDS = 100_000
_MARKS = f"{string.punctuation}“”‘’…"
_SATURATION, _LENGTH_WEIGHT = 6, 0.75  # BM25's k1 and b


def word_uses(evidence: Evidence) -> tuple[list[str], Sparse]:
    """The commonest words, and words by items. Cutting at spaces is many times faster than
    tokenising, and leaves only the distinct words to be lemmatised."""
    numbers: dict[str, int] = {}
    cells = []
    for first in range(0, len(evidence.item), BATCH):
        texts = whole(evidence.reviews["text"][first : first + BATCH]).fill_null("")
        pieces = pc.utf8_split_whitespace(texts)
        written = pieces.flatten().dictionary_encode()
        words = pc.utf8_lower(pc.utf8_trim(written.dictionary, _MARKS)).dictionary_encode()
        known = np.array(
            [numbers.setdefault(w, len(numbers)) for w in words.dictionary.to_pylist()], int
        )
        word = known[words.indices.to_numpy()][written.indices.to_numpy()]
        item = evidence.item[first + pc.list_parent_indices(pieces).to_numpy()]
        counts = tally(word, item, 1, (len(numbers), len(evidence.items)))
        cells.append((row_of_each(counts.indptr), counts.indices, counts.data))
    word, item, count = map(np.concatenate, zip(*cells, strict=True))
    uses = tally(word, item, count, (len(numbers), len(evidence.items)))
    kept = np.argsort(-uses.sum(axis=1), kind="stable")[:MOST_WORDS]
    return pc.utf8_slice_codeunits(
        pa.array(list(numbers), pa.string()).take(kept), 0, 40
    ).to_pylist(), uses[kept]


def bm25(uses: Floats, reviews: Floats) -> Floats:
    """One word's score at each item, whose length is its number of `reviews`."""
    using, reviewed = np.count_nonzero(uses), reviews[reviews > 0]
    rarity = np.log1p((len(reviewed) - using + 0.5) / (using + 0.5))
    length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * reviews / reviewed.mean()
    return rarity * uses / (uses + _SATURATION * length)
