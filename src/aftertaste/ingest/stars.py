"""Read ratings as people and sites write them."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from aftertaste.errors import AftertasteError
from aftertaste.ingest.cells import MISSING, STRAY_SHARE, Mask, distinct_cells, shown
from aftertaste.read_options import ReadOptions

_TOP = 5.0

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
        return (
            max(1.0, round(self.value * _TOP / (self.out_of or scale), 6)) if self.value else None
        )

    def exceeds(self, scale: float) -> bool:
        return self.value > (self.out_of or scale)


class StarsColumn:
    def __init__(self, name: str, options: ReadOptions) -> None:
        self._name = name
        self._scale = _TOP if (scale := options.get("scale")) is None else scale
        if not 1 < self._scale <= 1000:
            raise AftertasteError(f"--scale is the highest rating, such as 10, and not {scale}.")
        self._filled = self._unreadable = self._over = 0
        self._too_high = self._no_rating = ""  # examples

    def read(self, cells: pa.Array) -> tuple[pa.Array, Mask]:
        """Stars from 1 to 5, and the cells that hold no valid rating."""
        values, codes = distinct_cells(cells)
        ratings = [parse_rating(value) for value in values]
        unreadable = np.array([rating is None for rating in ratings], bool)
        over = np.array([bool(r and r.exceeds(self._scale)) for r in ratings], bool)
        stars = [
            r.stars(self._scale) if r and not r.exceeds(self._scale) else None for r in ratings
        ]
        filled = unreadable | over | np.array([star is not None for star in stars], bool)

        self._filled += int(filled[codes].sum())
        self._unreadable += int(unreadable[codes].sum())
        self._over += int(over[codes].sum())
        if over.any():
            self._too_high = values[over.argmax()]
        if unreadable.any():
            self._no_rating = values[unreadable.argmax()]
        if self._filled >= 1000:
            self.check()
        return pa.array(stars, pa.float64()).take(codes), (unreadable | over)[codes]

    def check(self) -> None:
        """Stop if the odd cells are too many to be slips."""
        if self._over > max(1, STRAY_SHARE * self._filled):
            raise AftertasteError(
                f"{self._name} has ratings above {self._scale:g}, such as {shown(self._too_high)}. "
                "Give the highest possible rating, as in --scale 10."
            )
        if self._unreadable > max(2, self._filled / 2):
            raise AftertasteError(
                f"{self._name} holds no ratings: it has values such as {shown(self._no_rating)}. "
                "Name the right column with --stars, or give --stars none."
            )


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
        return Rating(full + half / 2, total if hollow and total > _TOP else None)
    first, space, rest = text.partition(" ")
    if written := _WRITTEN.fullmatch(_WORDS.get(first, first) + space + rest):
        out_of = _number(written[1] or written[3] or "0")
        value = _number(written[2])
        is_share = 0 < value < 1 and value != 0.5 and not out_of  # such as a model's confidence
        return None if is_share else Rating(value, out_of or None)
    return None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
