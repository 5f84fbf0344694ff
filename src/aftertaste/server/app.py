"""Assemble the app, and serve it."""

import logging
import socket
import threading
import webbrowser
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from aftertaste.errors import AftertasteError, Unavailable, Unknown
from aftertaste.generate.drafter import Drafter
from aftertaste.server import api, pages
from aftertaste.server.guard import Guard, is_loopback
from aftertaste.workspace import Workspace

SHORTEST_TOKEN = 16
_log = logging.getLogger(__name__)
_STATUSES = {Unavailable: 503, Unknown: 404, AftertasteError: 400, RequestValidationError: 422}


def create_app(folder: Path, token: str | None = None, model: Path | None = None) -> FastAPI:
    """FastAPI's own documentation pages load scripts from a CDN, so ours stand in for them."""
    app = FastAPI(title="aftertaste", version=version("aftertaste"), docs_url=None, redoc_url=None)
    app.state.workspace, app.state.drafter = Workspace(folder, read_only=True), Drafter(model)
    app.state.workspace.reporter()
    app.include_router(api.router)
    app.include_router(pages.router)
    app.add_middleware(Guard, token=token)
    for kind in (*_STATUSES, HTTPException):
        app.add_exception_handler(kind, _explain)
    return app


def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    else:
        status = next(code for kind, code in _STATUSES.items() if isinstance(error, kind))
        detail, headers = pages.complaint(error), None
    if not request.scope["path"].startswith(("/v1/", "/healthz")):
        return pages.page(request, "error", status, error=detail)
    content = api.Problem(detail=detail.encode(errors="replace").decode()).model_dump_json()
    return Response(content, status, headers, "application/json")


def serve(
    folder: Path,
    host: str,
    port: int,
    token: str | None = None,
    model: Path | None = None,
    browse: bool = False,
) -> None:
    """Runs until it is interrupted."""
    if (token is not None or not is_loopback(host)) and len(token or "") < SHORTEST_TOKEN:
        raise AftertasteError(
            f"A token needs {SHORTEST_TOKEN} characters or more."
            if token
            else f"Others could reach {host}. Set AFTERTASTE_TOKEN to a long secret first."
        )
    app, is_v6 = create_app(folder, token, model), ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET
        )
    except OSError as error:
        raise AftertasteError(
            f"Cannot listen on {host}:{port}: {error.strerror}. See --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}"
    _log.info("Serving at %s. Stop with Ctrl-C.", address)
    if browse:
        # A text browser would not return until it is closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])
