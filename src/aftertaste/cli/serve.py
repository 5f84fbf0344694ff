"""The `serve` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

from aftertaste.cli.options import WorkspacePath

HOST = "127.0.0.1"
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes any free one.")]


def serve(
    *,
    workspace: WorkspacePath,
    host: Annotated[str, Option(metavar="H", help="Any but loopback needs a token.")] = HOST,
    port: Port = 8000,
    token: Annotated[
        str | None,
        Option(envvar="AFTERTASTE_TOKEN", metavar="SECRET", help="Ask every client for it."),
    ] = None,
    model: Annotated[Path | None, Option(metavar="DIR", help="A generator made by train.")] = None,
) -> None:
    """Serve the web app and the HTTP API.

    Example: aftertaste serve -w town
    """
    from aftertaste.server import app

    app.serve(workspace, host, port, token, model)
