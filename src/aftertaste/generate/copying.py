"""Tell whether a text repeats a run of words from the reviews that a generator learned from."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from xxhash import xxh32_intdigest

from aftertaste.graph.sets import find, union
from aftertaste.lang.tokens import Ints

RUN = 8
_NO_WORD = re.compile(r"[^\w\s]")


def fingerprints(texts: Iterable[str]) -> Ints:
    """The ascending hashes of all runs of `RUN` words, whatever their case and punctuation."""
    return union(np.fromiter((run for text in texts for run in _runs(text)), np.uint32)).astype(
        np.uint32
    )


def copies(text: str, known: Ints) -> bool:
    return len(find(known, np.fromiter(_runs(text), np.uint32))[0]) > 0


def _runs(text: str) -> Iterator[int]:
    words = _NO_WORD.sub("", text.lower()).split()
    for first in range(len(words) - RUN + 1):
        yield xxh32_intdigest(" ".join(words[first : first + RUN]).encode())
