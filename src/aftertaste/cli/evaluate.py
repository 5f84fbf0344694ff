"""The `evaluate` commands."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from aftertaste.cli.analysis_options import analysis_flags
from aftertaste.cli.evaluate_recommend import recommend
from aftertaste.cli.options import AsJson, reading_flags
from aftertaste.cli.printing import print_json, printable
from aftertaste.settings import VARIANTS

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


def _show(rows: Iterable[dict[str, Any]], as_json: bool) -> None:
    for row in rows:
        if as_json:
            print_json(row)
        else:
            figures = (
                f"{name.replace('_', ' ')} {_cell(value)}"
                for name, value in row.items()
                if name != "method"
            )
            print(printable(f"{row['method']}: {', '.join(figures)}"))


def _cell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(str, value))}]"
    return f"{value:.3f}" if isinstance(value, float) else f"{value:,}"
