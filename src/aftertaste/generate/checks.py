"""Refuse a generated segment that a customer could not sign."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from aftertaste.analysis import labellers
from aftertaste.analysis.extractors.learned import learned
from aftertaste.analysis.reading import Reading
from aftertaste.generate.prompts import SLOT, Prompt
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Spans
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
    code = formed[0][0].lang
    reading = Reading.of(LANGUAGES[code], [text for _, text, _ in formed])
    tokens, found = reading.tokens, learned(reading)
    where = np.array([(row, *span) for row, entry in enumerate(formed) for span in entry[2]], int)
    row, start, end = where.reshape(-1, 3).T
    keywords = Spans(
        np.searchsorted((tokens.text << 20) + tokens.end, (row << 20) + start, "right"),
        np.searchsorted((tokens.text << 20) + tokens.start, (row << 20) + end),
    )
    given = np.zeros(len(tokens), bool)
    given[keywords.members()[0]] = True

    harmless = set(settings_of(code, "drafting")["harmless"].split())
    named = reading.tagged_as("noun")
    named[found.feature.members()[0]] = True
    foreign = np.array([bool(lemma) and lemma not in harmless for lemma in reading.lemmas])
    invented = reading.reviews.sum(
        named & foreign[tokens.form] & ~given & ~reading.is_word("stopword")
    )
    telling = (reading.tagged_as("noun") | (reading.tagged.opinion_tags > 0)) & ~given

    plain = {"", *reading.role("stopword"), *reading.role("negator")}

    scores = labellers.learned(reading, reading.reviews).tolist()
    clause_scores = iter(labellers.learned(reading, reading.clauses_around(keywords)).tolist())
    # How each keyword is judged, by the opinions that have it for their feature.
    lean = np.zeros((2, len(tokens)), int)
    token, owner = found.feature.members()
    lean[(found.score[owner] > 3).astype(int), token] = abs(found.score[owner] - 3) >= 0.5
    blamed, praised = (iter(keywords.sum(side).tolist()) for side in lean)

    for row, (prompt, text, _) in enumerate(formed):
        judged = [(next(clause_scores), keyword.grade) for keyword in prompt.keywords]
        judged = judged if len(judged) > 1 else [(scores[row], prompt.intensity)]
        turned = [
            (next(praised), 0, next(blamed))[int(np.sign(keyword.grade - 3)) + 1]
            for keyword in prompt.keywords
        ]
        if invented[row]:
            yield "invented something"
        elif any(turned) or not all(suits(*pair) for pair in judged):
            yield "missed the intensity"
        else:
            own = slice(reading.reviews.first[row], reading.reviews.stop[row])
            said = [reading.lemmas[form] for form in tokens.form[own][telling[own]]]
            # Six bytes join "disappointed" and "disappointment", or 실망하다 and 실망스럽다.
            stems = [lemma.encode()[:6] for lemma in said if lemma not in plain]
            opening = " ".join(text.split()[: 1 + (text.split()[0].lower() in plain)])
            miss = max(abs(score - grade) for score, grade in judged) + len(stems) - len(set(stems))
            yield Segment(text, frozenset([*stems, opening]), miss)
