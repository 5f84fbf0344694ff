"""Recommend for many users, on a runner's workers."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import pyarrow as pa

from aftertaste.recommend.recommender import Recommender
from aftertaste.recommend.records import Recommendations
from aftertaste.runner import Remade, Runner

USERS_AT_ONCE = 400
_Answering = Callable[[list[str | None]], list[Recommendations]]


def answer_many(
    recommender: Recommender,
    tables: Callable[[], Mapping[str, pa.Table]],
    asked: tuple[Any, ...],
    users: Iterable[str | None],
    runner: Runner,
) -> Iterator[Recommendations]:
    """`asked` holds the arguments of `Recommender.request`. A worker is sent `tables`."""
    here = _answering(recommender, asked)  # which refuses a mistake before any worker starts
    answering = Remade(lambda: _answering(Recommender(tables()), asked), here)
    return runner.each(answering, users, USERS_AT_ONCE)


def _answering(recommender: Recommender, asked: tuple[Any, ...]) -> _Answering:
    request = recommender.request(*asked)
    return lambda users: list(recommender.answer(request, users))
