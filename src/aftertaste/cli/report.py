"""The `report` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from aftertaste.cli.options import AsJson, Workers, WorkspacePath
from aftertaste.cli.printing import counted, note, print_json, printable
from aftertaste.errors import AftertasteError
from aftertaste.workspace import Workspace

if TYPE_CHECKING:
    from aftertaste.report.records import Report


def report(
    *,
    workspace: WorkspacePath,
    item: Annotated[str | None, Option(metavar="ID", help="A place's id or name.")] = None,
    every: Annotated[bool, Option("--all", help="Every place that has reviews.")] = False,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="An .html, .xlsx or .json file; with --all, a folder.",
        ),
    ] = None,
    kind: Annotated[
        str, Option("--format", metavar="html|xlsx|json", help="Of that folder's files.")
    ] = "html",
    lang: Annotated[
        str | None,
        Option(metavar="en|ko", help="The report's language.", show_default="the reviews'"),
    ] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Say what a place is praised and criticised for. With no place, speak of all the reviews.

    Example: aftertaste report -w town --item "Steam & Ladle" --output steam.html
    """
    source = Workspace(workspace)
    if every and item is not None:
        raise AftertasteError("Give --item or --all, not both.")
    if output and every:
        written = source.write_reports(output, format=kind, lang=lang, workers=workers)
        note(f"Wrote {counted(written, 'report')} to {output}.")
        return
    for made in source.reports(lang=lang) if every else [source.report(item, output, lang=lang)]:
        if as_json:
            print_json(made)
        elif output:
            note(f"Wrote the report to {output}.")
        else:
            show(made)


def show(report: "Report") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from aftertaste.report.sections import sections

    console = Console()
    for title, header, _, rows in sections(report):
        table = Table(
            *header, title=title, title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False
        )
        for row in rows:
            cells = (f"{cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
            table.add_row(*(Text(printable(cell)) for cell in cells))
        console.print(table)
