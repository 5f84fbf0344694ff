"""Whatever stops a writer, the workspace is the old snapshot or the new one."""

import json
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest

from aftertaste.errors import AftertasteError
from aftertaste.ingest.batches import BATCH_ROWS
from aftertaste.workspace import Workspace

SECRET = {"user": "quokka", "item": "p1", "stars": 1, "text": "The zarzuela was awful."}


def start(*arguments):
    script = Path(__file__).with_name("interrupted.py")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    command = [sys.executable, script, *map(str, arguments)]
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes)


def is_running(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def every_moment(folder, copies):
    """Collect the folder as a kill would leave it, before each file is replaced or removed."""
    states, touched = [], []

    def watched(change):
        def copy_then_change(path, *arguments, **options):
            if folder in path.parents and path.exists():
                touched.append(path.parent.name)
                if touched[-3:] != ["derived"] * 3:  # two of these many stand for the rest
                    states.append(shutil.copytree(folder, copies / str(len(states))))
            return change(path, *arguments, **options)

        return copy_then_change

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, "replace", watched(Path.replace))
        patch.setattr(Path, "unlink", watched(Path.unlink))
        yield states


@pytest.fixture
def more(tmp_path, made_up):
    """A file of three batches."""
    path = tmp_path / "more.json"
    path.write_text(json.dumps(made_up(2 * BATCH_ROWS + 1, start=20)))
    return path


@pytest.mark.parametrize(("accident", "code"), [("kill", -9), ("ctrl-c", 130), ("full-disk", 2)])
def test_a_stopped_build_resumes(workspace, more, texts, accident, code):
    process = start(accident, "analyses", 2, "build", more, "-w", workspace.path, "--workers", 2)
    output, errors = process.communicate()  # which also waits for workers that hold the pipes
    assert process.returncode == code
    assert "Traceback" not in errors
    assert accident != "full-disk" or "Cannot write" in errors
    children = json.loads(output)
    assert len(children) >= 2
    for _ in range(100):
        time.sleep(0.1 * any(map(is_running, children)))
    assert not any(map(is_running, children))

    assert len(texts(workspace.path)) == 20
    report = workspace.build(more)
    assert report.added == 2 * BATCH_ROWS + 1
    assert report.analysed <= BATCH_ROWS + 1
    assert not list(workspace.path.rglob("*.unfinished"))


def test_readers_carry_on_and_a_second_writer_is_told(workspace, made_up, tmp_path, texts):
    (tmp_path / "r.json").write_text(json.dumps(made_up(25)))
    process = start("pause", "manifest", 1, "build", tmp_path / "r.json", "-w", workspace.path)
    process.stdout.readline()
    try:
        assert len(texts(workspace.path)) == 20
        with pytest.raises(AftertasteError, match="Another build"):
            workspace.build(made_up(30))
    finally:
        output, _ = process.communicate()
    assert "5 added, 20 duplicates" in output
    assert len(texts(workspace.path)) == 25


def test_a_killed_forget_is_finished_by_the_next_reader(workspace, decoded, texts):
    workspace.build([SECRET])
    process = start("kill", "manifest", 2, "forget", "-w", workspace.path, "--user", "quokka")
    process.communicate()
    assert process.returncode == -9
    assert len(texts(workspace.path)) == 20
    assert "quokka" not in decoded(workspace.path)


def test_a_first_build_can_stop_at_any_moment(tmp_path, made_up, texts):
    with every_moment(tmp_path / "w", tmp_path) as states:
        Workspace(tmp_path / "w").build(made_up(6))
    assert len(states) > 5
    for state in states:
        analysed = any(state.glob("analyses/*.parquet"))
        assert Workspace(state).build(made_up(6)).analysed == (0 if analysed else 6)
        assert len(texts(state)) == 6


def test_an_addition_can_stop_at_any_moment(workspace, tmp_path, made_up, texts):
    workspace.build(made_up(22))
    with every_moment(workspace.path, tmp_path) as states:
        workspace.build(made_up(25))
    assert {len(texts(state)) for state in states} == {22, 25}


def test_forgetting_can_stop_at_any_moment(workspace, tmp_path, made_up, texts, decoded):
    workspace.build([SECRET, *made_up(22)])
    with every_moment(workspace.path, tmp_path) as states:
        workspace.forget("quokka")
    not_yet_asked, *begun = states
    assert len(texts(not_yet_asked)) == 23
    for state in begun:
        assert len(texts(state)) == 22
        assert "quokka" not in decoded(state) and "zarzuela" not in decoded(state)


def test_forgetting_reaches_what_a_stopped_build_left(workspace, tmp_path, decoded):
    with every_moment(workspace.path, tmp_path) as states:
        workspace.build([SECRET])
    for state in states[:3]:
        assert Workspace(state).forget("quokka") == 0
        assert "zarzuela" not in decoded(state)
