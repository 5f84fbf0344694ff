"""Map a function over batches, in order: inline, on a pool of processes or on a Ray cluster."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic, TypeVar

from aftertaste.errors import AftertasteError
from aftertaste.plumbing.threads import with_idle_cores

Batch = TypeVar("Batch")
Item = TypeVar("Item")
Result = TypeVar("Result")

_INLINE_BATCHES = 2  # so few are done sooner than workers can load their models


@dataclass(frozen=True)
class Runner:
    """`workers` defaults to every usable core. `ray` is a cluster's address, or "local"."""

    workers: int | None = None
    ray: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise AftertasteError(f"--workers must be at least 1, not {self.workers}.")
        if self.ray is not None:
            if self.workers is not None:
                raise AftertasteError("Give --workers or --ray, not both.")
            from aftertaste.runner.connection import check_address

            check_address(self.ray)

    def map(
        self, function: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Iterator[Result]:
        """Yield `function(batch)` for each batch in order, holding only a few in memory.

        Each worker unpickles `function` once.
        """
        batches = iter(batches)
        first = list(islice(batches, _INLINE_BATCHES + 1))
        batches = chain(first, batches)
        if self.ray is not None and first:
            from aftertaste.runner.cluster import on_cluster

            return on_cluster(function, batches, self.ray)
        if self.workers is None and len(first) <= _INLINE_BATCHES:
            return (with_idle_cores(function, batch) for batch in batches)
        if self.workers == 1 or len(first) <= 1:
            return map(function, batches)
        from aftertaste.runner.pool import on_pool

        return on_pool(function, batches, self.workers)

    def each(
        self, function: Callable[[list[Item]], list[Result]], items: Iterable[Item], size: int
    ) -> Iterator[Result]:
        """`map` over lists of `size` items, with the results joined up again."""
        remaining = iter(items)
        batches = iter(lambda: list(islice(remaining, size)), [])
        return chain.from_iterable(self.map(function, batches))


class Remade(Generic[Batch, Result]):
    """A batch function that is too heavy to send. Each worker gets `make`, and calls it once."""

    def __init__(
        self,
        make: Callable[[], Callable[[Batch], Result]],
        made: Callable[[Batch], Result] | None = None,
    ) -> None:
        self._make, self._made = make, made

    def __reduce__(self) -> tuple[object, ...]:
        return Remade, (self._make,)

    def __call__(self, batch: Batch) -> Result:
        self._made = self._made or self._make()
        return self._made(batch)
