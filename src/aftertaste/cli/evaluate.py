"""The `evaluate` commands."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from aftertaste.cli.analysis_options import analysis_flags
from aftertaste.cli.evaluate_recommend import recommend
from aftertaste.cli.options import AsJson, WorkspacePath, reading_flags
from aftertaste.cli.printing import print_json, printable
from aftertaste.settings import VARIANTS
from aftertaste.workspace import Workspace

app = Typer(help="Measure the methods on your own data.", no_args_is_help=True)


@app.command()
@analysis_flags
def opinions(
    *,
    file: Annotated[
        Path, Argument(help="ASTE triplets, cases, labelled sentences, or reviews with stars.")
    ],
    as_json: AsJson = False,
    analysis: dict[str, Any],
) -> None:
    """Score a method on a labelled file.

    Example: aftertaste evaluate opinions test_triplets.txt --method chunking
    """
    from aftertaste.analysis import Analyzer
    from aftertaste.evaluate.opinions import evaluate_opinions

    analyzer = Analyzer(**analysis)
    _show([{"method": analyzer.settings.method, **evaluate_opinions(file, analyzer)}], as_json)


@app.command()
@reading_flags
def keywords(
    *,
    file: Annotated[str, Argument(help="Reviews.")],
    count: Annotated[
        int, Option("--reviews", "-n", min=1, help="How many to draw at random.")
    ] = 1000,
    seed: Annotated[int, Option(min=0, help="The seed of that draw.")] = 0,
    as_json: AsJson = False,
    reading: Any,
) -> None:
    """Compare every method's time and number of keywords.

    Example: aftertaste evaluate keywords reviews.csv
    """
    from aftertaste.evaluate.keywords import evaluate_keywords, sample_reviews

    _show(
        evaluate_keywords(sample_reviews(file, count, seed, reading), VARIANTS["method"]), as_json
    )


app.command()(recommend)


@app.command()
def drafts(
    *,
    workspace: WorkspacePath,
    model: Annotated[
        list[str] | None,
        Option(metavar="DIR", help="A trained generator, or shipped. May be repeated."),
    ] = None,
    sentences: Annotated[int, Option(min=5, metavar="N", help="Held-out references.")] = 300,
    requests: Annotated[int, Option(min=0, metavar="N", help="Each for three drafts.")] = 100,
    encoder: Annotated[
        str | None,
        Option(metavar="MODEL", help="Add BERTScore, by this hub name or folder."),
    ] = None,
    questionnaire: Annotated[
        Path | None, Option(metavar="DIR", help="Write a blind sheet and its key here.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score generators on a workspace's held-out reviews.

    Example: aftertaste evaluate drafts -w town --model shipped --model writer
    """
    rows = Workspace(workspace).evaluate_drafts(
        model or ["shipped"],
        sentences=sentences,
        requests=requests,
        encoder=encoder,
        questionnaire=questionnaire,
    )
    _show(rows, as_json)


@app.command()
def questionnaire(
    key: Annotated[Path, Argument(help="The key that evaluate drafts wrote.")],
    sheets: Annotated[list[Path], Argument(help="The sheets, with x beside each best draft.")],
    as_json: AsJson = False,
) -> None:
    """Tally filled-in questionnaires.

    Example: aftertaste evaluate questionnaire survey/key.csv returned/*.xlsx
    """
    from aftertaste.evaluate.questionnaire import tally

    _show(tally(key, sheets), as_json)


def _show(rows: Iterable[dict[str, Any]], as_json: bool) -> None:
    for row in rows:
        if as_json:
            print_json(row)
        else:
            figures = (
                f"{name.replace('_', ' ')} {_cell(value)}"
                for name, value in row.items()
                if name != "method" and value is not None
            )
            print(printable(f"{row['method']}: {', '.join(figures)}"))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
