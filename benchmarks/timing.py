"""Time Python calls, commands and HTTP requests by the wall clock. Keep the machine quiet."""

import http.client
import json
import random
import re
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from aftertaste.store import Snapshot

PROGRAM = Path(sys.executable).with_name("aftertaste")
PATIENCE = 2.0  # seconds spent on repeating one measurement


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def median(work: Callable[..., object], inputs: Iterable[object] = range(200)) -> float:
    """Seconds for one of `inputs`. A slow job is run once; a quick one's first run is a warm-up."""
    times: list[float] = []
    for given in inputs:
        times.append(seconds(work, given))
        if times[0] > 5 * PATIENCE or sum(times[1:]) > PATIENCE:
            break
    return statistics.median(times[1:] or times)


def shown(spent: float | None) -> str:
    if spent is None:
        return ""
    number, unit = (spent, "s") if spent >= 1 else (spent * 1000, "ms")
    return f"{number:,.{1 if number < 10 else 0}f} {unit}"


def command(*arguments: object) -> None:
    subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True)


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_bytes: int  # over all its processes

    def __str__(self) -> str:
        return (
            f"{self.seconds:,.0f} s, {self.cpu_seconds:,.0f} CPU-s, {self.peak_bytes / 1e9:.1f} GB"
        )


def cost(*arguments: object) -> Cost:
    """Of a long command."""
    started, peak = time.perf_counter(), 0
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    process = psutil.Popen([PROGRAM, *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        time.sleep(0.25)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return Cost(time.perf_counter() - started, cpu, peak)


def ids(workspace: Path, kind: str) -> list[str]:
    """Every "user" or "item", in a seeded random order."""
    found = Snapshot.open(workspace).derived[f"{kind}s"][kind].to_pylist()
    return random.Random(0).sample(found, len(found))


@dataclass(frozen=True)
class Server:
    process: psutil.Popen
    port: int

    def client(self) -> Callable[..., None]:
        """A function that sends a request on one connection; with a body, by POST."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)

        def send(path: str, body: object = None) -> None:
            method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
            connection.request(method, path, content, {"content-type": "application/json"})
            answer = connection.getresponse()
            if (text := answer.read()) and answer.status != 200:
                raise RuntimeError(f"{path}: {answer.status} {text!r}")

        return send


@contextmanager
def serving(workspace: Path) -> Iterator[Server]:
    arguments = [PROGRAM, "serve", "-w", workspace, "--port", "0"]
    process = psutil.Popen(arguments, stderr=subprocess.PIPE, text=True)
    try:
        yield Server(process, int(re.search(r":(\d+)\.", process.stderr.readline())[1]))
    finally:
        process.terminate()
