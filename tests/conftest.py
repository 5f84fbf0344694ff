import os

import pytest
from hypothesis import settings
from typer.testing import CliRunner

from aftertaste import Workspace
from aftertaste.cli import app
from aftertaste.cli.demo import SAMPLE

os.environ["HF_HUB_OFFLINE"] = "1"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The demo's workspace. No test changes it."""
    town = Workspace(tmp_path_factory.mktemp("sample"))
    town.build(SAMPLE / "english.csv", SAMPLE / "korean.csv", items=SAMPLE / "places.csv")
    return town


@pytest.fixture
def run():
    """Run a command in this process. A user's mistake is raised."""

    def invoke(*arguments):
        result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke
