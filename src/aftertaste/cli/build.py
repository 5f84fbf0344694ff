"""The `build` command."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from aftertaste.cli.analysis_options import analysis_flags
from aftertaste.cli.options import AsJson, Ray, Workers, WorkspacePath, reading_flags
from aftertaste.cli.printing import counted, print_json, printable
from aftertaste.workspace import Workspace

if TYPE_CHECKING:
    from aftertaste.build.options import BuildReport


@reading_flags
@analysis_flags
def build(
    *,
    files: Annotated[
        list[str] | None,
        Argument(help="Files, folders or archives of reviews; - is standard input."),
    ] = None,
    workspace: WorkspacePath,
    items: Annotated[
        str | None, Option(metavar="FILE", help="The places: names, categories, coordinates.")
    ] = None,
    vectors: Annotated[
        str | None, Option(metavar="KIND", help="The vectors that tell which features are alike.")
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
    analysis: dict[str, Any],
    reading: dict[str, Any],
) -> None:
    """Analyse reviews into a workspace, or add to one.

    Reviews that it already has are skipped, and settings stay as they were unless given.

    Example: aftertaste build reviews.csv --items places.csv -w town
    """
    report = Workspace(workspace).build(
        *files or (), items=items, vectors=vectors, workers=workers, ray=ray, **analysis, **reading
    )
    if as_json:
        print_json(report)
    else:
        print(*map(printable, _summary(report, str(workspace))), sep="\n")


def _summary(report: "BuildReport", workspace: str) -> list[str]:
    lines = [
        f"Read {counted(report.read, 'row')}: {report.added:,} added, "
        f"{counted(report.duplicates, 'duplicate')}, {report.rejected:,} rejected."
    ]
    unread = {"empty": report.empty, "unsupported": report.unsupported, "too long": report.too_long}
    if any(unread.values()):
        counts = ", ".join(f"{count:,} {status}" for status, count in unread.items() if count)
        lines.append(f"Texts among the added that only count for their stars: {counts}.")
    if report.problems:
        lines.append(f"Each rejected row's line and reason are in {report.problems}.")
    analysed, held = counted(report.analysed, "review"), counted(report.reviews, "review")
    return [*lines, f"Analysed {analysed}. {workspace} now holds {held}."]
