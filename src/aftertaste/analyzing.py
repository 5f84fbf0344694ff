"""Analyse texts, a file or a data frame, without a workspace."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, overload

import pyarrow as pa

from aftertaste.analysis import Analyzer
from aftertaste.errors import AftertasteError
from aftertaste.plumbing.collector import collector_paused
from aftertaste.read_options import ReadOptions
from aftertaste.records import Analysis
from aftertaste.runner import Runner

_log = logging.getLogger(__name__)
_Output = str | os.PathLike[str]


@overload
def analyze(reviews: str, **options: Any) -> Analysis: ...
@overload
def analyze(reviews: object = None, *, output: _Output, **options: Any) -> int: ...
@overload
def analyze(reviews: object = None, **options: Any) -> list[Analysis]: ...
def analyze(
    reviews: object = None,
    *,
    input: object = None,
    output: _Output | None = None,
    workers: int | None = None,
    ray: str | None = None,
    **options: Any,
) -> Analysis | list[Analysis] | int:
    """Find the opinions in one text, or in a list of texts, a data frame or an `input` file.

    One text gives one `Analysis`, and anything else a list in input order. With `output`, the
    results are streamed to that file and their number is returned. `options` are those of
    `Analyzer`, and those that say how to read a file.
    """
    if (reviews is None) == (input is None):
        raise AftertasteError("Give either the text to analyse or an input file.")
    reading: Any = {
        name: options.pop(name) for name in ReadOptions.__annotations__ if name in options
    }
    analyzer, runner = Analyzer(**options), Runner(workers, ray)
    if isinstance(reviews, str):
        tables = iter([analyze_text(analyzer, reviews)])
    else:
        tables = analyze_source(analyzer, input if reviews is None else reviews, reading, runner)
    if output is not None:
        from aftertaste.output import write_tables

        return write_tables(tables, analyzer.schema, output, [input])
    analyses: list[Analysis] = []
    for table in tables:
        with collector_paused():
            analyses += map(Analysis.from_row, table.to_pylist())
    return analyses[0] if isinstance(reviews, str) else analyses


def analyze_text(analyzer: Analyzer, text: str) -> pa.Table:
    table = analyzer(_as_table([text]))
    if table["status"][0].as_py() == "unrated":
        raise AftertasteError(f"The {analyzer.settings.labeller} labeller needs a file with stars.")
    return table


def analyze_source(
    analyzer: Analyzer, source: Any, options: ReadOptions, runner: Runner
) -> Iterator[pa.Table]:
    """Stream a source's analyses, then say how many reviews were not read, and why."""
    # One text needs neither of these, and should not wait for them to load.
    from aftertaste.ingest import in_batches, open_inputs
    from aftertaste.plumbing.progress import progress

    problems: Counter[str | None] = Counter()

    def analysed(batches: Iterator[pa.Table]) -> Iterator[pa.Table]:
        with progress("Analysing") as advance:
            for table in runner.map(analyzer, batches):
                problems.update(table["problem"].to_pylist())
                advance(len(table))
                yield table

    if isinstance(source, list | tuple) or (getattr(source, "ndim", None) == 1):
        yield from analysed(in_batches([_as_table(list(source))]))
    else:
        with open_inputs([source], options, every_row=True) as inputs:
            yield from analysed(inputs.reviews())
    for problem, count in problems.most_common():
        if problem:
            _log.warning(
                "%s of %s reviews not read: %s.", f"{count:,}", f"{problems.total():,}", problem
            )


def _as_table(texts: Sequence[object]) -> pa.Table:
    """Number the texts from 1. A lone surrogate becomes one "?", so that offsets still hold."""
    try:
        valid = [t.encode(errors="replace").decode() if isinstance(t, str) else t for t in texts]
        column = pa.array(valid, pa.string(), from_pandas=True)
    except pa.ArrowException as error:
        raise AftertasteError(
            "A list of reviews must hold only texts. Give a file as input=."
        ) from error
    return pa.table({"review_id": [str(n + 1) for n in range(len(texts))], "text": column})
