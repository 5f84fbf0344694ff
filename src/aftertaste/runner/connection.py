"""Connect to a Ray cluster, or start a private one that contacts nobody."""

import logging
import os
import secrets
import site
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from aftertaste.errors import AftertasteError
from aftertaste.plumbing.extras import need_extra

_SHORT_FOLDER = "/tmp" if os.name == "posix" else None  # a socket's path may have 103 bytes
_TOKEN = secrets.token_hex(32)  # Ray keeps the first that a process reads


def check_address(address: str) -> None:
    """Refuse at once what Ray would go on trying for minutes."""
    need_extra("ray", "--ray")
    if address in ("local", "auto"):
        return
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16) or "/" in host:
        raise AftertasteError(f"--ray takes local, auto or a head's HOST:PORT, not {address!r}.")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
    except (OSError, UnicodeError) as error:
        raise AftertasteError(f"No Ray cluster answers at {address}: {error}.") from error


@contextmanager
def connected(address: str) -> Iterator[None]:
    """With "auto", a connection that the program made itself is used, and left open."""
    with ExitStack() as stack:
        options: dict[str, object] = {}
        # Under `uv run`, Ray would upload the working folder.
        environment = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}
        if address == "local":
            home = stack.enter_context(TemporaryDirectory(dir=_SHORT_FOLDER))
            environment |= private_environment(Path(home))
            options = {"include_dashboard": False, "_temp_dir": home}
        with patch.dict(os.environ, environment):
            _connect(address, options, stack)
        yield


def private_environment(home: Path) -> dict[str, str]:
    """Variables under which Ray listens on loopback alone, to us alone, and calls nobody."""
    # Without this file Ray asks the clouds' metadata addresses, even with statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    return {
        "HOME": str(home),
        "USERPROFILE": str(home),
        "PYTHONUSERBASE": site.getuserbase(),  # these two follow HOME, and must not move
        "HF_HOME": os.environ.get("HF_HOME", str(Path("~/.cache/huggingface").expanduser())),
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": _TOKEN,
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, on Linux too
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "http://127.0.0.1:0",
    }


def _connect(address: str, options: dict[str, object], stack: ExitStack) -> None:
    import ray
    from ray._private import ray_constants

    if ray.is_initialized():
        if address != "auto":
            raise AftertasteError('This program is already connected to Ray. Give ray="auto".')
        return
    if address == "local":  # the program may have imported Ray before we set its variables
        stack.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
    try:
        ray.init(address, logging_level=logging.WARNING, log_to_driver=False, **options)
    except (ConnectionError, RuntimeError, ray.exceptions.RayError) as error:
        raise AftertasteError(f"Cannot use Ray at {address}: {error}") from error
    stack.callback(ray.shutdown, wait_for_processes=True)
