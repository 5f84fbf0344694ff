"""The `demo` command."""

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from aftertaste.cli.analyze import analysis_lines
from aftertaste.cli.draft import draft_lines
from aftertaste.cli.recommend import lines
from aftertaste.cli.serve import HOST, Port
from aftertaste.workspace import Workspace

SAMPLE = Path(__file__).parents[1] / "demo"
_REVIEWS = (
    "The broth was absolutely incredible, but the fries were cold and the waiter wasn't friendly.",
    "치킨은 바삭하고 맛있는데 배달이 너무 늦었어요.",
)
_REQUESTS = (("u01", None), (None, "quiet place, good ramen, no long wait"), ("k01", None))
_DRAFTS = (("soggy fries, kind driver", 3), ("떡볶이, 배달", 5))


def demo(
    workspace: Annotated[
        Path | None, Option("--workspace", "-w", metavar="DIR", help="Keep the workspace here.")
    ] = None,
    serve: Annotated[bool, Option("--serve", help="Open the web app on it instead.")] = False,
    port: Port = 8000,
) -> None:
    """Build a small made-up sample, then show opinions, recommendations and drafts.

    Example: aftertaste demo --serve
    """
    with tempfile.TemporaryDirectory() as scratch:
        town = Workspace(workspace or Path(scratch, "town"))
        report = town.build(
            SAMPLE / "english.csv", SAMPLE / "korean.csv", items=SAMPLE / "places.csv"
        )
        print(f"\nBuilt {report.reviews} reviews. They, their places and their users are made up.")
        if serve:
            from aftertaste.server import app

            app.serve(town.path, HOST, port, browse=True)
        else:
            _tour(town, str(workspace or "town"))


def _tour(town: Workspace, name: str) -> None:
    from aftertaste.analysis import Analyzer
    from aftertaste.analyzing import analyze_text
    from aftertaste.generate.drafter import Drafter

    for review in _REVIEWS:
        (row,) = analyze_text(Analyzer(), review).to_pylist()
        print(f'\n$ aftertaste analyze "{review}"', *analysis_lines(row), sep="\n")
    for user, want in _REQUESTS:
        flags = f"--user {user}" if user else f'--want "{want}"'
        print(f"\n$ aftertaste recommend -w {name} {flags} -k 2")
        print(*lines(town.recommend(user, want=want, k=2)), sep="\n")
    for keywords, intensity in _DRAFTS:
        print(f'\n$ aftertaste draft --keywords "{keywords}" --intensity {intensity} -n 2')
        print(*draft_lines(Drafter().draft(keywords, intensity, 2, seed=0)), sep="\n")
    print("\nIn a browser: aftertaste demo --serve")
    print("On your own reviews: aftertaste build reviews.csv -w mine")
