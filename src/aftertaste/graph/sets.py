"""Sets of numbers as ascending arrays. NumPy's own set routines hash, which is far slower here."""

import numpy as np

from aftertaste.lang.tokens import Ints, changes


def union(*sets: Ints) -> Ints:
    filled = [numbers for numbers in sets if len(numbers)]
    if len(filled) == 1:
        return filled[0]
    merged = np.concatenate([np.zeros(0, np.int32), *filled])
    merged.sort(kind="stable")  # which merges runs that are already in order
    return merged[changes(merged)]


def intersection(*sets: Ints) -> Ints:
    common, *others = sorted(sets, key=len)
    for other in others:
        common = common[find(other, common)[1]]
    return common


def find(ascending: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    """The positions, in each array, of the values that both hold."""
    at = ascending.searchsorted(wanted)
    inside = np.flatnonzero(at < len(ascending))
    found = inside[ascending[at[inside]] == wanted[inside]]
    return at[found], found
