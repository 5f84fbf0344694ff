"""How the costs grow with the reviews, and shrink with the workers.

python -m benchmarks.growth DATA RUN

RUN keeps the workspaces. A stopped build resumes, and then reports only the rest of its cost.
"""

from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import typer

from aftertaste import Analyzer, Workspace
from aftertaste.evaluate.wishes import praised_phrases
from benchmarks.multiply import multiply
from benchmarks.timing import command, cost, ids, median, seconds, shown


def build(source: Path, workspace: Path) -> None:
    files = sorted(source.glob("reviews*.parquet"))
    spent = cost("build", *files, "--items", source / "items.parquet", "-w", workspace)
    size = sum(path.stat().st_size for path in workspace.rglob("*"))
    print(f"{workspace.name}: {spent}, {size / 1e9:.1f} GB on disk", flush=True)


def wishes_from(vegas: Path) -> list[str]:
    """Each is the praise in one review, so that none repeats and no cache flatters the figure."""
    reviews, random = pq.read_table(vegas / "reviews.parquet")[::400], np.random.default_rng(0)
    said = zip(
        reviews["text"].to_pylist(), Analyzer()(reviews)["opinions"].to_pylist(), strict=True
    )
    return list(dict.fromkeys(filter(None, (praised_phrases(*own, random) for own in said))))


def latencies(path: Path, wishes: list[str]) -> None:
    town, users, items = Workspace(path), ids(path, "user"), ids(path, "item")
    for user, item, wish in zip(users[-200:], items[-200:], wishes[-200:], strict=True):
        town.recommend(user), town.recommend(like=item), town.recommend(want=wish)  # a warm server
    times = {
        "--user": median(town.recommend, users),
        "--like": median(lambda item: town.recommend(like=item), items),
        "--want": median(lambda wish: town.recommend(want=wish), wishes[:-200]),
        "report": median(town.report, items),
        "command": median(lambda user: command("recommend", "-w", path, f"--user={user}"), users),
        "5,000 users": seconds(list, town.recommend_many(users[:5000])),
    }
    print(f"{path.name}:", "; ".join(f"{name} {shown(spent)}" for name, spent in times.items()))


def workers(vegas: Path, run: Path, reviews: int) -> None:
    pq.write_table(pq.read_table(vegas / "reviews.parquet")[-reviews:], run / "some.parquet")
    for flag in ("--workers=1", "--workers=2", "--ray=local"):
        spent = cost("analyze", "-i", run / "some.parquet", "-o", run / "analyses.parquet", flag)
        # No CPU time, since Ray's workers are not children that the command waits for.
        print(f"{flag}: {spent.seconds:.1f} s, {spent.peak_bytes / 1e9:.1f} GB", flush=True)


def main(
    data: Path, run: Path, only: str = "build,latency,workers", times: int = 10, some: int = 100_000
) -> None:
    vegas, larger = data / "en/yelp-vegas", run / f"vegas-{times}"
    run.mkdir(parents=True, exist_ok=True)
    if "build" in only:
        multiply(vegas, run / "multiplied", times)
        build(vegas, run / "vegas-1")
        build(run / "multiplied", larger)
    if "latency" in only:
        wishes = wishes_from(vegas)
        latencies(run / "vegas-1", wishes)
        latencies(larger, wishes)
    if "workers" in only:
        workers(vegas, run, some)


if __name__ == "__main__":
    typer.run(main)
