"""Signals from who else goes to an item, what kind it is and where it stands."""

import numpy as np
from scipy import sparse

from aftertaste.graph.geography import on_globe
from aftertaste.graph.matrices import (
    Sparse,
    reciprocal,
    scaled,
    shares,
    strongest_products,
    tally,
    tf_idf,
    unit_rows,
)
from aftertaste.graph.moment import Moment
from aftertaste.recommend.signals.baselines import KEPT
from aftertaste.recommend.signals.path import Path, history, likes

ITEMS_A_DISTRICT = 20, 150  # two scales: a few streets, and a part of town
DISTRICTS_AN_ITEM = 6


def walk(past: Moment) -> Path:
    """A three-step walk: to a liked item, to its other visitors, to what they lately liked."""
    visits = history(past)
    onward = scaled(likes(past, 0.15), rows=(visits.sum(axis=1) + 3) ** -0.5)
    return shares(likes(past)), strongest_products(shares(visits.T.tocsr()), onward, KEPT)


def category(past: Moment) -> Path:
    kinds = tf_idf(past.evidence.item_categories)
    return shares(likes(past)) @ kinds, kinds.T.tocsr()


def nearby(past: Moment) -> Path:
    """How much more of a user's visits than of everyone's fall in an item's districts."""
    areas = districts(past)
    everyone = past.by_item(past.fading(0.15)) @ areas
    usual = areas @ everyone
    return shares(history(past)) @ areas, scaled(areas, rows=reciprocal(usual) ** 0.7).T.tocsr()


def districts(past: Moment) -> Sparse:
    """Items by overlapping districts, which are centred on items and so follow their density."""
    from scipy.spatial import KDTree

    points = on_globe(past.evidence.items)
    located = np.flatnonzero(np.isfinite(points).all(axis=1))
    scales = [tally(located, located, 0, (len(points), 1))]
    for size in ITEMS_A_DISTRICT if len(located) else ():
        count = max(len(located) // size, min(len(located), DISTRICTS_AN_ITEM))
        centres = np.random.default_rng(0).choice(located, count, replace=False)
        ranks = range(1, min(count, DISTRICTS_AN_ITEM) + 1)
        km, centre = KDTree(points[centres]).query(points[located], ranks)
        closeness = np.exp(-km / (km.mean(axis=1, keepdims=True).clip(0.5, 10)))
        owner = np.repeat(located, len(ranks))
        scales.append(
            unit_rows(tally(owner, centre.ravel(), closeness.ravel(), (len(points), count)))
        )
    return unit_rows(sparse.hstack(scales, format="csr"))
