"""Count the words of each item's reviews, for what a wish names and no remark does."""

import string

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from aftertaste.graph.evidence import Evidence
from aftertaste.graph.matrices import Sparse, tally
from aftertaste.lang.tokens import Floats, Ints

MOST_WORDS = 100_000
_LONGEST_WORD = 40
_MARKS = f"{string.punctuation}“”‘’…"
_SATURATION, _LENGTH_WEIGHT = 6, 0.75  # BM25's k1 and b


def word_uses(evidence: Evidence) -> tuple[list[str], Sparse]:
    """The commonest words, and words by items. Cutting at spaces is many times faster than
    tokenising, and leaves only the distinct words to be lemmatised."""
    numbers: dict[str, int] = {}
    uses, first = sparse.csr_array((0, len(evidence.items)), dtype=np.float32), 0
    pending: list[tuple[Ints, Ints]] = []
    for batch in evidence.texts():
        pieces = pc.utf8_split_whitespace(batch["text"].fill_null(""))
        item = evidence.item[first + pc.list_parent_indices(pieces).to_numpy()]
        pending.append((_numbered(pieces.flatten(), numbers), item))
        first += len(batch)
        # Adding copies the whole table, so it waits until there is a fair share to add.
        if first == len(evidence.item) or sum(len(i) for _, i in pending) > uses.nnz / 4:
            uses.resize(len(numbers), uses.shape[1])
            word, item = map(np.concatenate, zip(*pending, strict=True))
            uses, pending = uses + tally(word, item, 1, uses.shape), []
    kept = np.argsort(-uses.sum(axis=1), kind="stable")[:MOST_WORDS]
    words = list(numbers)
    return [words[number][:_LONGEST_WORD] for number in kept], uses[kept]


def _numbered(pieces: pa.Array, numbers: dict[str, int]) -> Ints:
    """The number of each piece's word, numbering new words as they come."""
    written = pieces.dictionary_encode()
    words = pc.utf8_lower(pc.utf8_trim(written.dictionary, _MARKS)).to_pylist()
    known = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)
    return known[written.indices.to_numpy()]


def bm25(uses: Floats, reviews: Floats) -> Floats:
    """One word's score at each item, whose length is its number of `reviews`."""
    using, reviewed = np.count_nonzero(uses), reviews[reviews > 0]
    rarity = np.log1p((len(reviewed) - using + 0.5) / (using + 0.5))
    length = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * reviews / reviewed.mean()
    return rarity * uses / (uses + _SATURATION * length)
