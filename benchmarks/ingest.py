"""Time reading and checking a large file against DuckDB's plain read of it into a table.

    python -m benchmarks.ingest DATA/en/yelp-vegas/reviews.parquet --megabytes 1000

The reviews are repeated, under new user ids, up to that size. Each reader runs in a process of
its own, and the best of a few runs counts.
"""

import argparse
import json
import math
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path


def duckdb_reader() -> Callable[[str], int]:
    import duckdb

    duckdb.execute("set enable_progress_bar = false")
    return lambda path: duckdb.execute(f"create table reviews as from '{path}'").fetchall()[0][0]


def aftertaste_reader() -> Callable[[str], int]:
    from aftertaste.ingest import KnownReviews, open_inputs

    def read(path: str) -> int:
        with open_inputs([path]) as inputs:
            return sum(map(len, map(KnownReviews().admit, inputs.blocks())))

    return read


READERS = {"duckdb": duckdb_reader, "aftertaste": aftertaste_reader}


def measure(reader: str, path: str) -> None:
    """Print the cost of one read, without the imports."""
    import pyarrow

    pyarrow.array([0])  # the first call imports pandas, where that is installed
    read = READERS[reader]()
    cpu, wall = time.process_time(), time.perf_counter()
    rows = read(path)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(json.dumps({"cpu": cpu, "wall": wall, "rows": rows, "peak": peak}))


def write_sample(reviews: Path, path: Path, megabytes: int) -> None:
    import duckdb

    def write(copies: int, rows: int) -> int:
        duckdb.execute(
            f"""copy (select * replace (coalesce("user", '') || copy as "user")
                      from read_parquet(?), range({copies}) copies(copy) limit {rows})
                to '{path}'""",
            [str(reviews)],
        )
        return path.stat().st_size

    available = duckdb.execute("select count(*) from read_parquet(?)", [str(reviews)]).fetchall()
    rows = round(megabytes * 1e6 / write(1, available[0][0]) * available[0][0])
    write(math.ceil(rows / available[0][0]), rows)


def run_self(*arguments: object) -> bytes:
    """A child's peak memory starts from its parent's, so this process does nothing itself."""
    return subprocess.check_output([sys.executable, __file__, *map(str, arguments)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--write", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--measure", choices=READERS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.write:
        return write_sample(arguments.reviews, arguments.write, arguments.megabytes)
    if arguments.measure:
        return measure(arguments.measure, str(arguments.reviews))

    for suffix in (".csv", ".jsonl"):
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "reviews" + suffix)
            run_self(arguments.reviews, "--write", path, "--megabytes", arguments.megabytes)
            runs: dict[str, list[dict[str, float]]] = {reader: [] for reader in READERS}
            for reader in [*READERS] * arguments.runs:
                runs[reader].append(json.loads(run_self(path, "--measure", reader)))
            print(f"{suffix}, {path.stat().st_size / 1e6:,.0f} MB")
        for reader, results in runs.items():
            cpu, wall = (min(run[clock] for run in results) for clock in ("cpu", "wall"))
            print(
                f"  {reader:10}  {results[0]['rows']:,} rows  CPU {cpu:.2f} s  wall {wall:.2f} s  "
                f"peak {max(run['peak'] for run in results):,.0f} MiB"
            )
    return None


if __name__ == "__main__":
    main()
