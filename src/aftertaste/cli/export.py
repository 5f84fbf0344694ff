"""The `export` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aftertaste.cli.options import WorkspacePath
from aftertaste.cli.printing import counted, note
from aftertaste.settings import RECIPES
from aftertaste.workspace import EXPORTS, Workspace


def export(
    what: Annotated[str, Argument(help=f"One of: {', '.join(EXPORTS)}.")],
    workspace: WorkspacePath,
    output: Annotated[
        Path,
        Option(
            "--output",
            "-o",
            help="Where to write. A table's format follows the extension: "
            ".csv, .xlsx, .json, .jsonl or .parquet.",
        ),
    ],
    recipe: Annotated[
        str | None, Option(metavar="R", help=f"For a corpus, one of: {', '.join(RECIPES)}.")
    ] = None,
) -> None:
    """Write out what a workspace holds.

    Example: aftertaste export opinions -w town --output opinions.xlsx
    """
    written = Workspace(workspace).export(what, output, recipe)
    note(f"Wrote {counted(written, 'record')} to {output}.")
