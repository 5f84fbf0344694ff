"""Account for every row that was read."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from typing import SupportsInt

import pyarrow as pa

PROBLEMS = pa.schema([("file", pa.string()), ("line", pa.int64()), ("reason", pa.string())])

_log = logging.getLogger(__name__)


@dataclass
class Tally:
    read: int = 0  # rows of reviews, the rejected ones included
    rejected: int = 0
    remarks: Counter[str] = field(default_factory=Counter)  # on rows that were not rejected
    _problems: list[pa.Table] = field(default_factory=list)

    def remark(self, rows: SupportsInt, saying: str) -> None:
        """Count rows under a phrase that follows "3 rows"."""
        if rows:
            self.remarks[saying] += int(rows)

    def list_problems(self, file: str, problems: list[tuple[int, str]]) -> None:
        if problems:
            lines, reasons = zip(*sorted(problems), strict=True)
            self._problems.append(pa.table([[file] * len(lines), lines, reasons], PROBLEMS))

    @property
    def problems(self) -> pa.Table:
        """The file, line and reason of each rejected row."""
        return pa.concat_tables([PROBLEMS.empty_table(), *self._problems])

    def report(self, most: int = 3) -> None:
        """Log the remarks and the first few problems."""
        for remark, rows in self.remarks.items():
            _log.warning("%s %s", f"{rows:,} row{'s' * (rows > 1)}", remark)
        problems = self.problems
        for problem in problems.slice(0, most).to_pylist():
            _log.warning("Rejected line %(line)d of %(file)s: it %(reason)s.", problem)
        if len(problems) > most:
            _log.warning("Rejected %s more.", f"{len(problems) - most:,}")
