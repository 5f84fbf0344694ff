"""The `analyze` command."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from aftertaste.cli.analysis_options import analysis_flags
from aftertaste.cli.options import AsJson, Ray, Workers, reading_flags
from aftertaste.cli.printing import counted, note, printable
from aftertaste.errors import AftertasteError
from aftertaste.runner import Runner

if TYPE_CHECKING:
    import pyarrow as pa

_SIGNS = {"negative": "-", "neutral": "=", "positive": "+"}


@reading_flags
@analysis_flags
def analyze(
    *,
    review: Annotated[str | None, Argument(metavar="[TEXT]", help="One review.")] = None,
    source: Annotated[
        str | None, Option("--input", "-i", metavar="FILE", help="Reviews; - is standard input.")
    ] = None,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write here: .parquet, .jsonl, .json, .csv or .xlsx.",
        ),
    ] = None,
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
    analysis: dict[str, Any],
    reading: Any,
) -> None:
    """Say what a review, or each in a file, praises and criticises, from 1 to 5.

    Example: aftertaste analyze "Superb ramen, but the waiter was rude."
    """
    from aftertaste.analysis import Analyzer
    from aftertaste.analyzing import analyze_source, analyze_text

    analyzer, runner = Analyzer(**analysis), Runner(workers, ray)
    if review is not None and source is None:
        if (
            review.endswith((".csv", ".json", ".jsonl", ".parquet", ".txt", ".xlsx"))
            and " " not in review
        ):
            raise AftertasteError(f"To analyse a file, write: aftertaste analyze --input {review}")
        tables: Iterable[pa.Table] = [analyze_text(analyzer, review)]
    elif source is not None and review is None:
        tables = analyze_source(analyzer, source, reading, runner)
    else:
        raise AftertasteError("Give either a review in quotes, or a file with --input.")

    if output:
        from aftertaste.output import write_tables

        written = write_tables(tables, analyzer.schema, output, [source])
        note(f"Wrote {counted(written, 'review')} to {output}.")
    elif as_json:
        from aftertaste.output import write_json_lines

        write_json_lines(tables, analyzer.schema, sys.stdout.buffer)
    else:
        for row in (row for table in tables for row in table.to_pylist()):
            print(
                *map(printable, analysis_lines(row, f"{row['id']}: " if source else "")), sep="\n"
            )


def analysis_lines(row: dict[str, Any], heading: str = "") -> list[str]:
    if row["status"] != "ok":
        return [f"{heading}Not read ({row['status']}): {row['problem']}."]
    lines = [f"{heading}Intensity {row['intensity']} of 5 (score {row['score']:.2f})"]
    for opinion in row["opinions"]:
        about = f"{opinion['feature'] or '(implied)'} [{opinion['category']}]"
        words = f": {opinion['descriptor']}" if opinion["descriptor"] else ""
        grade = f"{_SIGNS[opinion['polarity']]} {opinion['intensity']}"
        lines.append(f"  {grade}  {about}{words}  “{opinion['quote']}”")
    return lines
