"""Two real Ray nodes give the pool's results, whatever befalls one of them."""

import os
import shutil
import time
from pathlib import Path

import psutil
import pyarrow as pa
import pytest

import aftertaste
from aftertaste import AftertasteError, Analyzer, Workspace
from aftertaste.cli.demo import SAMPLE
from aftertaste.runner import Runner
from aftertaste.store import Snapshot

FILES = SAMPLE / "english.csv", SAMPLE / "korean.csv"


def test_two_nodes_give_the_results_of_the_pool(cluster, add_node, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("aftertaste.ingest.batches.BATCH_ROWS", 10)
    monkeypatch.setattr("aftertaste.recommend.many.USERS_AT_ONCE", 3)
    users = [*Snapshot.open(sample.path).derived["users"]["user"].to_pylist(), "stranger"]

    def results(name, **runner):
        town = Workspace(tmp_path / name)
        town.build(*FILES, items=SAMPLE / "places.csv", **runner)
        return (
            Snapshot.open(town.path).manifest,  # it holds the checksum of every file
            aftertaste.analyze(input=FILES[0], **runner),
            list(town.recommend_many(users, want="fries", **runner)),
        )

    add_node()
    manifest, analyses, answers = on_ray = results("ray", ray=cluster.address)
    assert on_ray == results("pool", workers=2)
    assert len(manifest.parts) > 5 and len(analyses) > 50
    assert [answer.user for answer in answers] == users


@pytest.mark.parametrize("victim", ["worker", "node"])
def test_a_death_loses_and_doubles_nothing(cluster, add_node, victim, tmp_path):
    analyzer, seen, died = Analyzer(), tmp_path / "seen", tmp_path / "died"
    batches = [pa.table({"text": [f"Table {n} had great soup."] * 3}) for n in range(40)]

    def analyse_or_die(batch):
        """The second node dies in its second batch, with its first perhaps not yet fetched."""
        if os.environ["NODE"] == "head" and not died.exists():
            time.sleep(1)
        elif seen.exists() and not died.exists():
            died.touch()
            if victim == "node":
                next(p for p in psutil.Process().parents() if p.name() == "raylet").kill()
            psutil.Process().kill()
        else:
            seen.touch()
        return analyzer(batch)

    add_node()
    results = list(Runner(ray=cluster.address).map(analyse_or_die, batches))
    assert died.exists()
    assert results == list(map(analyzer, batches))


def test_a_node_with_another_model_is_refused(cluster, add_node, command, tmp_path):
    other = tmp_path / "code/aftertaste"
    shutil.copytree(Path(aftertaste.__file__).parent, other)
    with next(other.rglob("*.onnx")).open("ab") as model:
        model.write(b"\0")
    (tmp_path / "r.csv").write_text("text\n" + "The soup was good.\n" * 40_000)
    add_node(code=other.parent)
    done = command("build", tmp_path / "r.csv", "-w", tmp_path / "w", "--ray", cluster.address)
    assert done.returncode == 2
    assert "another version of aftertaste or of its models" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_node_without_aftertaste_is_named_as_such(cluster, add_node, tmp_path):
    (tmp_path / "aftertaste.py").write_text("raise ModuleNotFoundError('No module aftertaste')")
    add_node(code=tmp_path)
    with pytest.raises(AftertasteError, match="No module aftertaste"):
        list(Runner(ray=cluster.address).map(time.sleep, [1] * 30))
