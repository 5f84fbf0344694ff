"""Recognise what a column holds from its header, in English or Korean."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from aftertaste.read_options import ReadOptions

_LONGEST_HEADER = 200
_REMARK = re.compile(r"(?<=\S)\s*(\([^()]*\)|\[[^\[\]]*\])\W*$")  # "Rating (1-5)"


def plain(header: str) -> str:
    """The header without case, spacing and punctuation."""
    folded = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER]).casefold()
    return "".join(filter(str.isalnum, folded))


def is_known(header: str) -> bool:
    return len(header) < _LONGEST_HEADER and bool(_any_pattern().fullmatch(_key(header)))


def rank(kind: str, role: str, header: str) -> int | None:
    """How well a header names a role in a table of reviews or of items: 0 is best."""
    key, patterns = _key(header), _patterns()[kind][role]
    return next((n for n, pattern in enumerate(patterns) if pattern.fullmatch(key)), None)


def best(kind: str, role: str, headers: Iterable[str]) -> list[str]:
    """The headers that name the role best. More than one is a tie."""
    ranks = {h: found for h in headers if (found := rank(kind, role, h)) is not None}
    return [header for header in ranks if ranks[header] == min(ranks.values())]


def named_columns(options: ReadOptions) -> dict[str, str]:
    """The columns that the user chose, by role."""
    roles = _patterns()["review"]
    return {r: str(column) for r, column in options.items() if r in roles and column is not None}


def _key(header: str) -> str:
    return plain(_REMARK.sub("", header[:_LONGEST_HEADER]))


@cache
def _any_pattern() -> re.Pattern[str]:
    ranked = (patterns for roles in _patterns().values() for patterns in roles.values())
    return re.compile("|".join(pattern.pattern for patterns in ranked for pattern in patterns))


@cache
def _patterns() -> dict[str, dict[str, list[re.Pattern[str]]]]:
    kinds = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        kind: {role: list(map(re.compile, patterns)) for role, patterns in roles.items()}
        for kind, roles in kinds.items()
    }
