"""Conjugate stems and fit particles, for the sentence generator."""

import random
import re
from functools import cache

from aftertaste.lang.korean.morphemes import kiwi

_PARTICLES = {
    "이랑": "랑",
    "이": "가",
    "은": "는",
    "을": "를",
    "과": "와",
}  # after a consonant: a vowel
_AFTER_CONSONANT = {after_vowel: particle for particle, after_vowel in _PARTICLES.items()}
_PARTICLE = re.compile(r"<([^<>:]+)([^<>]*)>(이랑|[이가은는을를과와랑])(?![가-힣])")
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
_FINAL = ("어요", "어요", "어요", "어요", "습니다", "습니다", "네요", "네요", "음", "음", "다", "더라고요", "고요", "어용", "어여")  # fmt: skip
_TAGS = {"은": "ETM", "을": "ETM", "음": "ETN", "었": "EP"}


def _has_coda(word: str) -> bool:
    return "가" <= word[-1] <= "힣" and (ord(word[-1]) - ord("가")) % 28 > 0


def fit_particles(marked: str) -> str:
    """Make the particle after each <feature> agree with its last sound."""

    def fitted(match: re.Match[str]) -> str:
        particle = _AFTER_CONSONANT.get(match[3], match[3])
        return f"<{match[1]}{match[2]}>{particle if _has_coda(match[1]) else _PARTICLES[particle]}"

    return _PARTICLE.sub(fitted, marked)


@cache
def conjugate(stem: str, ending: str, kind: str = "VA") -> str:
    """Add an ending to an adjective or verb, or to a noun by way of the copula."""
    if kind == "NNG":
        stem += "이"
    if ending in _PLAIN_ENDINGS:
        return stem + ending
    copula = kind == "NNG" or stem.endswith(("적이", "별로이", "스타일이", "취향이"))
    if ending == "었" and (stem.endswith("아니") or (copula and _has_coda(stem[:-1]))):
        return stem + ending
    if copula and ending.startswith("어"):
        polite = "이에" if _has_coda(stem[:-1]) else "예"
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
