"""The `train` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from aftertaste.cli.options import WorkspacePath
from aftertaste.cli.printing import note
from aftertaste.settings import ARCHITECTURES, RECIPES
from aftertaste.workspace import Workspace


def train(
    *,
    workspace: WorkspacePath,
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The generator's folder.")
    ],
    recipe: Annotated[str, Option(metavar="R", help=f"One of: {', '.join(RECIPES)}.")] = "default",
    base: Annotated[
        str | None, Option(metavar="MODEL", help="A pretrained model: a hub name or a folder.")
    ] = None,
    architecture: Annotated[
        str | None,
        Option(metavar="|".join(ARCHITECTURES), help="Without --base.", show_default="gpt2"),
    ] = None,
    tokenizer: Annotated[
        str | None, Option(metavar="DIR", help="Reuse this generator's, to compare perplexities.")
    ] = None,
    minutes: Annotated[float, Option(metavar="N", help="In all; raise it to train on.")] = 10,
) -> None:
    """Train a generator on a workspace's reviews. Run it again to resume.

    Example: aftertaste train -w town --output writer --minutes 20
    """
    Workspace(workspace).train(
        output,
        recipe=recipe,
        base=base,
        architecture=architecture,
        tokenizer=tokenizer,
        minutes=minutes,
    )
    note(f'Trained. Try: aftertaste draft --model {output} --keywords "…" --intensity 4')
