"""Recommend for many users, on a runner's workers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import pyarrow as pa

from aftertaste.recommend.recommender import Recommender, Request
from aftertaste.recommend.records import Recommendations
from aftertaste.runner import Runner
from aftertaste.store import Snapshot

USERS_AT_ONCE = 200


def answer_many(
    recommender: Recommender,
    snapshot: Snapshot,
    asked: tuple[Any, ...],
    users: Iterable[str | None],
    runner: Runner,
) -> Iterator[Recommendations]:
    """`asked` holds the arguments of `Recommender.request`."""
    # The pool's workers map the same files. A cluster may share no disk, so it is sent the tables.
    files = Snapshot(snapshot.folder.absolute(), snapshot.manifest)
    answering = _Answering(
        snapshot.derived.copy if runner.ray else partial(getattr, files, "derived"), asked
    )
    answering.opened = recommender, recommender.request(*asked)  # a mistake is refused here
    remaining = iter(users)
    batches = iter(lambda: list(islice(remaining, USERS_AT_ONCE)), [])
    return chain.from_iterable(runner.map(answering, batches))


class _Answering:
    """The batch function. A copy in a worker opens the tables for itself."""

    def __init__(self, tables: Callable[[], Mapping[str, pa.Table]], asked: tuple[Any, ...]):
        self.tables, self.asked = tables, asked

    def __reduce__(self) -> tuple[Any, ...]:
        return _Answering, (self.tables, self.asked)

    @cached_property
    def opened(self) -> tuple[Recommender, Request]:
        recommender = Recommender(self.tables())
        return recommender, recommender.request(*self.asked)

    def __call__(self, users: list[str | None]) -> list[Recommendations]:
        recommender, request = self.opened
        return list(recommender.answer(request, users))
