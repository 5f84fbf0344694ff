"""The methods. A scorer only scores: filters, top-k and reasons are assembled around it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.recommend.model import Model
from aftertaste.recommend.signals.path import follow, reach
from aftertaste.recommend.standardising import standardised

SHORTLIST = 250
CELLS_AT_ONCE = 500_000  # users times items in one call of a scorer
CONCERN_WEIGHT = 2.0  # fixed, so that no ranker can learn to send people to what they complain of


@dataclass(frozen=True)
class Scores:
    values: Floats  # (users, items)
    # For one row and some items: how far each signal lifts them above an average item.
    credit: Callable[[int, Ints], dict[str, Floats]]


class Scorer(Protocol):
    def __call__(self, model: Model, users: Ints, allowed: Flags) -> Scores:
        """`allowed` is (users, items), and says where the order matters."""


@dataclass(frozen=True)
class OnePath:
    signal: str

    def __call__(self, model: Model, users: Ints, allowed: Flags) -> Scores:
        values = follow(model.paths[self.signal], users)
        return Scores(values, lambda row, items: {self.signal: values[row, items]})


@dataclass(frozen=True)
class Blend:
    """A weighted sum of standardised signals, of log demand and of the mean rating."""

    weights: Mapping[str, float]
    demand: float
    rating: float

    def __call__(self, model: Model, users: Ints, allowed: Flags) -> Scores:
        signals = {name: standard(model, name, users) for name in self.weights}
        return self.of(model, signals, concerns(model, users))

    def of(self, model: Model, signals: Mapping[str, Floats], concerns: Floats) -> Scores:
        popular = np.array([self.demand, self.rating], np.float32) @ model.standing
        values = popular + concerns
        for name, weight in self.weights.items():
            values += weight * signals[name]

        def credit(row: int, items: Ints) -> dict[str, Floats]:
            terms = {name: w * signals[name][row, items] for name, w in self.weights.items()}
            return terms | {"popular": popular[items]}

        return Scores(values, credit)


def standard(model: Model, signal: str, users: Ints) -> Floats:
    if signal == "taste":  # already log-odds, and rightly faint where it has learned little
        return follow(model.paths[signal], users)
    return standardised(reach(model.paths[signal], users), model.item_share)


def concerns(model: Model, users: Ints) -> Floats:
    return CONCERN_WEIGHT * follow(model.paths["concerns"], users)


BLEND = Blend(
    {"taste": 0.6, "walk": 0.25, "features": 0.15, "category": 0.05, "nearby": 0.15},
    demand=0.65,
    rating=0.2,
)
RANKER_SIGNALS = (*BLEND.weights, "words")


@dataclass(frozen=True)
class Shortlist:
    """The first stage: the blend's best items, and what the network is told of each."""

    blended: Floats  # (users, items)
    concerns: Floats  # which are part of that
    items: Ints  # (users, SHORTLIST)
    describe: Callable[[Ints, Ints], Floats]  # rows and their items to (rows, items, inputs)

    @classmethod
    def draw(cls, model: Model, users: Ints, allowed: Flags) -> "Shortlist":
        signals = {name: standard(model, name, users) for name in RANKER_SIGNALS}
        worries = concerns(model, users)
        blended = BLEND.of(model, signals, worries).values
        length = min(SHORTLIST, blended.shape[1])
        eligible = np.where(allowed & model.reviewed, blended, -np.inf)

        def describe(rows: Ints, items: Ints) -> Floats:
            pair = np.stack([signal[rows[:, None], items] for signal in signals.values()], axis=-1)
            user = np.repeat(model.user_traits[users[rows], None], items.shape[1], axis=1)
            return np.concatenate([pair, model.item_traits[items], user], axis=-1)

        return cls(blended, worries, np.argpartition(eligible, -length)[:, -length:], describe)


def ranker(model: Model, users: Ints, allowed: Flags) -> Scores:
    """The network reorders the shortlist. The other items follow, in the blend's order."""
    network = model.network
    assert network is not None
    shortlist = Shortlist.draw(model, users, allowed)
    rows = np.arange(len(users))
    cells = rows[:, None], shortlist.items
    ranked = network(shortlist.describe(rows, shortlist.items))
    ranked += shortlist.concerns[cells]
    values = shortlist.blended
    values += (ranked.min(axis=1) - values.max(axis=1) - 1)[:, None]
    values[cells] = np.where(model.reviewed[shortlist.items], ranked, values[cells])
    usual = model.usual_traits

    def credit(row: int, items: Ints) -> dict[str, Floats]:
        """What the score loses when one signal, or the item's traits, are made average."""
        count = len(RANKER_SIGNALS)
        inputs = shortlist.describe(np.array([row]), items[None]).repeat(count + 2, axis=0)
        inputs[range(count), :, range(count)] = 0
        inputs[count, :, count : count + len(usual)] = usual
        *without, whole = network(inputs)
        names = *RANKER_SIGNALS, "popular"
        return {name: whole - rest for name, rest in zip(names, without, strict=True)}

    return Scores(values, credit)


def hybrid(model: Model, users: Ints, allowed: Flags) -> Scores:
    """Whichever strategy did best on the workspace's own past."""
    return STRATEGIES[model.strategy](model, users, allowed)


BASELINES: dict[str, Scorer] = {n: OnePath(n) for n in ("popular", "item-knn", "ease", "als")}
STRATEGIES: dict[str, Scorer] = {"ranker": ranker, "blend": BLEND, **BASELINES}
_PATHS = {"features": 0.2, "similar-features": 0.1, "similar-users": 0.2, "similar-items": 0.2}
SCORERS: dict[str, Scorer] = {
    "hybrid": hybrid,
    "graph": Blend(_PATHS, demand=0.3, rating=0.1),
    **{name: OnePath(name) for name in _PATHS},
    **BASELINES,
}


def best(values: Floats, allowed: Flags, model: Model, count: int) -> Ints:
    """Each row's `count` best allowed items in order, then -1. Demand settles ties."""
    values = np.where(allowed, values, -np.inf)
    count = min(count, values.shape[1])
    lowest = np.partition(values, -count)[:, -count].clip(np.finfo(values.dtype).min)
    chosen = np.full((len(values), count), -1)
    for row, scores in enumerate(values):
        contenders = np.flatnonzero(scores >= lowest[row])
        order = np.lexsort((-model.item_traits[contenders, 0], -scores[contenders]))[:count]
        chosen[row, : len(order)] = contenders[order]
    return chosen
