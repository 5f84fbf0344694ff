"""The `evaluate recommend` command."""

from typing import Annotated

from typer import Option

from aftertaste.cli.options import AsJson, WorkspacePath
from aftertaste.cli.printing import print_json
from aftertaste.recommend import METHODS
from aftertaste.settings import VARIANTS
from aftertaste.workspace import Workspace

_ROW = "{:<17} {:<17} {:>6} {:>7} {:>16} {:>7} {:>9} {:>8} {:>9} {:>10}"
_HEADER = "extractor method cases NDCG 95%-interval recall precision coverage new-users rare-items"
_FIGURES = "ndcg", "recall", "precision", "coverage", "ndcg_new_users", "ndcg_rare_items"


def recommend(
    *,
    workspace: WorkspacePath,
    method: Annotated[
        list[str] | None,
        Option(metavar="M", help=f"Only this one of: {', '.join(METHODS)}, wish. May be repeated."),
    ] = None,
    extractor: Annotated[
        list[str] | None,
        Option(
            metavar="M",
            help=f"Also build the graph with one of: {', '.join(VARIANTS['method'])}; or with all.",
        ),
    ] = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many places to rank.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Rebuild from the earlier reviews, and score every method on the latest tenth.

    Example: aftertaste evaluate recommend -w town --extractor chunking --extractor vf2e
    """
    rows = Workspace(workspace).evaluate_recommend(
        methods=method or (), extractors=extractor or (), k=k
    )
    for number, row in enumerate(rows):
        if as_json:
            print_json(row)
            continue
        if not number:
            print(_ROW.format(*_HEADER.split()))
        ndcg, *others = ("-" if row[name] is None else f"{row[name]:.4f}" for name in _FIGURES)
        interval = "{:.4f} to {:.4f}".format(*row["ndcg_interval"])
        print(
            _ROW.format(row["extractor"], row["method"], row["cases"], ndcg, interval, *others),
            flush=True,
        )
