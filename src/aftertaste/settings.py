"""The choices that decide what an analysis says, and the names of the variants."""

from collections.abc import Sequence
from dataclasses import dataclass

LONGEST_TEXT = 50_000  # characters; review sites allow 5,000 to 20,000

# The names alone, for help texts, which must not wait for NumPy. A test holds them to the seams.
VARIANTS = {
    "method": ("learned", "chunking", "chunking-printed", "vf2e"),
    "segmenter": ("none", "simple", "intensity"),
    "labeller": ("learned", "stars", "adjusted-stars", "lexicon", "textblob"),
    "preprocess": ("digits", "punctuation", "contractions", "stopwords", "stem", "lemma"),
    "polarity_of": ("chunk", "sentence"),
}
RECIPES = ("default", "ne", "ssle", "ssln", "scile", "sciln")
ARCHITECTURES = ("gpt2", "bart")
LENGTHS = {"short": 1, "long": 3}  # a draft's fewest sentences


@dataclass(frozen=True)
class AnalysisSettings:
    """Plain values, so that a workspace can store them as JSON."""

    method: str = "learned"
    segmenter: str = "intensity"
    labeller: str = "learned"
    words: Sequence[tuple[str, int]] = ()  # the user's own, graded from -2 to 2; 0 is a dish
    preprocess: Sequence[str] | None = None  # None: the steps that the paper gives the method
    polarity_of: str = "chunk"
    mentions: bool = False
