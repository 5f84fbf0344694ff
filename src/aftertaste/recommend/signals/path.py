"""What every signal is made of."""

from functools import reduce
from operator import matmul
from typing import TypeAlias

import numpy as np

from aftertaste.graph.matrices import Matrix, Sparse
from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Floats, Ints

Path: TypeAlias = tuple[Matrix, ...]  # its product is users by items, and is never formed whole


def reach(path: Path, users: Ints) -> Matrix:
    """The (users, items) scores of some users."""
    return reduce(matmul, path[1:], path[0][users])


def follow(path: Path, users: Ints) -> Floats:
    """`reach`, as a dense array."""
    reached = reach(path, users)
    return reached if isinstance(reached, np.ndarray) else reached.toarray()


def history(past: Moment, half_life: float = 0.3) -> Sparse:
    """Users by items. Even a bad visit says something of where a person goes."""
    return past.histories(np.interp(past.rating, [1, 3, 4], [0.2, 0.6, 1]) * past.fading(half_life))


def likes(past: Moment, half_life: float = 0.3) -> Sparse:
    """Users by items, for the paths along which a bad visit must lead nowhere."""
    return past.histories(np.interp(past.rating, [2, 3, 4], [0, 0.5, 1]) * past.fading(half_life))
