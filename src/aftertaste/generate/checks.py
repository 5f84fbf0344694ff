"""Refuse a generated segment that a customer could not sign."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from aftertaste.generate.judging import Judged
from aftertaste.generate.prompts import SLOT, Prompt
from aftertaste.lang.datafiles import settings_of
from aftertaste.records import Span

# The scores that a text of each intensity may get.
_LOWEST, _HIGHEST = (1, 1.2, 2.1, 3.4, 4), (2.3, 2.8, 4, 5, 5)
_JUNK = re.compile(r"[<>\d\ufffd$₩@]|\b([^\W_]+) \1\b", re.IGNORECASE)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Segment:
    text: str
    words: frozenset[str | bytes]  # its opening and telling words, which a draft says only once
    miss: float  # how far it is from the intensity asked for, and how much it repeats itself


Verdict = Segment | str  # or why it was refused
_Filled = tuple[Prompt, str, list[Span]]


def suits(score: float, intensity: int) -> bool:
    return _LOWEST[intensity - 1] <= score <= _HIGHEST[intensity - 1]


def check(prompts: Sequence[Prompt], written: Sequence[str | None]) -> list[Verdict]:
    """The prompts are in one language. Only a text that is well formed is read by the analyzer."""
    first = [_filled(prompt, slotted) for prompt, slotted in zip(prompts, written, strict=True)]
    formed = [entry for entry in first if not isinstance(entry, str)]
    read = _read(formed)
    return [entry if isinstance(entry, str) else next(read) for entry in first]


def _filled(prompt: Prompt, slotted: str | None) -> _Filled | str:
    if not slotted or not _WORD.search(slotted):
        return "were unfinished"
    text, spans = prompt.fill(slotted)
    if None in spans:
        return "lost a keyword"
    rules = settings_of(prompt.lang, "drafting")
    own = SLOT.sub(lambda slot: " _" if slot[2] else " _ ", slotted).strip()
    if _JUNK.search(own) or _loops(own) or re.search(rules["flaws"], own, re.X):
        return "were not well formed"
    topics = {keyword.topic for keyword in prompt.keywords}
    for claim in rules["claims"]:
        if topics.isdisjoint(claim["topics"].split()) and re.search(
            claim["words"], own, re.I | re.X
        ):
            return "invented something"
    stop = "." * (text[-1] not in ".!")
    start = text[0] if own[0] == "_" else text[0].upper()
    return prompt, start + text[1:] + stop, [span for span in spans if span]


def _loops(text: str) -> bool:
    words = _WORD.findall(text.lower())
    runs = [" ".join(words[at : at + 3]) for at in range(len(words) - 2)]
    runs = [run for run in runs if "_" not in run]
    return len(set(runs)) < len(runs)


def _read(formed: list[_Filled]) -> Iterator[Verdict]:
    prompts, texts, spans = zip(*formed, strict=True)
    judged = Judged(prompts[0].lang, texts, spans)
    for row, (prompt, text) in enumerate(zip(prompts, texts, strict=True)):
        grades = [keyword.grade for keyword in prompt.keywords]
        aims = list(zip(judged.clause_scores[row], grades, strict=True))
        aims = aims if len(aims) > 1 else [(judged.scores[row], prompt.intensity)]
        turned = any(
            (blamed and grade > 3) or (praised and grade < 3)
            for (blamed, praised), grade in zip(judged.verdicts[row], grades, strict=True)
        )
        if judged.invents[row]:
            yield "invented something"
        elif turned or not all(suits(*aim) for aim in aims):
            yield "missed the intensity"
        else:
            stems = judged.stems(row)
            miss = max(abs(score - grade) for score, grade in aims) + len(stems) - len(set(stems))
            yield Segment(text, frozenset([*stems, judged.opening(row)]), miss)
