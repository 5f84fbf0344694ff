"""Find the words of a sentence that give an opinion: the first half of the rule labeller."""

import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from training.korean.topics import Topic, Word, grammar, topic_of, topics

_PREDICATE_TAGS = {
    "VA": ("VA", "XR"), "VV": ("VV",),
    "NNG": ("NNG", "NNP", "MAG", "IC", "XR", "SL", "XSN"),
}  # fmt: skip
_TAIL_TAGS = ("E", "VX", "VCP", "XSA", "XSV")
_NEGATORS = ("안", "못", "덜")


class Token(NamedTuple):
    lemma: str
    tag: str
    start: int
    end: int
    clause: int


@dataclass
class Saying:
    """A run of tokens that may give an opinion, and what its grammar does to it."""

    first: int
    stop: int
    senses: dict[str, Word] = field(default_factory=dict)  # by topic; none for a phrase
    phrase: tuple[float, str] | None = None  # its score and category
    negated: bool = False
    wished: bool = False
    unreal: bool = False

    def sense(self, topic: Topic | None) -> Word | None:
        """The word as said of a topic or, without one, of nothing in particular."""
        if topic is None:
            return next((word for word in self.senses.values() if not word.bound), None)
        return next((self.senses[t.name] for t in topic.lineage if t.name in self.senses), None)


@cache
def _senses() -> dict[str, dict[str, Word]]:
    found: dict[str, dict[str, Word]] = {}
    for topic in topics().values():
        for word in topic.words:
            key = word.stem.replace(" ", "")
            found.setdefault(key, {}).setdefault(topic.name, word)
            has_root = word.kind == "VA" and len(key) > 2 and key.endswith("하")
            if has_root and key[:-1] not in grammar()["homographs"]:  # 깔끔 for 깔끔하다
                found.setdefault(key[:-1], {}).setdefault(topic.name, word)
    return found


@cache
def _prefixes() -> frozenset[str]:
    return frozenset(key[:end] for key in _senses() for end in range(1, len(key) + 1))


@cache
def _phrases() -> list[tuple[float, str, re.Pattern[str]]]:
    fillers = "|".join(grammar()["fillers"] + grammar()["strong"] + grammar()["slight"])
    lines = Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").splitlines()
    phrases = []
    for line in lines:
        if not line.startswith("#"):
            score, category, pattern = line.split(" ", 2)
            pattern = pattern.replace("· ", f"(?:(?:{fillers}) )*").replace("… ", r"(?:\S+ ){0,5}?")
            phrases.append((float(score), category, re.compile(f" {pattern}(?= )")))
    return phrases


def _phrase_runs(tokens: list[Token]) -> dict[int, Saying]:
    line = " " + "".join(f"{token.lemma.replace(' ', '')} " for token in tokens)
    found: dict[int, Saying] = {}
    for score, category, pattern in _phrases():
        for match in pattern.finditer(line):
            first = line.count(" ", 0, match.start())
            stop = first + match.group().count(" ")
            found.setdefault(first, Saying(first, stop, phrase=(score, category)))
    return found


def _word_run(tokens: list[Token], first: int) -> Saying | None:
    """The longest listed word that starts here. It may have particles inside: 맛이 없다."""
    # With no dish before it, the 맛 of 맛이 없다 is itself the feature.
    owned = tokens[first].lemma != "맛" or any(
        topic_of(token.lemma) for token in tokens[max(first - 3, 0) : first]
    )
    key, found = "", None
    for at in range(first, min(first + 6, len(tokens))):
        lemma, tag = tokens[at][:2]
        if key + lemma in _prefixes() and (key or tag[0] not in "JE"):
            key += lemma
        elif (
            key
            and owned
            and not found
            and (lemma in grammar()["fillers"] or lemma in grammar()["strong"])
        ):
            continue
        else:
            break
        # One syllable is too ambiguous without the right tag: 적다 is "few" or "to write".
        senses = {
            topic: word
            for topic, word in _senses().get(key, {}).items()
            if tag[0] not in "JE"
            and (len(key) > 1 or key in "짜늦있" or tag in _PREDICATE_TAGS[word.kind])
        }
        if senses and tag != "VX":
            found = Saying(first, at + 1, senses)
    return found


def _take_tail(saying: Saying, tokens: list[Token]) -> None:
    """Grow a saying over its endings and auxiliaries, and read them."""
    padded = [*tokens, *[Token("", "", 0, 0, 0)] * 3]
    own_stop = at = saying.stop
    while padded[at - 1].tag != "EF":
        last, here, then = padded[at - 1 : at + 2]
        hedged = last.tag == "ETM" and here.lemma in grammar()["hedges"]
        if hedged and "아니" in (then.lemma, padded[at + 2].lemma):
            at += 2 + (then.lemma != "아니")
        elif (
            here.tag.startswith(_TAIL_TAGS)
            or (here.tag == "JKS" and then.tag == "VX")
            or (here.lemma == "하" and last.tag in ("NNG", "XR", "MAG"))
            or (
                here.lemma == "오"
                and last.lemma in ("어", "어서")
                and padded[own_stop - 1].tag == "VV"
            )
            or (
                here.lemma in ("좋", "하") and last.lemma == "으면" and padded[at - 2].lemma == "었"
            )
        ):
            at += 1
        else:
            break
    saying.stop = at
    tail = [token.lemma for token in tokens[own_stop:at]]
    before = tokens[saying.first - 1].lemma if saying.first else ""
    saying.first -= before in _NEGATORS
    saying.negated = (before in _NEGATORS) != any(word in tail for word in ("않", "못하", "아니"))
    saying.wished = "었 으면 좋" in " ".join(tail) or "었 으면 하" in " ".join(tail)
    after = [token.lemma for token in tokens[at : at + 3]]
    denied = tokens[at - 1].tag in ("ETM", "ETN") and any(
        word in after for word in ("없", "없이", "줄", "척")
    )
    saying.unreal = denied or (
        not saying.wished and any(word in grammar()["unreal"] for word in tail)
    )


def _is_modifier(saying: Saying, tokens: list[Token]) -> bool:
    """Whether a noun or adverb only leads up to something: 별로 안 매워요, 보통 맛, 최고의."""
    if tokens[saying.stop - 1].tag not in _PREDICATE_TAGS["NNG"] or saying.stop == len(tokens):
        return False
    last, following = tokens[saying.stop - 1 : saying.stop + 1]
    if following.tag in ("VA", "VV") or following.lemma in _NEGATORS:
        return following.lemma != "하"
    is_compound = following.tag in ("NNG", "NNP") and following.start == last.end
    return following.tag in ("JKS", "JKO", "JKB", "JX") or (
        is_compound and last.lemma in ("보통", "감동", "추천")
    )


def sayings(tokens: list[Token]) -> list[Saying]:
    """The sayings of one sentence, in order."""
    phrases, found, at = _phrase_runs(tokens), [], 0
    while at < len(tokens):
        saying = phrases.get(at) or _word_run(tokens, at)
        if saying is None or (not saying.phrase and _is_modifier(saying, tokens)):
            at += 1
            continue
        _take_tail(saying, tokens)
        found.append(saying)
        at = saying.stop
    return found
