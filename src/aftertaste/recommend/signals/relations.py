"""Paths along the graph's relations. The paper names the methods; the formulas are ours."""

import numpy as np
from scipy import sparse

from aftertaste.graph.matrices import (
    Sparse,
    scaled,
    shares,
    strongest,
    strongest_products,
    tally,
    unit_rows,
)
from aftertaste.graph.moment import Moment
from aftertaste.recommend.signals.path import Path, likes

FEATURES_A_USER = 150
ITEMS_A_FEATURE = 300
CRITICISM_WEIGHT = 1.5
MENTION_WEIGHT = 0.6


def features(past: Moment) -> Path:
    """User, FOCUSON, feature, BELONGTO, item."""
    return attention(past), appeal(past)


def similar_features(past: Moment) -> Path:
    """The same, with a step along FSIMILAR. A feature is also similar to itself."""
    alike = past.similar_features
    onward = shares(alike.matrix(alike["cosine"])) + sparse.eye_array(alike.targets, dtype="f4")
    return strongest_products(attention(past), onward, FEATURES_A_USER), appeal(past)


def similar_users(past: Moment) -> Path:
    """User, USIMILAR, user, and the items that they liked."""
    alike = past.similar_users
    closeness = alike.matrix((0.25 * alike["features"] + 0.75 * alike["visits"]).clip(0) ** 2)
    return closeness, scaled(likes(past, 0.15), columns=past.demand**0.4)


def similar_items(past: Moment) -> Path:
    """User, the items that they liked, SSIMILAR, item."""
    alike = past.similar_items
    closeness = 0.25 * alike["features"] + 0.6 * alike["visitors"] + 0.15 * alike["categories"]
    return likes(past), scaled(alike.matrix(closeness.clip(0)), columns=past.demand**0.9)


def attention(past: Moment) -> Sparse:
    """Users by features: what each cares about, whether they praised it or complained."""
    return strongest(past.focuses_on.matrix(past.focuses_on["attention"]), FEATURES_A_USER)


def appeal(past: Moment) -> Sparse:
    """Features by items: above zero where an item is known for it, below where it is blamed."""
    edges = past.belongs_to
    balance = edges["positive"] - CRITICISM_WEIGHT * edges["negative"]
    # A bare mention takes the feature's usual tone: "swimming" attracts and "queue" does not.
    usual = (edges.matrix(balance).sum(axis=0) + 1) / (
        edges.matrix(edges["opinions"]).sum(axis=0) + 1
    )
    balance += MENTION_WEIGHT * (edges["mentions"] - edges["opinions"]) * usual[edges.target]
    known_for = scaled(
        edges.matrix(balance), rows=past.demand**0.9 / (past.by_item() + 10)
    ).T.tocsr()
    # A feature that is said everywhere counts for less, and so does one that is hardly said.
    spread = abs(known_for).sum(axis=1)
    usual_spread = np.median(spread[spread > 0]) if spread.any() else 1
    return strongest(scaled(known_for, rows=(spread + 5 * usual_spread) ** -0.5), ITEMS_A_FEATURE)


def concerns(past: Moment) -> Path:
    """From -1 to 0: how far an item is blamed for the very things that a user complains of."""
    focus, edges = past.focuses_on, past.belongs_to
    complaints = focus.matrix(focus["attention"] * (focus["polarity"] < 0))
    blame = tally(
        edges.target, edges.source, edges["polarity"].clip(max=0), (edges.targets, past.shape[1])
    )
    return shares(strongest(complaints, FEATURES_A_USER)), blame


def words(past: Moment) -> Path:
    """The cosine between all that a user writes about and all that is written of an item."""
    attended = past.focuses_on.matrix(past.focuses_on["attention"])
    return unit_rows(attended @ past.feature_axes), past.item_features.T
