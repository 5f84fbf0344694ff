"""Lend idle cores to code that releases the GIL, in a job too small for worker processes."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_cores_are_idle = ContextVar("cores_are_idle", default=False)


def with_idle_cores(function: Callable[[Item], Result], item: Item) -> Result:
    """Call `function`, and let each `spread` inside it use every core."""
    context = copy_context()
    context.run(_cores_are_idle.set, True)
    return context.run(function, item)


def spread(function: Callable[[Item], Result], items: Sequence[Item]) -> Iterable[Result]:
    """`map`, on threads if there are cores to spare."""
    if len(items) < 2 or not _cores_are_idle.get():
        return map(function, items)
    from loky import cpu_count

    with ThreadPoolExecutor(cpu_count()) as pool:
        return list(pool.map(function, items))
