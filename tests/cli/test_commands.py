import json
import re
import shlex
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from typer.main import get_command

from aftertaste import AftertasteError
from aftertaste.cli import app
from aftertaste.cli.demo import SAMPLE

ROOT = Path(__file__).parents[2]
DOCS = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]


def commands(group=None, prefix=""):
    for name, command in (group or get_command(app)).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{name} ")
        else:
            yield prefix + name, command


def test_the_demo_shows_each_feature(run):
    shown = run("demo")
    assert "made up" in shown and "fries [food]" in shown and "배달 [delivery]" in shown
    assert "From the reviews of u01" in shown and "Generated drafts" in shown


def test_analyze_keeps_the_order_of_a_file(run, tmp_path):
    (tmp_path / "r.csv").write_text("id,text\nb,Great soup.\na,\nc,국물이 짜요\n", encoding="utf-8")
    rows = map(json.loads, run("analyze", "--input", tmp_path / "r.csv", "--json").splitlines())
    assert [(row["id"], row["lang"]) for row in rows] == [("b", "en"), ("a", None), ("c", "ko")]
    run("analyze", "--input", tmp_path / "r.csv", "--output", tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet")["status"].to_pylist() == ["ok", "empty", "ok"]
    with pytest.raises(AftertasteError, match="analyze --input"):
        run("analyze", "r.csv")


def test_evaluate_opinions_and_keywords(run, tmp_path):
    (tmp_path / "t.txt").write_text("The soup was superb .####[([1], [3], 'POS')]\n")
    assert json.loads(run("evaluate", "opinions", tmp_path / "t.txt", "--json"))["triplet_f1"] == 1
    rows = run("evaluate", "keywords", SAMPLE / "english.csv", "--json").splitlines()
    assert [json.loads(row)["method"] for row in rows] == [
        "learned",
        "chunking",
        "chunking-printed",
        "vf2e",
    ]


@pytest.mark.parametrize(("name", "command"), list(commands()), ids=dict(commands()))
def test_every_command_and_flag_is_documented(name, command):
    assert f"aftertaste {name}" in (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    manual = "".join(path.read_text(encoding="utf-8") for path in DOCS)
    flags = [max(option.opts, key=len) for option in command.params if option.opts[0][0] == "-"]
    assert [flag for flag in flags if not re.search(rf"{flag}(?![\w-])", manual)] == []


def test_the_tutorial_runs(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, source in (("reviews.csv", "english.csv"), ("places.csv", "places.csv")):
        Path(name).write_bytes((SAMPLE / source).read_bytes())
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    lines = re.findall(r"^aftertaste (?!serve)(.*)", tutorial, re.MULTILINE)
    for line in lines:
        run(*shlex.split(line, comments=True))
    for code in re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL):
        exec(code, {})
    assert len(lines) > 5 and Path("steam.html").exists()


def test_links_in_the_docs_lead_somewhere():
    for path in DOCS:
        for target in re.findall(r"\]\((?!http)([^)#]+)", path.read_text(encoding="utf-8")):
            assert (path.parent / target).exists(), f"{path.name}: {target}"
