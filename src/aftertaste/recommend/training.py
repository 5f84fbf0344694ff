"""Train the ranker on the workspace's own past, and check that it deserves to be used."""

from dataclasses import replace
from itertools import chain
from multiprocessing.pool import ThreadPool

import numpy as np

from aftertaste.graph.evidence import Evidence
from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Floats
from aftertaste.recommend import network
from aftertaste.recommend.model import Model
from aftertaste.recommend.scorers import BASELINES, RANKER_SIGNALS, STRATEGIES, Shortlist
from aftertaste.recommend.trial import DEPTH, Trial, ndcg

SPAN = 0.1
EARLIER = (0.6, 0.7, 0.8)  # the moments that teach; each is asked for the likes of the next SPAN
LATEST = 0.9  # the moment that judges
FEWEST_USERS = 100
MOST_USERS = 5000
LIST_LENGTH = 80

Lists = tuple[Floats, Floats]  # (lists, length, inputs), and which entries were liked


def choose_strategy(
    evidence: Evidence, pool: ThreadPool
) -> tuple[str, network.Network | None, str]:
    """What `hybrid` does, the network if it needs one, and a sentence that says so."""
    trial = Trial.after(Moment(evidence, LATEST), SPAN).sample(MOST_USERS)
    if len(trial.users) < FEWEST_USERS:
        return "blend", None, "Too few users come back to train a ranker, so hybrid uses a blend."

    # Each task makes its own moment, so that the relations are let go when it ends.
    taught = pool.map_async(lambda now: _lessons_at(Moment(evidence, now)), EARLIER, 1)
    signals = [*RANKER_SIGNALS, "concerns", *BASELINES]
    judged = pool.apply_async(lambda: Model.fit(Moment(evidence, LATEST), signals))
    lessons, model = list(chain.from_iterable(taught.get())), judged.get()
    if lessons:
        model = replace(model, network=_fit(lessons))
    names = [name for name in STRATEGIES if lessons or name != "ranker"]
    ranked = pool.map(lambda name: trial.rank(model, STRATEGIES[name]), names)
    results = {name: ndcg(lists, trial.targets) for name, lists in zip(names, ranked, strict=True)}
    strategy = winner(results)
    figures = ", ".join(f"{name} {result.mean():.3f}" for name, result in results.items())
    used = _DESCRIPTIONS.get(strategy, strategy)
    note = f"Hybrid uses {used} (NDCG@{DEPTH} on held-out reviews: {figures})."
    return strategy, _fit(lessons + _lessons(model, trial)) if strategy == "ranker" else None, note


_DESCRIPTIONS = {"ranker": "a trained ranker", "blend": "a blend, as no ranker beat it"}


def winner(results: dict[str, Floats]) -> str:
    """A baseline reads no opinions, so it must win by more than chance to be preferred."""
    mean = {name: float(result.mean()) for name, result in results.items()}
    ours = max(("blend", "ranker"), key=lambda name: mean.get(name, 0))
    rival = max(BASELINES, key=lambda name: mean[name])
    lead = results[rival] - results[ours]
    return rival if lead.mean() > lead.std() / len(lead) ** 0.5 else ours


def _lessons_at(past: Moment) -> list[Lists]:
    trial = Trial.after(past, SPAN).sample(MOST_USERS)
    if len(trial.users) < FEWEST_USERS / 2:
        return []
    return _lessons(Model.fit(past, [*RANKER_SIGNALS, "concerns"]), trial)


def _lessons(model: Model, trial: Trial) -> list[Lists]:
    """For each user with a target on the shortlist: those targets, and a sample of the rest."""
    random = np.random.default_rng(0)
    lessons = []
    for rows, allowed in trial.batches():
        shortlist = Shortlist.draw(model, trial.users[rows], allowed)
        liked = np.take_along_axis(trial.targets[rows].toarray(), shortlist.items, axis=1)
        barred = ~np.take_along_axis(allowed, shortlist.items, axis=1)
        order = np.argsort(random.random(liked.shape) - liked + barred, axis=1)[:, :LIST_LENGTH]
        # Where the items run out, a list repeats its allowed ones.
        repeats = np.arange(order.shape[1]) % (~barred).sum(axis=1, keepdims=True).clip(1)
        useful = np.flatnonzero(liked.any(axis=1))
        cells = useful[:, None], np.take_along_axis(order, repeats, axis=1)[useful]
        if len(useful):
            inputs = shortlist.describe(useful, shortlist.items[cells])
            lessons.append((inputs, liked[cells]))
    return lessons


def _fit(lessons: list[Lists]) -> network.Network:
    return network.fit(*map(np.concatenate, zip(*lessons, strict=True)))
