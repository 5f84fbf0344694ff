"""Put signals of any scale on one, so that they can be added."""

from copy import copy

import numpy as np

from aftertaste.graph.matrices import Matrix
from aftertaste.lang.tokens import Floats


def standardised(scores: Matrix, share: Floats) -> Floats:
    """Standard deviations from each row's mean, weighted by `share`, with the long tail tamed."""
    if isinstance(scores, np.ndarray):
        mean, spread = _mean_and_spread(scores @ share, np.square(scores) @ share)
        return _arcsinh((scores - mean[:, None]) / spread[:, None])
    # In a large town most items score zero, and those of a row all come to the same.
    work, sizes = copy(scores), np.diff(scores.indptr)  # quicker than making a new matrix
    work.data = np.square(scores.data)
    mean, spread = _mean_and_spread(scores @ share, work @ share)
    of_zero = np.arcsinh(-mean / spread)
    others = _arcsinh((scores.data - mean.repeat(sizes)) / spread.repeat(sizes))
    work.data = others - of_zero.repeat(sizes)
    return work.toarray() + of_zero[:, None]


def _mean_and_spread(mean: Floats, power: Floats) -> tuple[Floats, Floats]:
    # The floor keeps rounding error in a constant signal from being blown up into a preference.
    return mean, np.sqrt((power - mean**2).clip(0)) + 1e-3 * np.sqrt(power) + 1e-20


def _arcsinh(values: Floats) -> Floats:
    """NumPy's own is vectorised only with AVX-512, and is five times slower without."""
    size = np.square(values)
    size += 1
    np.sqrt(size, out=size)
    size += np.abs(values)
    return np.copysign(np.log(size, out=size), values, out=values)
