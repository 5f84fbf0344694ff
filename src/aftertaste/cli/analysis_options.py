"""The flags that choose how reviews are analysed."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from aftertaste.cli.options import flag_group
from aftertaste.settings import VARIANTS, AnalysisSettings


def _flag(name: str, says: str, metavar: str = "NAME", kind: Any = str | None) -> Any:
    default = getattr(AnalysisSettings, name, None)
    choices = f": {', '.join(VARIANTS[name])}" if name in VARIANTS else ""
    flag = f"--{name.replace('_', '-')}"
    return Annotated[
        kind,
        Option(
            flag,
            metavar=metavar,
            help=f"{says}{choices}.",
            show_default=default or False,
            rich_help_panel="Analysis",
        ),
    ]


ANALYSIS_FLAGS = {
    "method": _flag("method", "How to find opinions"),
    "segmenter": _flag("segmenter", "How to cut a review"),
    "labeller": _flag("labeller", "How to score a segment"),
    "lexicon": _flag(
        "lexicon", "Your own dishes and opinion words, one a line", "FILE", Path | None
    ),
    "preprocess": _flag("preprocess", "For the paper's methods, none or some of", "STEPS"),
    "polarity_of": _flag(
        "polarity_of", "For the paper's methods, the text that gives the polarity"
    ),
}

analysis_flags = flag_group("analysis", ANALYSIS_FLAGS)
