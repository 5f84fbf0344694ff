"""Put typed text into the form that Kiwi reads best, remembering where each character was."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from aftertaste.lang.datafiles import settings_of

_LINE_BREAK = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_BLANK = re.compile("[\x00-\x09\x0e-\x1f\x7f\xa0\u2000-\u200a\u202f\u3000\u3164\ud800-\udfff]")
# NFC and never NFKC, which would fuse ㅋㅠ into 큐.
_SHRINKS = re.compile(
    "[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?"
    "|[\u00ad\u200b\u200c\u200e\u200f\u2060\ufeff]|<br ?/?>"
)


@dataclass(frozen=True)
class Cleaned:
    text: str
    starts: list[int] | range  # of each character, in the original text
    ends: list[int] | range


def clean(text: str) -> Cleaned:
    """Compose decomposed Hangul, drop invisible characters and mend common misspellings."""
    text = _BLANK.sub(" ", _LINE_BREAK.sub("\n", text))
    if not _SHRINKS.search(text):
        return Cleaned(respell(text), range(len(text)), range(1, len(text) + 1))
    kept: list[tuple[str, int, int]] = []
    done = 0
    for match in _SHRINKS.finditer(text):
        kept += [(text[at], at, at + 1) for at in range(done, match.start())]
        found, done = match.group(), match.end()
        if len(found) > 1:
            composed = "\n" if found[0] == "<" else unicodedata.normalize("NFC", found)
            kept.append((composed, *match.span()))
    kept += [(text[at], at, at + 1) for at in range(done, len(text))]
    composed = "".join(row[0] for row in kept)
    return Cleaned(respell(composed), [row[1] for row in kept], [row[2] for row in kept])


def respell(text: str) -> str:
    """Mend the misspellings listed in `spelling.toml`. The length never changes."""
    pattern, right = _misspellings()
    return pattern.sub(lambda match: right[match.group()], text)


@cache
def _misspellings() -> tuple[re.Pattern[str], dict[str, str]]:
    fixes = [
        (*fix.split(">"), group["where"])
        for group in settings_of("ko", "spelling")["group"]
        for fix in group["fixes"].split()
    ]
    fixes.sort(key=lambda fix: -len(fix[0]))
    pattern = re.compile("|".join(wrong + where for wrong, _, where in fixes))
    return pattern, {wrong: right for wrong, right, _ in fixes}
