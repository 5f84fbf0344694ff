"""What a build adds, keeps, refuses and repairs."""

import json
import os
import shutil
import sys
from pathlib import Path

import pyarrow as pa
import pytest

from aftertaste.build.latest import latest
from aftertaste.errors import AftertasteError
from aftertaste.workspace import Workspace


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def damage(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)


def test_every_row_is_accounted_for(tmp_path):
    rows = ["u1,A,5,Lovely soup"] * 2 + ["u2,A,9,Odd", "u3,A,4,", "u4,A,3,Очень вкусный суп"]
    (tmp_path / "r.csv").write_text("user,item,stars,text\n" + "\n".join(rows), encoding="utf-8")
    report = Workspace(tmp_path / "w").build(tmp_path / "r.csv")
    assert (report.read, report.added, report.duplicates, report.rejected) == (5, 3, 1, 1)
    assert (report.empty, report.unsupported) == (1, 1)
    assert ",4,\"has the rating '9'" in report.problems.read_text(encoding="utf-8")


def test_adding_the_same_reviews_changes_nothing(workspace, made_up):
    before = contents(workspace.path)
    report = workspace.build(made_up(20))
    assert (report.duplicates, report.analysed) == (20, 0)
    assert contents(workspace.path) == before


def test_only_new_reviews_are_analysed(workspace, made_up, texts):
    report = workspace.build(made_up(22))
    assert (report.added, report.analysed, report.reviews) == (2, 2, 22)
    assert texts(workspace.path) == [review["text"] for review in made_up(22)]


def test_settings_stay_until_they_are_changed(workspace, made_up):
    assert workspace.build(labeller="stars").analysed == 20
    assert workspace.build(made_up(21)).analysed == 1
    assert latest(workspace.path).manifest.settings["analysis"]["labeller"] == "stars"


def test_places_can_be_added_later(workspace):
    workspace.build(items=[{"item": "p1", "name": "Sol", "city": "Reno"}])
    workspace.build(items=[{"item": "p1", "name": "Luna"}])
    (place,) = latest(workspace.path).items().to_pylist()
    assert (place["name"], place["city"]) == ("Luna", "Reno")


def test_a_reader_keeps_its_snapshot(workspace, made_up):
    pinned = latest(workspace.path)
    workspace.build(made_up(25), labeller="stars")
    assert pinned.reviews().count_rows() == pinned.analyses().count_rows() == 20


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_exports(workspace, tmp_path, suffix):
    assert workspace.export("opinions", tmp_path / f"opinions{suffix}") >= 20
    assert workspace.export("reviews", tmp_path / f"reviews{suffix}") == 20
    assert workspace.build(tmp_path / f"reviews{suffix}").duplicates == 20


def test_a_resolved_date_does_not_make_a_new_review(workspace, tmp_path):
    recent = [{"user": "u1", "text": "Fine.", "date": "2 days ago"}]
    workspace.build(recent, as_of="2024-03-25")
    workspace.export("reviews", tmp_path / "r.csv")
    assert workspace.build(recent, tmp_path / "r.csv", as_of="2024-03-26").added == 0


def test_an_exported_opinion_names_its_review(workspace, tmp_path):
    for what in ("reviews", "opinions"):
        workspace.export(what, tmp_path / f"{what}.json")
    reviews = {r["review_id"]: r for r in json.loads((tmp_path / "reviews.json").read_bytes())}
    for opinion in json.loads((tmp_path / "opinions.json").read_bytes()):
        review = reviews[opinion["review_id"]]
        assert opinion["quote"] in review["text"]
        assert (opinion["item"], opinion["lang"]) == (review["item"], "en")
    with pytest.raises(AftertasteError, match="inside"):
        workspace.export("reviews", workspace.path / "manifest.json")


@pytest.mark.parametrize("name", ["notes.txt", "manifest.json", "lock"])
def test_a_folder_of_other_things_is_left_alone(tmp_path, made_up, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(AftertasteError, match="workspace"):
        Workspace(tmp_path).build(made_up(3))
    assert contents(tmp_path) == {tmp_path / name: b"{}"}


def test_a_refused_build_leaves_no_trace(workspace, made_up, tmp_path):
    out_of_ten = [{"text": "Good", "stars": 8}, {"text": "Fine", "stars": 7}]
    before = contents(tmp_path)
    for target in (workspace, Workspace(tmp_path / "new/town")):
        for sources, options in (
            ([made_up(2500, start=20), out_of_ten], {}),
            ([tmp_path / "absent.csv"], {}),
            ([made_up(30)], {"method": "guess"}),
            ([made_up(30)], {"colour": "red"}),
        ):
            with pytest.raises(AftertasteError):
                target.build(*sources, **options)
            assert contents(tmp_path) == before


def test_a_damaged_derived_file_is_rebuilt_by_a_reader(workspace):
    before = {name: table.to_pylist() for name, table in latest(workspace.path).derived.items()}
    damage(next(workspace.path.glob("derived/users-*")))
    assert latest(workspace.path).derived["users"].to_pylist() == before["users"]


def test_a_build_finds_damage_that_left_the_date_alone(workspace):
    path = next(workspace.path.glob("derived/texts-*"))
    content, status = path.read_bytes(), path.stat()
    damage(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    workspace.build()
    assert path.read_bytes() == content


def test_too_many_reviews_are_refused_and_nothing_changes(workspace, made_up, monkeypatch):
    before = contents(workspace.path)
    monkeypatch.setattr("aftertaste.build.add.MOST_REVIEWS", 30)
    with pytest.raises(AftertasteError, match="up to 30 reviews"):
        workspace.build(pa.Table.from_pylist(made_up(40, start=100)))
    assert contents(workspace.path) == before


def test_word2vec_names_its_extra(workspace, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(AftertasteError, match=r"pip install .*word2vec"):
        workspace.build(vectors="word2vec")


def test_damaged_analyses_are_rebuilt_by_a_build(workspace, tmp_path, texts):
    damage(next(workspace.path.glob("analyses/*")))
    with pytest.raises(AftertasteError, match="aftertaste build -w"):
        workspace.export("opinions", tmp_path / "o.csv")
    assert workspace.build().analysed == 20
    assert len(texts(workspace.path)) == 20


def test_a_damaged_review_part_is_named(workspace, made_up):
    damage(part := next(workspace.path.glob("reviews/*")))
    before = contents(workspace.path)
    with pytest.raises(AftertasteError, match=f"{part.name} is damaged"):
        workspace.build(made_up(25))
    assert contents(workspace.path) == before


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 99', "Upgrade"),
        ('"parts"', "", "is damaged"),
        ('"reviews/', '"../', "is damaged"),
    ],
)
def test_a_manifest_that_cannot_be_trusted(workspace, old, new, message):
    manifest = workspace.path / "manifest.json"
    manifest.write_text(manifest.read_text().replace(old, new))
    with pytest.raises(AftertasteError, match=message):
        workspace.build()


def test_a_workspace_of_format_1_opens(tmp_path, texts):
    """The first release wrote the folder, less its derived tables. Never rebuild it."""
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")
    old = Workspace(folder)
    assert old.export("opinions", tmp_path / "o.csv") > 0
    assert texts(folder) == ["The soup was lovely.", "Cold bread.", "국물이 맛있어요", None]
    assert latest(folder).items()["name"].to_pylist() == ["Sol"]

    known = {"user": "ann", "item": "sol", "stars": 5, "text": "The soup was lovely."}
    report = old.build([known | {"date": "2024-03-25"}, known | {"date": "2024-03-26"}])
    assert (report.duplicates, report.reviews) == (1, 5)
    assert old.forget("ann") == 2
