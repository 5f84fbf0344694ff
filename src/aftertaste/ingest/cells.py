"""Small operations on columns of text."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

# For stars and dates only: as an id or a text, each of these is itself.
MISSING = {"", "-", "–", "—", "?", "n/a", "na", "#n/a", "nan", "nat", "none", "null", "\\n", "없음"}
STRAY_SHARE = 0.2  # more odd cells than this are no slips: the column means something else


def trim(cells: pa.Array) -> pa.Array:
    """An id is the same with spaces around it, and with its accents stored apart."""
    if not pc.all(pc.string_is_ascii(cells), min_count=0).as_py():
        cells = pc.utf8_normalize(cells, "NFC")
    return pc.utf8_trim(cells, " \t\r\n\xa0\u3000\u200b\ufeff")


def blank_to_null(cells: pa.Array) -> pa.Array:
    blank = pc.or_(pc.utf8_is_space(cells), pc.equal(pc.binary_length(cells), 0))
    return pc.if_else(blank, None, cells) if blank.true_count else cells


def distinct_cells(cells: pa.Array) -> tuple[list[str], NDArray[np.int32]]:
    """The different values, and which of them each cell has."""
    encoded = cells.fill_null("").dictionary_encode()
    return encoded.dictionary.to_pylist(), encoded.indices.to_numpy()


def as_mask(flags: pa.Array) -> Mask:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def shown(cell: str | None) -> str:
    """A cell, short enough for a message."""
    return repr(cell if cell is None or len(cell) <= 30 else cell[:29] + "…")
