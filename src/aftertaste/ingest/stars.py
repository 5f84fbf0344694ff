"""Read ratings as people and sites write them."""

import re
import unicodedata
from dataclasses import dataclass

TOP = 5.0
MISSING = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "\\n", "없음"}

_NUMBER = r"(\d{1,4}(?:[.,]\d{0,20})?(?:e[+-]0\d)?)"
_WRITTEN = re.compile(
    rf"(?:rated|rating|별점|평점|별|[★⭐])? ?:? ?(?:(\d{{1,3}})점 만점에 )?{_NUMBER}"
    rf" ?(?:stars?|점|개|[★⭐])? ?(?:(?:/|out of|of) ?{_NUMBER})?"
    r" ?(?:stars?|star rating|bubbles|points?|점)?"
)
_WORDS = {word: str(n) for n, word in enumerate(("one", "two", "three", "four", "five"), start=1)}
_GLYPHS = re.compile(r"([★⭐🌟*]*)(1⁄2|[⯨⯪])?([☆✩]*)")  # NFKC spells ½ as 1⁄2


@dataclass(frozen=True)
class Rating:
    value: float  # 0 is unrated
    out_of: float | None = None  # where the cell itself says

    def stars(self, scale: float) -> float | None:
        """On our scale from 1 to 5, in proportion."""
        return max(1.0, round(self.value * TOP / (self.out_of or scale), 6)) if self.value else None

    def exceeds(self, scale: float) -> bool:
        return self.value > (self.out_of or scale)


def parse_rating(cell: str) -> Rating | None:
    """None if the cell is no rating."""
    if len(cell) > 60:
        return None if cell.strip() else Rating(0)
    text = " ".join(unicodedata.normalize("NFKC", cell).lower().replace("\ufe0f", "").split())
    text = text.removeprefix("'")
    if text in MISSING or text in ("unrated", "not rated", "no rating"):
        return Rating(0)
    if glyphs := _GLYPHS.fullmatch(text.replace(" ", "")):
        full, half, hollow = len(glyphs[1]), bool(glyphs[2]), len(glyphs[3])
        total = full + half + hollow
        return Rating(full + half / 2, total if hollow and total > TOP else None)
    first, space, rest = text.partition(" ")
    if written := _WRITTEN.fullmatch(_WORDS.get(first, first) + space + rest):
        out_of = _number(written[1] or written[3] or "0")
        value = _number(written[2])
        is_share = 0 < value < 1 and value != 0.5 and not out_of  # such as a model's confidence
        return None if is_share else Rating(value, out_of or None)
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
