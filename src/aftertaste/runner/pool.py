"""Map a function over batches on a pool of processes, which outlives the death of one."""

import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import islice
from typing import Any

# Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
from loky import ProcessPoolExecutor, cpu_count

from aftertaste.errors import AftertasteError

_log = logging.getLogger(__name__)
_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",  # each worker has one core
    "OPENBLAS_NUM_THREADS": "1",
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # it would take a model, loaded late, for a leak
}
_worker_function: Callable[[Any], Any]


def on_pool(
    function: Callable[[Any], Any], batches: Iterator[Any], workers: int | None
) -> Iterator[Any]:
    unfinished = deque(islice(batches, workers or cpu_count()))
    workers = len(unfinished)  # a small job starts no more than it can use
    for is_retry in (False, True):
        pool = ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(function, os.getpid()), env=_ENVIRONMENT
        )
        try:
            futures: deque[Future[Any]] = deque(pool.submit(_work, b) for b in unfinished)
            while True:
                for batch in islice(batches, 2 * workers - len(unfinished)):
                    unfinished.append(batch)
                    futures.append(pool.submit(_work, batch))
                if not futures:
                    return
                yield futures.popleft().result()
                unfinished.popleft()
        except BrokenExecutor as error:
            if is_retry:
                raise AftertasteError(
                    "Worker processes keep dying, most likely for lack of memory. "
                    "Try fewer --workers."
                ) from error
            _log.warning("A worker process died. Starting the workers again.")
        finally:
            pool.shutdown(kill_workers=True)


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    global _worker_function
    _worker_function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent stops the pool
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _exit_with(parent: int) -> None:
    """A parent that is killed outright cannot stop its workers, so they watch for it."""
    while os.getppid() == parent:
        time.sleep(0.25)
    os._exit(1)


def _work(batch: Any) -> Any:
    return _worker_function(batch)
