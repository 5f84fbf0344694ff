"""The exceptions that a user's mistake raises."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

Variant = TypeVar("Variant")


class AftertasteError(Exception):
    """A problem that the user can fix. The message is one line that names the cause."""


class Unknown(AftertasteError):
    """A name that is none of the known ones."""


class Unavailable(AftertasteError):
    """The workspace cannot be read just now."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> Unknown:
    """Say that `name` is not a known `kind`, listing the choices or, if many, the nearest."""
    names = list(choices)
    if 0 < len(names) <= 12:
        return Unknown(f"Unknown {kind} {name!r}. Choose from: {', '.join(names)}.")
    nearest = get_close_matches(name, names, n=3)
    hint = f" Nearest: {', '.join(nearest)}." if nearest else ""
    return Unknown(f"Unknown {kind} {name!r}.{hint}")


def choose(kind: str, name: str, variants: Mapping[str, Variant]) -> Variant:
    """Look up a named variant of a seam."""
    if name not in variants:
        raise unknown(kind, name, variants)
    return variants[name]
