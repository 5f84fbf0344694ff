"""Korean."""

import re
from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

import numpy as np

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.korean.features import feature_key
from aftertaste.lang.korean.particles import attach
from aftertaste.lang.korean.repair import repair
from aftertaste.lang.korean.tokenizer import tokenize
from aftertaste.lang.tokens import Flags, Tokens

# A syllable, the first letter of a decomposed one, or a run of bare letters such as ㅋㅋㅋ.
_SYLLABLE = re.compile("[가-힣\u1100-\u1112]|[ㄱ-ㅣ]+")
_INFLECTED = frozenset({"VA", "VV", "VCN", "VX"})
_UNINFLECTED = frozenset({"NNG", "NNP", "NR", "MAG", "MM", "IC", "XPN", "SL", "SN", "W_EMOJI"})
_WORD_CLASSES = {"NNP": "NNG", "XR": "NNG", "IC": "NNG", "EC": "E", "EF": "E"}


@lru_cache(maxsize=1 << 17)
def _spelling(form: str) -> tuple[str, str, str, str]:
    """The word, with tags that Kiwi confuses made one; its first and last syllables; its tag."""
    word, _, tag = form.rpartition("/")
    if tag == "SN" and len(word) > 1:
        word = word[0] + "0" * min(len(word) - 1, 5)  # 95분 reads as 90분
    stem = word.removesuffix("하") or word
    return f"{word}/{_WORD_CLASSES.get(tag, tag)}", stem[:2], stem[-1:], tag


@lru_cache(maxsize=1 << 17)
def _lemma(form: str) -> str:
    word, _, tag = form.rpartition("/")
    if tag in _INFLECTED:
        carries_meaning = tag != "VX" or f"{word}다" in word_classes("ko", "roles")["negator"]
        return f"{word}다" if carries_meaning else ""
    if tag == "XR":
        return f"{word}하다"  # 깔끔 on its own
    return word if tag in _UNINFLECTED else ""


class Korean:
    code = "ko"
    name = "Korean"
    lacks = frozenset({"chunking-printed", "vf2e", "textblob"})
    phrase_labeller = "learned"
    negation_reach = (1, 0)  # -지 않다 is inside the opinion's span
    emphasis = 0.0  # its tagger learned from whole reviews, on a scale already stretched
    stand_ins: Mapping[int, str] = MappingProxyType(
        {-2: "형편없/VA", -1: "별로/MAG", 0: "치킨/NNG", 1: "좋/VA", 2: "훌륭하/VA"}
    )

    tokenize = staticmethod(tokenize)
    spelling = staticmethod(_spelling)
    lemma = staticmethod(_lemma)
    feature_key = staticmethod(feature_key)
    repair = staticmethod(repair)
    attach = staticmethod(attach)

    def claim(self, text: str) -> float:
        return len(_SYLLABLE.findall(text))

    def understands(self, tokens: Tokens, count: int) -> Flags:
        """Hangul must outweigh the words in other scripts."""
        syllables = [len(_SYLLABLE.findall(form)) for form in tokens.forms]
        foreign = [form.endswith(("/SH", "/SL")) for form in tokens.forms]
        ours, others = (
            np.bincount(tokens.text, np.array(column, float)[tokens.form], count)
            for column in (syllables, foreign)
        )
        return (ours > 0) & (2 * ours >= others)

    def lexicon_key(self, entry: str) -> str:
        tokens = tokenize([entry])
        return "".join(_lemma(tokens.forms[form]) for form in tokens.form)
