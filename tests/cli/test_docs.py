"""The manual is complete, and its examples work."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
from typer.main import get_command

import aftertaste
from aftertaste import Drafter, Workspace
from aftertaste.cli import app
from aftertaste.cli.demo import SAMPLE
from aftertaste.server.app import create_app

ROOT = Path(__file__).parents[2]
DOCS = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
# These never end, take minutes, or need a cluster or data that the sample lacks.
ONLY_PARSED = (r"serve\b", "^train", "--model", "--ray", "^evaluate", "yelp")


def commands(group=None, prefix=""):
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_every_command_and_flag_is_documented(name, command):
    assert f"aftertaste {name}" in (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    manual = "".join(path.read_text(encoding="utf-8") for path in DOCS)
    flags = [max(option.opts, key=len) for option in command.params if option.opts[0][0] == "-"]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


def arguments_in(text):
    lines = re.findall(r"^(?:\$ )?aftertaste (.*)", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines]


@pytest.fixture
def desk(sample, tmp_path, monkeypatch):
    """A working folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE / "english.csv", "reviews.csv")
    shutil.copy(SAMPLE / "places.csv", "places.csv")
    sample.export("reviews", "june.xlsx")
    Path("ids.txt").write_text("u01\nu02\n")
    Path("requests.jsonl").write_text('{"keywords": ["ramen"], "intensity": 5}')


@pytest.mark.parametrize("page", DOCS, ids=lambda path: path.stem)
def test_the_examples_run(page, run, sample, desk):
    text = page.read_text(encoding="utf-8")
    if "build reviews.csv" not in text:
        shutil.copytree(sample.path, "town")
    for arguments in arguments_in(text):
        if any(re.search(pattern, shlex.join(arguments)) for pattern in ONLY_PARSED):
            depth = 2 if arguments[0] == "evaluate" else 1
            command = dict(commands())[" ".join(arguments[:depth])]
            command.make_context("aftertaste", arguments[depth:])
        else:
            run(*arguments)
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL):
        exec(code, {})


def test_the_output_that_the_docs_show_is_real(run):
    text = (ROOT / "docs/analysis.md").read_text(encoding="utf-8")
    (example,) = re.findall(r"^\$ aftertaste .*?(?=```)", text, re.MULTILINE | re.DOTALL)
    assert run(*arguments_in(example)[0]) == example.partition("\n")[2]


def test_every_route_and_public_name_is_documented(sample):
    server, reference = (
        (ROOT / f"docs/{name}.md").read_text("utf-8") for name in ("server", "commands")
    )
    routes = [path.replace("{item}", "{id}") for path in create_app(sample.path).openapi()["paths"]]
    assert [route for route in routes if f"{route}`" not in server] == []
    methods = [name for kind in (Workspace, Drafter) for name in vars(kind) if name[0] != "_"]
    assert [
        n for n in [*aftertaste.__all__, *methods] if not re.search(rf"[`.]{n}\b", reference)
    ] == []


def test_links_in_the_docs_lead_somewhere():
    for path in DOCS:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)", path.read_text("utf-8")):
            page = path.parent / (target or path.name)
            assert page.exists(), f"{path.name}: {target}"
            if anchor:
                headings = re.findall("^#+ (.*)", page.read_text("utf-8").lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w ]", "", h).replace(" ", "-") for h in headings]
