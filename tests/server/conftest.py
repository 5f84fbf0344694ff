import re
import subprocess
import sys

import pytest
from starlette.testclient import TestClient

from aftertaste.server.app import create_app


@pytest.fixture(scope="session")
def client_of():
    return lambda workspace, **options: TestClient(
        create_app(workspace.path, **options), "http://localhost"
    )


@pytest.fixture(scope="session")
def client(sample, client_of):
    return client_of(sample)


@pytest.fixture(scope="session")
def address(sample):
    """Of a real server on loopback."""
    command = [sys.executable, "-m", "aftertaste.cli", "serve", "-w", sample.path, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            server.terminate()
