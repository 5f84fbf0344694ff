import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pytest

from aftertaste.runner.connection import private_environment

WATCHED = str(Path(__file__).with_name("watched"))


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    """Fails if a Python process started meanwhile reaches past loopback."""
    calls = tmp_path_factory.mktemp("watched") / "calls.txt"
    calls.touch()
    with patch.dict(os.environ, PYTHONPATH=WATCHED, STRAY_CALLS=str(calls)):
        yield
    assert calls.read_text() == ""


@pytest.fixture(scope="module")
def cluster(watched):
    """The head of a real Ray cluster on loopback. It has one core, as has each other node."""
    with (
        TemporaryDirectory(dir="/tmp") as home,
        patch.dict(os.environ, private_environment(Path(home)), NODE="head", RAY_TMPDIR=home),
    ):
        from ray.cluster_utils import Cluster
        from ray.util import get_node_ip_address

        assert get_node_ip_address() == "127.0.0.1"
        cluster = Cluster(True, head_node_args={"include_dashboard": False})
        yield cluster
        cluster.shutdown()


@pytest.fixture
def add_node(cluster):
    """`code` is a folder that comes first on the node's import path."""
    nodes = []

    def add(code=WATCHED):
        with patch.dict(os.environ, NODE="second", PYTHONPATH=f"{code}{os.pathsep}{WATCHED}"):
            nodes.append(cluster.add_node())

    yield add
    for node in nodes:
        cluster.remove_node(node)


@pytest.fixture
def command():
    """Run the command line in a process of its own."""

    def invoke(*arguments):
        program = [sys.executable, "-m", "aftertaste.cli", *map(str, arguments)]
        return subprocess.run(program, capture_output=True, text=True, timeout=300)

    return invoke
