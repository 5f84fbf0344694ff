"""Time every feature through every interface, then the whole job on the Vegas reviews.

python -m benchmarks.speed DATA NLTK_DATA RUN
"""

import random
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np
import pyarrow.compute as pc
import pyarrow.parquet as pq
import typer

from benchmarks.features import Features
from benchmarks.timing import command, cost, ids, median, seconds, serving, shown

SETS = {"en": "en/yelp-vegas", "ko": "ko/kakaomap-cafe"}
CLIENTS, LOAD_SECONDS = 16, 30


def features(data: Path, codes: list[str], sizes: list[int]) -> None:
    print("| Language | Reviews | Feature | Python | Command | HTTP | Peer |")
    print(f"| | | `--help` | | {shown(median(lambda _: command('--help')))} | | |")
    for code in codes:
        table = pq.read_table(data / SETS[code] / "reviews.parquet")
        table = table.filter(pc.field("text").is_valid() & pc.field("user").is_valid())
        for size in sizes:
            with TemporaryDirectory() as scratch:
                reviews = table[-size:]  # a recent stretch is as dense as a small town's file
                for row in Features(code, reviews, Path(scratch)).rows(size == sizes[0]):
                    times = map(shown, (row.python, row.command, row.http))
                    peer = f"{shown(row.peer[1])}, {row.peer[0]}" if row.peer else ""
                    cells = code, f"{len(reviews):,}", row.feature, *times, peer
                    print("|", " | ".join(cells), "|", flush=True)


def whole_job(vegas: Path, nltk_data: Path, workspace: Path, every: int) -> None:
    reviews = vegas / "reviews.parquet"
    shutil.rmtree(workspace, ignore_errors=True)
    ours = cost("build", reviews, "--items", vegas / "items.parquet", "-w", workspace)
    print(f"build: {ours}", flush=True)
    glue = [sys.executable, "-m", "benchmarks.english_peers", reviews, nltk_data]
    analysing, fitting = map(float, subprocess.check_output([*glue, f"--every={every}"]).split())
    theirs = analysing * every + fitting
    print(
        f"NLTK {analysing * every:,.0f} s, ALS {fitting:.0f} s: {theirs / ours.seconds:.1f} times"
    )


def load(workspace: Path) -> None:
    asks = [f"/v1/recommend?user={quote(user)}" for user in ids(workspace, "user")]
    pages = [f"/items/{quote(item, safe='')}" for item in ids(workspace, "item")]

    def keep_asking(number: int) -> int:
        send, rng, count = server.client(), random.Random(number), 0
        while time.perf_counter() < deadline:
            send(rng.choice(asks))
            count += 1
        return count

    with serving(workspace) as server:
        send = server.client()
        for name, paths in (("recommend", asks), ("a place's page", pages)):
            usual, slow = np.percentile(
                [seconds(send, path) for path in paths[:320]][20:], [50, 95]
            )
            print(f"{name}: median {shown(usual)}, 95th percentile {shown(slow)}")
        for half in ("first", "second"):
            deadline = time.perf_counter() + LOAD_SECONDS
            with ThreadPoolExecutor(CLIENTS) as pool:
                rate = sum(pool.map(keep_asking, range(CLIENTS))) / LOAD_SECONDS
            memory = server.process.memory_info()  # mapped files aside, which the system takes back
            own = (memory.rss - memory.shared) / 1e6
            print(f"{CLIENTS} clients, {half} half: {rate:.0f} a second, {own:.0f} MB")


def main(
    data: Path,
    nltk_data: Path,
    run: Path,
    only: str = "features,job,load",
    languages: str = "en,ko",
    sizes: str = "1,1000,20000",
    nltk_every: int = 1,
) -> None:
    """RUN keeps the Vegas workspace. --nltk-every 10 times NLTK on a tenth, and scales that up."""
    if "features" in only:
        features(data, languages.split(","), list(map(int, sizes.split(","))))
    if "job" in only:
        whole_job(data / SETS["en"], nltk_data, run / "vegas", nltk_every)
    if "load" in only:
        load(run / "vegas")


if __name__ == "__main__":
    typer.run(main)
