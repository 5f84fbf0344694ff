"""Mend spelling and spacing for a training corpus. Where in doubt, leave the text alone."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from aftertaste.lang.korean.morphemes import kiwi
from aftertaste.lang.korean.spelling import clean

if TYPE_CHECKING:
    from kiwipiepy import Token

_WORD = re.compile("[가-힣]+")
_LONGEST_WORD = 12
_GAIN = 6.0  # in log-probability, beyond Kiwi's own cost for the typo
_STARTS_A_WORD = re.compile("N|M|I|V[VAX]|VCN|XR|XPN")
_MAY_END_A_WORD = re.compile("J|E|M|I|N|XS[NM]|Z_CODA|SF|SP")


def repair(text: str) -> str:
    """Mend misspellings, then add missing spaces. No space is removed, and no word restyled."""
    return add_spaces(mend_spelling(text))


def mend_spelling(text: str) -> str:
    """Take Kiwi's correction of a word only if it is far likelier than the word as typed."""
    text = clean(text).text
    tokens = kiwi().tokenize(text, typos="basic_with_continual")
    mended = list(text)
    at = 0
    for word in _WORD.finditer(text):
        inside = []
        while at < len(tokens) and tokens[at].start < word.end():
            inside += [tokens[at]] if tokens[at].start >= word.start() else []
            at += 1
        if len(word[0]) <= _LONGEST_WORD and any(token.typo_cost for token in inside):
            context = (
                text[max(word.start() - 12, 0) : word.start()],
                text[word.end() : word.end() + 8],
            )
            mended[word.start() : word.end()] = _corrected(word[0], inside, *context)
    return "".join(mended)


def _corrected(word: str, tokens: Sequence["Token"], before: str, after: str) -> str:
    if any(token.tag in ("Z_CODA", "NNP") or token.oov for token in tokens):
        return word  # 좋아용 is a style, and a name may be spelled any way
    joined = "".join(kiwi().join(tokens).split())
    if len(joined) != len(word):
        return word
    # Joining also regularises the rest of the word (했어 to 하였어), so take only the typo's syllables.
    wrong = {
        at - tokens[0].start
        for token in tokens
        if token.typo_cost
        for at in range(token.start - 1, token.end)
    }
    if any(
        typed != new and at not in wrong
        for at, (typed, new) in enumerate(zip(word, joined, strict=True))
    ):
        return word
    typed, corrected = (
        kiwi().analyze(before + spelling + after)[0][1] for spelling in (word, joined)
    )
    return joined if corrected - typed > _GAIN else word


def add_spaces(text: str) -> str:
    tokens = kiwi().tokenize(text, normalize_coda=True)
    cuts = [0]
    for last, token in zip(tokens, tokens[1:], strict=False):
        if last.end == token.start and token.len and _is_boundary(last, token):
            cuts.append(token.start)
    return " ".join(
        text[start:end] for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True)
    )


def _is_boundary(last: "Token", token: "Token") -> bool:
    if (
        last.oov
        or token.oov
        or not (_STARTS_A_WORD.match(token.tag) and _MAY_END_A_WORD.match(last.tag))
    ):
        return False
    if token.tag == "VX" and last.form in ("어", "아"):
        return False  # 시켜주세요 may be written either way, and 좋아지다 only so
    return not (last.tag.startswith("NN") and token.tag.startswith("NN")) and (
        last.form,
        token.form,
    ) != ("맛", "없")
