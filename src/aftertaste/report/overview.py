"""What a workspace holds, at a glance."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from aftertaste.ingest import read_table
from aftertaste.lang.tokens import Floats
from aftertaste.report.records import Summary
from aftertaste.report.reporter import Reporter


@dataclass(frozen=True)
class Overview:
    whole: Summary
    places: int
    statuses: dict[str, int]
    by_stars: list[float]  # the share of reviews at each level, from 1 to 5
    by_text: list[float]
    rejected: int  # by the last build
    problems: list[dict[str, Any]]  # the first few of those

    @classmethod
    def of(cls, reporter: Reporter, listing: Path) -> Self:
        problems = read_table(listing) if listing.exists() else pa.table({})
        archive = reporter.archive
        statuses = archive.reviews["status"].value_counts().to_pylist()
        return cls(
            reporter.summary(None),
            len(archive.items),
            {row["values"]: row["counts"] for row in statuses},
            _shares(reporter.stars),
            _shares(reporter.scores),
            len(problems),
            problems[:5].to_pylist(),
        )


def _shares(values: Floats) -> list[float]:
    levels = (values[~np.isnan(values)] + 0.5).astype(int).clip(1, 5)
    return (np.bincount(levels, minlength=6)[1:] / max(len(levels), 1)).tolist()
