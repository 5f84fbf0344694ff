import json

import pyarrow.parquet as pq
import pytest

from aftertaste import AftertasteError
from aftertaste.cli.demo import SAMPLE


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
