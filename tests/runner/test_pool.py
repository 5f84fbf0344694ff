"""The pool keeps order, holds few batches, and outlives a worker."""

import os
import subprocess
import sys
import threading

import pytest

from aftertaste import AftertasteError, Drafter, analyze
from aftertaste.plumbing.threads import spread
from aftertaste.runner import Runner


def test_a_small_job_stays_in_this_process():
    assert list(Runner().map(lambda _: os.getpid(), [1, 2])) == [os.getpid()] * 2


@pytest.mark.parametrize(("workers", "threaded"), [(None, True), (1, False)])
def test_a_small_job_borrows_threads_unless_told_not_to(workers, threaded):
    def threads(batch):
        return set(spread(lambda _: threading.current_thread(), batch))

    (used,) = Runner(workers).map(threads, [range(4)])
    assert (threading.current_thread() not in used) == threaded


def test_threads_change_no_analysis():
    texts = [f"Table {n} loved the soup, but the waiter was rude to us." for n in range(400)]
    assert analyze(texts) == analyze(texts, workers=1)


def test_results_keep_their_order_and_input_is_read_lazily():
    batches = iter(range(40))
    results = Runner(2).map(lambda n: (n, os.getpid()), batches)
    first = next(results)
    assert batches.__length_hint__() >= 35
    numbers, processes = zip(first, *results, strict=True)
    assert numbers == tuple(range(40))
    assert os.getpid() not in processes


def test_a_dead_worker_is_replaced(tmp_path):
    def die_once(number):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), 9)
        return number

    assert list(Runner(2).map(die_once, range(9))) == list(range(9))


def test_workers_that_keep_dying_give_a_message():
    with pytest.raises(AftertasteError, match="--workers"):
        list(Runner(2).map(lambda _: os._exit(1), range(9)))


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("from aftertaste.runner import *\nprint(sum(Runner(2).map(abs, range(9))))")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("36\n", "")


def test_reports_from_the_pool_equal_those_from_one_process(sample, tmp_path, monkeypatch):
    monkeypatch.setattr("aftertaste.export.reports.REPORTS_AT_ONCE", 2)

    def written(workers):
        assert sample.write_reports(tmp_path / str(workers), workers=workers) > 4
        return {path.name: path.read_bytes() for path in (tmp_path / str(workers)).iterdir()}

    assert written(2) == written(1)
    with pytest.raises(AftertasteError, match="Unknown language"):
        sample.write_reports(tmp_path / "none", lang="fr", workers=2)


def test_drafts_from_the_pool_equal_those_made_one_by_one(monkeypatch):
    monkeypatch.setattr("aftertaste.generate.drafter._REQUESTS_AT_ONCE", 2)
    drafter, requests = Drafter(), [("ramen, staff", n) for n in range(1, 6)]
    alone = [drafter.draft(*request, seed=7 + at) for at, request in enumerate(requests)]
    assert list(drafter.draft_many(requests, seed=7, workers=2)) == alone
