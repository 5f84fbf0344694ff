"""Ways to find the opinions in a review."""

from functools import partial
from typing import Protocol

from aftertaste.analysis.extractors.chunking import chunking
from aftertaste.analysis.extractors.learned import learned
from aftertaste.analysis.extractors.vf2e import vf2e
from aftertaste.analysis.reading import Findings, Reading


class Extractor(Protocol):
    def __call__(self, reading: Reading) -> Findings: ...


EXTRACTORS: dict[str, Extractor] = {
    "learned": learned,
    "chunking": partial(chunking, grammar="chunking"),
    "chunking-printed": partial(chunking, grammar="chunking-printed"),
    "vf2e": vf2e,
}
