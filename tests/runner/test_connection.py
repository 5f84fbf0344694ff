"""A local Ray is private, and a wrong address is refused at once."""

import socket
import subprocess
import sys

import pytest

from aftertaste import AftertasteError, analyze
from aftertaste.cli.demo import SAMPLE


def test_local_ray_prints_the_results_and_nothing_else(watched, command):
    arguments = "analyze", "--input", SAMPLE / "english.csv", "--json"
    done, plain = command(*arguments, "--ray", "local"), command(*arguments)
    assert (done.returncode, done.stdout, done.stderr) == (0, plain.stdout, plain.stderr)


def test_local_ray_is_private_in_a_program_that_imported_ray_first(watched):
    program = """
import os, ray, psutil
from aftertaste.runner import Runner
before = dict(os.environ)
for _ in Runner(ray="local").map(abs, [1]):
    family = [psutil.Process(), *psutil.Process().children(recursive=True)]
    hosts = {c.laddr.ip for p in family for c in p.net_connections() if c.status == "LISTEN"}
print(sorted({host.removeprefix("::ffff:") for host in hosts}), before == dict(os.environ))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout == "['127.0.0.1'] True\n", done.stderr


@pytest.mark.parametrize("address", ["", "head", "ray://head:10001", "head:port", "head:99999"])
def test_a_malformed_address_is_refused(address):
    with pytest.raises(AftertasteError, match="HOST:PORT"):
        analyze(["Good."], ray=address)


def test_a_silent_address_is_refused_before_anything_is_stored(run, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(AftertasteError, match="No Ray cluster answers"):
            run("build", SAMPLE / "english.csv", "-w", tmp_path / "w", "--ray", address)
    assert list(tmp_path.iterdir()) == []


def test_workers_and_ray_exclude_each_other(sample):
    with pytest.raises(AftertasteError, match="not both"):
        sample.recommend_many(["u01"], workers=2, ray="local")


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(AftertasteError, match=r'pip install ".\[ray\]"'):
        analyze(["Good."], ray="local")
