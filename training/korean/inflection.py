"""Conjugate stems and fit particles, for the sentence generator."""

import random
import re
from functools import cache

from aftertaste.lang.korean.morphemes import kiwi
from aftertaste.lang.korean.particles import attach, coda

_PARTICLE = re.compile(r"(<([^<>:]+)[^<>]*>)([가-힣]+)")
_PLAIN_ENDINGS = (
    "고",
    "지",
    "진",
    "긴",
    "기",
    "다고",
    "지만",
    "구요",
    "고요",
    "더라고요",
    "던데",
    "다",
    "게",
)
_FINAL = (
    *["어요"] * 4, *["습니다", "네요", "음"] * 2, "다", "더라고요", "고요", "어용", "어여",
)  # fmt: skip
_TAGS = {"은": "ETM", "을": "ETM", "음": "ETN", "었": "EP"}


def fit_particles(marked: str) -> str:
    """Make the particle after each <feature> agree with its last sound."""
    return _PARTICLE.sub(lambda match: match[1] + attach(match[2], match[3]), marked)


@cache
def conjugate(stem: str, ending: str, kind: str = "VA") -> str:
    """Add an ending to an adjective or verb, or to a noun by way of the copula."""
    if kind == "NNG":
        stem += "이"
    if ending in _PLAIN_ENDINGS:
        return stem + ending
    copula = kind == "NNG" or stem.endswith(("적이", "별로이", "스타일이", "취향이"))
    if ending == "었" and (stem.endswith("아니") or (copula and coda(stem[:-1]))):
        return stem + ending
    if copula and ending.startswith("어"):
        polite = "이에" if coda(stem[:-1]) else "예"
        return stem[:-1] + ("이라" if ending == "어" else polite + ending[1:])
    if stem.endswith(("있", "없")) and ending == "은":
        return stem + "는"
    if ending == "는데":
        return conjugate(stem, "은") + "데"
    if ending in ("어용", "어여"):
        return conjugate(stem, "어") + ending[1]
    start, space, last = stem.rpartition(" ")
    tag = "VA-I" if last.endswith(("럽", "껍")) else "VV" if kind == "VV" else "VA"
    return start + space + kiwi().join([(last, tag), (ending, _TAGS.get(ending, "EF"))])


def finish(stem: str, kind: str, link: str | None, past: bool, rng: random.Random) -> str:
    """End a clause with `link`, or else with any sentence ending. A verb tells of the past."""
    ending = link or rng.choice(_FINAL)
    if past or kind == "VV" or rng.random() < 0.3:
        return conjugate(stem, "었", kind) + ending
    return conjugate(stem, ending, kind)
