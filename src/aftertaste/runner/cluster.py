"""Map a function over batches with Ray Data, which schedules them and retries what is lost."""

import logging
import pickle
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from socket import gethostname
from typing import Any

import pyarrow as pa
from xxhash import xxh3_64

from aftertaste.errors import AftertasteError
from aftertaste.runner.connection import connected

BATCHES_A_CORE = 16  # in one dataset; the input is a stream, and may be larger than the cluster
_MODEL_LIBRARIES = ("kiwipiepy", "kiwipiepy_model", "onnxruntime")


def on_cluster(
    function: Callable[[Any], Any], batches: Iterator[Any], address: str
) -> Iterator[Any]:
    with connected(address):
        import ray.data

        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        # The workers fetch the function themselves, once they are known to run the same code.
        shared = ray.put(function)
        while blocks := list(map(_packed, islice(batches, BATCHES_A_CORE * _cores()))):
            dataset = ray.data.from_blocks(blocks).map_batches(
                _work, fn_args=[[shared], release()], batch_format="pyarrow"
            )
            context = dataset.context
            context.execution_options.preserve_order = True
            context.enable_progress_bars = context.print_on_execution_start = False
            try:
                for block in dataset.iter_batches(batch_size=None, batch_format="pyarrow"):
                    if isinstance(result := _unpacked(block), AftertasteError):
                        raise result
                    yield result
            except ray.exceptions.RayError as error:
                cause = str(error).strip().splitlines()[-1]
                raise AftertasteError(f"The Ray workers failed: {cause}") from error


@cache
def release() -> str:
    """Names the code, models and word lists of this install."""
    digest = xxh3_64(" ".join(map(version, _MODEL_LIBRARIES)).encode())
    for path in sorted(Path(__file__).parents[1].rglob("[!.]*.*")):
        if "__pycache__" not in path.parts:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _cores() -> int:
    import ray

    return max(1, int(ray.cluster_resources().get("CPU", 0)))


def _work(block: pa.Table, shared: list[Any], expected: str) -> pa.Table:
    """A user's mistake is returned, since Ray would bury its message in a traceback."""
    try:
        if release() != expected:
            raise AftertasteError(
                f"A worker on {gethostname()} has another version of aftertaste or of its models "
                f"({release()}, not {expected}). Install the same one on every node."
            )
        return _packed(_fetched(*shared)(_unpacked(block)))
    except AftertasteError as error:
        return _packed(error)


@lru_cache(1)
def _fetched(reference: Any) -> Callable[[Any], Any]:
    import ray

    return ray.get(reference)


def _packed(value: object) -> pa.Table:
    """One row, so that Ray never splits a batch or joins two."""
    return pa.table({"value": pa.array([pickle.dumps(value)], pa.large_binary())})


def _unpacked(block: pa.Table) -> Any:
    return pickle.loads(block["value"][0].as_buffer())
