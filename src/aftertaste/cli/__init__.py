"""The command line. A command imports the library only once it runs, so that help is quick."""

import io
import sys

from typer import Typer

from aftertaste.cli import evaluate
from aftertaste.cli.analyze import analyze
from aftertaste.cli.build import build
from aftertaste.cli.demo import demo
from aftertaste.cli.draft import draft
from aftertaste.cli.export import export
from aftertaste.cli.forget import forget
from aftertaste.cli.printing import note, show_notes
from aftertaste.cli.recommend import recommend
from aftertaste.cli.report import report
from aftertaste.cli.serve import serve
from aftertaste.cli.train import train
from aftertaste.errors import AftertasteError

app = Typer(
    help="Opinions, a knowledge graph and explained recommendations from reviews.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (demo, analyze, build, recommend, report, draft, train, export, forget, serve):
    app.command()(command)
app.add_typer(evaluate.app, name="evaluate")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack Hangul
    show_notes()
    try:
        app()
    except AftertasteError as error:
        note(str(error))
        sys.exit(2)
