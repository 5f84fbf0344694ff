"""A small network that learns to order lists: a linear model plus one hidden layer."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aftertaste.lang.tokens import Floats

HIDDEN = 64
EPOCHS = 6
FEWEST_STEPS = 300
LISTS_A_STEP = 64
LEARNING_RATE = 0.006
WEIGHT_DECAY = 0.3


@dataclass(frozen=True)
class Network:
    """Inputs are (..., features). The last axis is scored, after the scaling learned from it."""

    centre: Floats
    spread: Floats
    linear: Floats
    hidden: Floats  # (features, HIDDEN)
    bias: Floats
    output: Floats

    def __call__(self, inputs: Floats) -> Floats:
        scaled = self._scale(inputs)
        return (scaled @ self.linear + self._activate(scaled) @ self.output).reshape(
            inputs.shape[:-1]
        )

    def _scale(self, inputs: Floats) -> Floats:
        return (inputs.reshape(-1, len(self.centre)) - self.centre) / self.spread

    def _activate(self, scaled: Floats) -> Floats:
        return np.maximum(scaled @ self.hidden + self.bias, 0)

    def gradients(self, inputs: Floats, chosen: Floats) -> list[Floats]:
        """Of the softmax cross-entropy over each list, for linear, hidden, bias and output."""
        scaled = self._scale(inputs)
        active = self._activate(scaled)
        scores = (scaled @ self.linear + active @ self.output).reshape(chosen.shape)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        picks = chosen.sum(axis=1, keepdims=True)
        # The square root keeps the most active users from drowning out the rest.
        error = ((odds / odds.sum(axis=1, keepdims=True) * picks - chosen) / np.sqrt(picks)).ravel()
        inner = (active > 0) * error[:, None]
        return [
            error @ scaled,
            scaled.T @ inner * self.output,
            inner.sum(axis=0) * self.output,
            error @ active,
        ]


def fit(inputs: Floats, chosen: Floats) -> Network:
    """Learn from (lists, length, features) inputs, and how much each entry was chosen, by AdamW."""
    random = np.random.default_rng(0)
    width = inputs.shape[-1]
    sample = inputs[:: len(inputs) // 1000 + 1].reshape(-1, width).astype(np.float32)
    network = Network(
        centre=sample.mean(axis=0),
        spread=sample.std(axis=0) + 0.01,
        linear=np.zeros(width, np.float32),
        hidden=random.standard_normal((width, HIDDEN), np.float32) * 0.5 / width**0.5,
        bias=np.zeros(HIDDEN, np.float32),
        output=random.standard_normal(HIDDEN, np.float32) * 0.02,
    )
    weights = [network.linear, network.hidden, network.bias, network.output]
    momenta, energies = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    steps = max(FEWEST_STEPS, EPOCHS * len(inputs) // LISTS_A_STEP)
    for step, lists in zip(range(1, steps + 1), _batches(len(inputs), random), strict=False):
        rate = LEARNING_RATE * min(10 * step / steps, 1 - step / steps)
        gradients = network.gradients(inputs[lists], chosen[lists])
        for weight, gradient, momentum, energy in zip(
            weights, gradients, momenta, energies, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            energy += max(0.01, 1 / step) * (gradient**2 - energy)
            weight -= rate * (momentum / (np.sqrt(energy) + 1e-6) + WEIGHT_DECAY * weight)
    return network


def _batches(count: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    while True:
        yield from np.array_split(random.permutation(count), max(1, count // LISTS_A_STEP))
