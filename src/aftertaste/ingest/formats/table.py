"""What every format is read as: named columns of text."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

Lines = NDArray[np.int64]


@dataclass(frozen=True)
class Rows:
    """A batch of rows, and those among them that could not be split into cells."""

    cells: dict[str, pa.Array]
    lines: Lines  # where each row starts; its row number in a format without lines
    broken: list[tuple[int, str]] = field(default_factory=list)  # line and reason
    short: list[int] = field(default_factory=list)  # lines that end before the last column


@dataclass(frozen=True)
class TextTable:
    name: str
    form: str  # for the user: "CSV, cp949"
    columns: list[str]
    read: Callable[[Sequence[str]], Iterator[Rows]]  # these columns, from the top on each call

    def first_cells(self, columns: Sequence[str]) -> dict[str, pa.Array]:
        """The top of these columns, to judge what they hold."""
        rows = next(self.read(columns), None) if columns else None
        return rows.cells if rows else text_columns(columns, [])


def as_array(column: pa.ChunkedArray) -> pa.Array:
    """Unlike `combine_chunks`, this does not copy a column that is in one piece."""
    return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()


def text_columns(names: Sequence[str], rows: Sequence[Sequence[str | None]]) -> dict[str, pa.Array]:
    return {
        name: pa.array([row[position] for row in rows], pa.string())
        for position, name in enumerate(names)
    }
