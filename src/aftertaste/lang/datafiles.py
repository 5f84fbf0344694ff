"""Find and read a language's data files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDERS = {"en": "english", "ko": "korean"}


def data_folder(code: str) -> Path:
    return Path(__file__).parent / _FOLDERS[code] / "data"


@cache
def settings_of(code: str, name: str) -> dict[str, Any]:
    """Read a TOML file."""
    return tomllib.loads((data_folder(code) / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def word_classes(code: str, name: str) -> dict[str, frozenset[str]]:
    """Read a TOML file of `class = "words apart"`. An underscore is a space within an entry."""
    return {
        label: frozenset(word.replace("_", " ") for word in words.split())
        for label, words in settings_of(code, name).items()
    }
