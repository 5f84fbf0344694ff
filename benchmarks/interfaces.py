"""Time the commands and the server as a user meets them, by the wall clock. Keep the machine quiet.

python -m benchmarks.interfaces build REVIEWS ITEMS WORKSPACE
python -m benchmarks.interfaces commands WORKSPACE
python -m benchmarks.interfaces http WORKSPACE
"""

import http.client
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import numpy as np
import psutil
import typer

from aftertaste.store import Snapshot

app = typer.Typer(pretty_exceptions_enable=False)
CLIENTS = 16
Program = typer.Option(Path(sys.executable).with_name("aftertaste"), help="The command to time.")


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def ids(workspace: Path, table: str, column: str) -> list[str]:
    found = Snapshot.open(workspace).derived[table][column].to_pylist()
    return random.Random(0).sample(found, len(found))


@app.command()
def build(reviews: Path, items: Path, workspace: Path, program: Path = Program) -> None:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([program, "build", reviews, "--items", items, "-w", workspace])
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(True)]))
        time.sleep(0.5)
    print(f"build: {time.perf_counter() - started:.0f} s, {peak / 1e9:.2f} GB over all processes")


@app.command()
def commands(workspace: Path, program: Path = Program) -> None:
    def run(*arguments: object) -> None:
        subprocess.run([program, *arguments], check=True, capture_output=True)

    users, items = ids(workspace, "users", "user")[:5000], ids(workspace, "items", "item")
    for arguments in (
        ["--help"],
        ["analyze", "The broth was superb."],
        ["analyze", "국물이 진해요"],
        ["draft", "--keywords", "ramen", "--intensity", "5"],
        ["recommend", "-w", workspace, f"--user={users[0]}"],
        ["report", "-w", workspace, f"--item={items[0]}"],
    ):
        print(*arguments[:2], f"{np.median([seconds(run, *arguments) for _ in range(5)]):.2f} s")
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "users.txt").write_text("\n".join(users), encoding="utf-8")
        spent = seconds(
            run, "recommend", "-w", workspace, "--users", f"{scratch}/users.txt", "--json"
        )
        print(f"recommend --users: {len(users) / spent:.0f} a second")
        spent = seconds(run, "report", "-w", workspace, "--all", "--output", scratch)
        print(f"report --all: {len(list(Path(scratch).glob('*.html'))) / spent:.0f} a second")


@app.command("http")
def over_http(workspace: Path, program: Path = Program, duration: float = 60) -> None:
    asks = [f"/v1/recommend?user={quote(user)}" for user in ids(workspace, "users", "user")]
    pages = [f"/items/{quote(item, safe='')}" for item in ids(workspace, "items", "item")]
    command = [program, "serve", "-w", workspace, "--port", "0"]
    server = psutil.Popen(command, stderr=subprocess.PIPE, text=True)

    def client() -> Callable[[str], int]:
        connection = http.client.HTTPConnection("127.0.0.1", port)

        def get(path: str) -> int:
            connection.request("GET", path)
            answer = connection.getresponse()
            answer.read()
            return answer.status

        return get

    def keep_asking(number: int) -> list[int]:
        get, rng, statuses = client(), random.Random(number), []
        while time.perf_counter() < deadline:
            statuses.append(get(rng.choice(asks)))
        return statuses

    def own_memory() -> float:
        """Without the workspace's files, whose mapped pages the system can take back."""
        memory = server.memory_info()
        return (memory.rss - memory.shared) / 1e6

    try:
        port = int(re.search(r":(\d+)\.", server.stderr.readline())[1])
        get = client()
        for name, paths in (("recommend", asks), ("place page", pages)):
            median, slow = np.percentile(
                [1000 * seconds(get, p) for p in paths[:320]][20:], [50, 95]
            )
            print(f"{name}: {median:.1f} ms median, {slow:.1f} ms at the 95th percentile")
        for half in ("first", "second"):
            deadline = time.perf_counter() + duration / 2
            with ThreadPoolExecutor(CLIENTS) as pool:
                statuses = np.concatenate(list(pool.map(keep_asking, range(CLIENTS))))
            rate, errors = len(statuses) / (duration / 2), (statuses != 200).sum()
            print(
                f"{CLIENTS} clients, {half} half: {rate:.0f} a second, {errors} errors, "
                f"{own_memory():.0f} MB"
            )
    finally:
        server.terminate()


if __name__ == "__main__":
    app()
