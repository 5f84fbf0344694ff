"""What a language must provide. The rest of it is data, in its `data` folder.

categories.toml   lemmas that settle a category: `feature-price`, `opinion-portion`, ...
chunking.txt      the chunk grammar, a pattern a line
drafting.toml     the forms and topics of keywords, and what a draft may not say
lexicon.tsv       opinion words, each with a grade from -2 to 2
pages.toml        the wording of reports and web pages
privacy.toml      patterns of addresses and people's names
reasons.toml      the wording of reasons
roles.toml        the tags of a `noun`, an `adjective`, a `mention` and an `ending`; the lemmas
                  that are a `negator` or a `fragment`; the forms that are a `stopword`, a `link`
                  trimmed off a quote, or a `filler` that is no opinion on its own
wishes.toml       how a wish is put; `scales.toml` has its synonyms and opposites
model/            the tagger: encoder.onnx, pairs.onnx and vocabulary.json
"""

from collections.abc import Mapping, Sequence
from typing import Protocol

from aftertaste.lang.tokens import Flags, Tokens


class Language(Protocol):
    code: str
    name: str
    lacks: frozenset[str]  # the extractors and labellers that have no rules for it
    phrase_labeller: str  # the labeller that scores the phrases of the paper's extractors
    negation_reach: tuple[int, int]  # how many tokens before and after a word its negator may be
    emphasis: float  # how far a long text's score is stretched from the middle of the scale
    stand_ins: Mapping[int, str]  # the form read in place of a user's word, by grade; 0 is a dish

    def claim(self, text: str) -> float:
        """How much of the text looks like this language, in words or syllables."""

    def tokenize(self, texts: Sequence[str]) -> Tokens: ...

    def understands(self, tokens: Tokens, count: int) -> Flags:
        """For each of `count` texts, whether it really is in this language."""

    def spelling(self, form: str) -> tuple[str, str, str, str]:
        """What the tagger sees of a form: its word, and three clues for an unknown word."""

    def lemma(self, form: str) -> str:
        """The form's dictionary word, or "" if it has none, as with punctuation."""

    def lexicon_key(self, entry: str) -> str:
        """The lemmas, run together, that a lexicon entry has when it is met in a text."""

    def feature_key(self, text: str) -> str | None:
        """One key for all spellings of a feature, or None for words that name nothing."""

    def repair(self, text: str) -> str:
        """Mend spacing and spelling, for a corpus."""

    def attach(self, word: str, rest: str) -> str:
        """Make text that follows a keyword without a space, such as a particle, agree with it."""
