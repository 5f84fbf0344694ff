"""The build, export and forget commands, as a user runs them."""

import json
import os
import subprocess
import sys

CSV = "작성자,가게,별점,리뷰\n민지,분식집,5,Lovely soup\n준호,분식집,2,Cold bread\n"


def aftertaste(*arguments, cwd, stdin=""):
    plain_locale = os.environ | {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "aftertaste.cli", *arguments]
    return subprocess.run(
        command, cwd=cwd, input=stdin, capture_output=True, encoding="utf-8", env=plain_locale
    )


def test_build_forget_and_export(tmp_path):
    built = aftertaste("build", "-", "-w", "town", "--json", cwd=tmp_path, stdin=CSV)
    assert json.loads(built.stdout)["added"] == 2
    assert "standard input (CSV, utf-8): text = " in built.stderr

    forgotten = aftertaste("forget", "-w", "town", "--user", "민지", cwd=tmp_path)
    assert "Removed 1 review " in forgotten.stdout
    assert "out of its reach" in forgotten.stderr

    aftertaste("export", "reviews", "-w", "town", "--output", "r.jsonl", cwd=tmp_path)
    review = json.loads((tmp_path / "r.jsonl").read_bytes())
    assert list(review) == ["review_id", "user", "item", "stars", "text", "date", "lang"]
    assert review["user"] == "준호"


def test_a_mistake_gets_one_line_and_changes_nothing(tmp_path):
    for arguments in (
        ("build", "absent.csv", "-w", "town"),
        ("build", "-", "-w", "town", "--text", "body"),
        ("export", "reviews", "-w", ".", "--output", "r.csv"),
        ("forget", "-w", "town", "--user", "u1"),
    ):
        done = aftertaste(*arguments, cwd=tmp_path, stdin=CSV)
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert not list(tmp_path.iterdir())


def test_help_loads_no_heavy_library():
    check = "import sys, aftertaste.cli; assert not {'numpy', 'pyarrow'} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", check], check=True)
