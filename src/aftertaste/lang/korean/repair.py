"""Mend spelling and spacing for a training corpus. Where in doubt, leave the text alone."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from aftertaste.lang.korean.morphemes import kiwi
from aftertaste.lang.korean.spelling import clean

if TYPE_CHECKING:
    from kiwipiepy import Token

_WORD = re.compile("(?<![가-힣])[가-힣]{2,8}(?![가-힣])")
_CONTEXT = 12  # characters on each side
_GAIN = 9.0  # in log-probability
# Vowels that sound alike, and those typed for fun (주셔서 as 쥬셔서), with what was meant.
_VOWELS = {
    unicodedata.normalize("NFKC", typed): unicodedata.normalize("NFKC", meant)
    for typed, meant in ("ㅐㅔ", "ㅔㅐ", "ㅚㅙ", "ㅙㅚ", "ㅠㅜ", "ㅛㅗ")
}
_STARTS_A_WORD = re.compile("N|M|I|V[VAX]|VCN|XR|XPN")
_MAY_END_A_WORD = re.compile("J|E|M|I|N|XS[NM]|Z_CODA|SF|SP")
_SHORT_WORDS = frozenset("잘못안다또좀더넘꼭참늘제한두세네몇")


def repair(text: str) -> str:
    """Mend misspellings, then add missing spaces. No space is removed, and no word restyled."""
    return add_spaces(mend_spelling(text))


def mend_spelling(text: str) -> str:
    """Apply our list of misspellings, then change a vowel where Kiwi much prefers the result."""
    text = clean(text).text
    tokens = kiwi().tokenize(text, typos="basic")
    suspect = {at for token in tokens if token.typo_cost for at in range(token.start, token.end)}

    def mended(word: re.Match[str]) -> str:
        before = text[max(word.start() - _CONTEXT, 0) : word.start()]
        after = text[word.end() : word.end() + _CONTEXT]

        def likelihood(spelling: str) -> float:
            return kiwi().analyze(before + spelling + after)[0][1]

        places = [at - word.start() for at in range(*word.span()) if at in suspect]
        guesses = [guess for guess in _with_another_vowel(word[0], places) if _is_known(guess)]
        if not guesses:
            return word[0]
        best = max(guesses, key=likelihood)
        return best if likelihood(best) - likelihood(word[0]) > _GAIN else word[0]

    return _WORD.sub(mended, text)


def _with_another_vowel(word: str, places: list[int]) -> Iterator[str]:
    for at in places:
        first, vowel, *coda = list(unicodedata.normalize("NFD", word[at]))
        if vowel in _VOWELS:
            syllable = unicodedata.normalize("NFC", "".join([first, _VOWELS[vowel], *coda]))
            yield word[:at] + syllable + word[at + 1 :]


def _is_known(word: str) -> bool:
    """Whether it is one everyday word. A name, or a run of fragments, may be spelled any way."""
    tokens = kiwi().tokenize(word)
    stems = sum(bool(_STARTS_A_WORD.match(token.tag)) and token.tag != "VX" for token in tokens)
    return stems == 1 and not any(token.oov or token.tag in ("NNP", "IC") for token in tokens)


def add_spaces(text: str) -> str:
    """Put a space between two words that Kiwi knows. Compound nouns stay as they were typed."""
    tokens = kiwi().tokenize(text, normalize_coda=True)
    cuts = [0, *(token.start for last, token in pairwise(tokens) if _is_boundary(last, token))]
    return " ".join(text[start:end] for start, end in pairwise([*cuts, len(text)]))


def _is_boundary(last: "Token", token: "Token") -> bool:
    if last.end != token.start or not token.len or last.oov or token.oov:
        return False
    if not (_MAY_END_A_WORD.match(last.tag) and _STARTS_A_WORD.match(token.tag)):
        return False
    one_word = (
        (last.tag.startswith("NN") and token.tag.startswith("NN"))
        or (last.form == "어" and token.tag == "VX")  # 시켜주세요, 좋아지다
        or (last.form == "맛" and token.form in ("있", "없", "나"))
        # A lone syllable is more often a piece of a misspelled word than an adverb.
        or (last.tag[0] in "MI" and last.len == 1 and last.form not in _SHORT_WORDS)
    )
    return not one_word
