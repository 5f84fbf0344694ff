"""Pause the garbage collector while many lasting objects are made."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """It would search them for cycles again and again, at three times the cost of making them."""
    with ExitStack() as stack:
        if gc.isenabled():  # or else it is the program's choice, or another thread's pause
            stack.callback(gc.enable)
            gc.disable()
        yield
