"""Map a function over batches, in order, inline or on a pool of processes."""

import logging
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from aftertaste.errors import AftertasteError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_log = logging.getLogger(__name__)
_INLINE_BATCHES = 2  # so few are done sooner than workers can load their models
_worker_function: Callable[[Any], Any]


def run(
    function: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None = None
) -> Iterator[Result]:
    """Yield `function(batch)` for each batch in order, holding only a few in memory.

    `function` is pickled once for each worker. `workers` defaults to every usable core.
    """
    check_workers(workers)
    batches = iter(batches)
    first = list(islice(batches, _INLINE_BATCHES + 1))
    small = len(first) <= (_INLINE_BATCHES if workers is None else 1)
    if small or workers == 1:
        return map(function, chain(first, batches))
    return _pooled(function, chain(first, batches), workers)


def check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise AftertasteError(f"--workers must be at least 1, not {workers}.")


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Show a bar on standard error, if that is a terminal. Gives the function that advances it."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    hidden = not console.is_terminal
    with Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=hidden
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.advance(task, done)


def _pooled(
    function: Callable[[Batch], Result], batches: Iterator[Batch], workers: int | None
) -> Iterator[Result]:
    # Unlike multiprocessing, loky neither forks threads nor runs the user's script again.
    from loky import ProcessPoolExecutor, cpu_count

    workers = workers or cpu_count()
    unfinished: deque[Batch] = deque()
    for is_retry in (False, True):
        pool = ProcessPoolExecutor(
            workers, initializer=_start_worker, initargs=(function, os.getpid())
        )
        try:
            futures: deque[Future[Result]] = deque(pool.submit(_work, b) for b in unfinished)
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
