"""A folder of reviews, their analyses and their graph. Each method only delegates."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Unpack

from aftertaste.errors import choose

if TYPE_CHECKING:
    from aftertaste.build.options import BuildOptions, BuildReport
    from aftertaste.ingest import Source
    from aftertaste.store import Snapshot

# Each method imports what it needs, so that a command loads no more than it uses.

# Each function takes a snapshot and a path, and says how many records it wrote.
EXPORTS = {
    "reviews": "aftertaste.export.tables:export_reviews",
    "opinions": "aftertaste.export.tables:export_opinions",
}


class Workspace:
    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = Path(path).expanduser()

    def __repr__(self) -> str:
        return f"Workspace({str(self.path)!r})"

    def build(
        self, *sources: Source, items: Source | None = None, **options: Unpack[BuildOptions]
    ) -> BuildReport:
        """Add files, folders, archives or data frames of reviews, making the workspace if need be.

        Reviews that are already there are skipped. Settings that are not given stay as they were.
        """
        from aftertaste.build.add import build

        return build(self.path, sources, items, options)

    def export(self, what: str, output: str | PathLike[str]) -> int:
        """Write one of `EXPORTS` in the format of the output's extension, and count its records."""
        write = resolve_name(choose("export", what, EXPORTS))
        return write(self._snapshot(derived=what == "graph"), Path(output).expanduser())

    def forget(self, user: str) -> int:
        """Remove a user from every file of the workspace, and count the reviews removed."""
        from aftertaste.build.forget import forget

        return forget(self.path, str(user))

    def _snapshot(self, *, derived: bool = True) -> Snapshot:
        from aftertaste.build.latest import latest

        return latest(self.path, derived=derived)
