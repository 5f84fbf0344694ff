"""Clean reviews for a corpus (Kim et al. 2022). Stored text is never changed."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import pyarrow as pa

from aftertaste.lang import LANGUAGES, detect
from aftertaste.settings import LONGEST_TEXT

_EMOTICON = re.compile(
    r"<br ?/?>|[:;=]-?(?:[)(]+|[DPp]\b)|<3\b|[ㄱ-ㅣ\u1100-\u11ff]+|\b[Tt]_[Tt]\b"
)
# The characters of links and addresses stay, so that those can still be recognised.
_SYMBOL = re.compile(r"""[^\w\s.,!?'’"“”$%&/:;()@-]|_""")
_REPEATED = re.compile(r"([.,!?;])[.,!?;]+")
_GAP_BEFORE_MARK = re.compile(r" (?=[.,!?](?:\s|$))")


@dataclass(frozen=True)
class Cleaner:
    """Removes symbols, keeps reviews of some length, then mends spacing and spelling."""

    shortest: int
    longest: int = LONGEST_TEXT

    def __call__(self, reviews: pa.Table, dropped: Counter[str]) -> pa.Table:
        texts = [_without_symbols(text or "") for text in reviews["text"].to_pylist()]
        dropped["too short"] += sum(len(text) < self.shortest for text in texts)
        dropped["too long"] += sum(len(text) > self.longest for text in texts)
        rows = [row for row, text in enumerate(texts) if self.shortest <= len(text) <= self.longest]
        kept = [texts[row] for row in rows]
        mended = [LANGUAGES[code].repair(t) for t, code in zip(kept, detect(kept), strict=True)]
        others = reviews.drop_columns("text").take(pa.array(rows, pa.int64()))
        return others.append_column("text", pa.array(mended, pa.string()))


def _without_symbols(text: str) -> str:
    text = _SYMBOL.sub(" ", _EMOTICON.sub(" ", unicodedata.normalize("NFC", text)))
    return _REPEATED.sub(r"\1", _GAP_BEFORE_MARK.sub("", " ".join(text.split())))
