"""How the costs grow with the reviews, and shrink with the workers.

python -m benchmarks.growth DATA RUN

RUN keeps the workspaces. A stopped build resumes, and then reports only the rest of its cost.
"""

from pathlib import Path

import pyarrow.parquet as pq
import typer

from aftertaste import Workspace
from benchmarks.features import WISHES
from benchmarks.multiply import multiply
from benchmarks.timing import command, cost, ids, median, seconds, shown


def build(source: Path, workspace: Path) -> None:
    files = sorted(source.glob("reviews*.parquet"))
    spent = cost("build", *files, "--items", source / "items.parquet", "-w", workspace)
    size = sum(path.stat().st_size for path in workspace.rglob("*"))
    print(f"{workspace.name}: {spent}, {size / 1e9:.1f} GB on disk", flush=True)


def latencies(path: Path) -> None:
    town, users, items = Workspace(path), ids(path, "user"), ids(path, "item")
    for user in users[-200:]:  # as a server would be after its first minute
        town.recommend(user)
    times = {
        "--user": median(town.recommend, users),
        "--like": median(lambda item: town.recommend(like=item), items),
        "--want": median(lambda wish: town.recommend(want=wish), WISHES["en"] * 30),
        "report": median(town.report, items),
        "command": median(lambda user: command("recommend", "-w", path, f"--user={user}"), users),
        "5,000 users": seconds(list, town.recommend_many(users[:5000])),
    }
    print(f"{path.name}:", "; ".join(f"{name} {shown(spent)}" for name, spent in times.items()))


def workers(vegas: Path, run: Path, reviews: int) -> None:
    pq.write_table(pq.read_table(vegas / "reviews.parquet")[-reviews:], run / "some.parquet")
    for flag in ("--workers=1", "--workers=2", "--ray=local"):
        spent = cost("analyze", "-i", run / "some.parquet", "-o", run / "analyses.parquet", flag)
        print(f"analyze {reviews:,} with {flag}: {spent}", flush=True)


def main(
    data: Path, run: Path, only: str = "build,latency,workers", times: int = 10, some: int = 24_000
) -> None:
    vegas, larger = data / "en/yelp-vegas", run / f"vegas-{times}"
    run.mkdir(parents=True, exist_ok=True)
    if "build" in only:
        multiply(vegas, run / "multiplied", times)
        build(vegas, run / "vegas-1")
        build(run / "multiplied", larger)
    if "latency" in only:
        latencies(run / "vegas-1")
        latencies(larger)
    if "workers" in only:
        workers(vegas, run, some)


if __name__ == "__main__":
    typer.run(main)
