"""What a build can be told, and what it reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypedDict

from aftertaste.read_options import ReadOptions


class AnalysisOptions(TypedDict, total=False):
    """The arguments of `Analyzer`. One that is left out keeps the workspace's own setting."""

    method: str | None
    segmenter: str | None
    labeller: str | None
    lexicon: str | PathLike[str] | None
    preprocess: str | Sequence[str] | None
    polarity_of: str | None


class DeriveOptions(TypedDict, total=False):
    vectors: str | None


class BuildOptions(ReadOptions, AnalysisOptions, DeriveOptions, total=False):
    workers: int | None
    ray: str | None


@dataclass(frozen=True)
class BuildReport:
    """Every row is accounted for: read = added + duplicates + rejected."""

    read: int
    added: int
    duplicates: int
    rejected: int
    empty: int  # these three are among the added: their stars count, though their text does not
    unsupported: int
    too_long: int
    analysed: int  # in this run; the others' analyses were on disk
    reviews: int  # in the workspace now
    problems: Path | None  # a CSV file with each rejected row's line and reason
