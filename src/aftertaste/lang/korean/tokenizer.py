"""Cut Korean text into morphemes, sentences and clauses."""

from collections.abc import Sequence

import numpy as np

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.korean.morphemes import Morpheme, morphemes
from aftertaste.lang.tokens import Tokens

NOUNS = frozenset({"NNG", "NNP", "SL"})
_MARKS = frozenset({"SF", "SP", "SE", "SO", "SW", "SSC", "W_EMOJI"})  # stay with what precedes
# A word that ends in one of these still waits for its predicate or its noun.
_UNFINISHED = frozenset({"JKS", "JKO", "JKB", "JKG", "JKC", "JX", "JC", "MM", "MAJ"})
_BOUND = ("J", "E", "VX", "VCP", "XS", "NNB")  # tags that cannot start a clause


def tokenize(texts: Sequence[str]) -> Tokens:
    """Tokenise a batch. A form is a lemma and its tag: "맛있/VA"."""
    index: dict[tuple[str, str], int] = {}
    rows: list[tuple[int, int, int, int]] = []
    sentence_starts: list[int] = []
    clause_starts: list[int] = []
    for row, text in enumerate(texts):
        words = morphemes(text)
        for first, stop in _sentences(words):
            sentence_starts.append(len(rows) + first)
            clause_starts += [len(rows) + first + at for at in _clause_starts(words[first:stop])]
        rows += [(index.setdefault(word[:2], len(index)), word[2], word[3], row) for word in words]
    form, start, end, text_row = np.array(rows, np.int64).reshape(-1, 4).T.copy()
    return Tokens(
        forms=[f"{lemma}/{tag}" for lemma, tag in index],
        form=form,
        start=start,
        end=end,
        text=text_row,
        sentence=np.searchsorted(sentence_starts, np.arange(len(rows)), "right") - 1,
        clause=np.searchsorted(clause_starts, np.arange(len(rows)), "right") - 1,
        tags=[tag for _, tag in index],
    )


def _sentences(words: Sequence[Morpheme]) -> list[tuple[int, int]]:
    """Kiwi's sentences, cut also at line ends and polite endings, which often have no full stop."""
    starts = [0] if words else []
    previous, ended = None, False
    for at, word in enumerate(words):
        ended = ended or word.new_sentence or word.new_line
        if word.tag in _MARKS:
            continue
        waits = previous is None or previous.tag in _UNFINISHED  # 치킨은... 별로
        if ended and not waits and not word.tag.startswith(_BOUND):
            starts.append(at)
        previous = word
        ended = word.tag in ("EF", "EC") and word.lemma.endswith(("요", "니다"))
    return list(zip(starts, [*starts[1:], len(words)], strict=False))


def _clause_starts(words: Sequence[Morpheme]) -> list[int]:
    """Cut at every contrast; cut at "and" or "so" only if the rest names something new."""
    classes = word_classes("ko", "clauses")
    cuts: list[tuple[int, bool]] = []
    previous, paused = None, False
    for at, word in enumerate(words):
        if word.tag in _MARKS:
            paused = True
            continue
        if previous and not word.tag.startswith(_BOUND):  # 먹고 싶다 is one predicate
            ending = previous.tag in ("EC", "EF", "ETN")
            turns = word.tag in ("MAJ", "MAG") and word.lemma in classes["turn"]
            if turns or (ending and previous.lemma in classes["contrast"]):
                cuts.append((at, True))
            elif ending and (
                paused or previous.tag == "EF" or previous.lemma in classes["sequence"]
            ):
                cuts.append((at, False))
        previous, paused = word, False
    stops = [at for at, _ in cuts[1:]] + [len(words)]
    return [0] + [
        at
        for (at, firm), stop in zip(cuts, stops, strict=False)
        if firm or any(word.tag in NOUNS for word in words[at:stop])
    ]
