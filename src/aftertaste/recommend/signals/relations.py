"""Paths along the graph's relations. The paper names the methods; the formulas are ours."""

import numpy as np

from aftertaste.graph.matrices import (
    Sparse,
    principal_axes,
    rarity,
    scaled,
    shares,
    strongest,
    tf_idf,
    unit_rows,
)
from aftertaste.graph.snapshot import Snapshot
from aftertaste.recommend.signals.path import Path, likes

FEATURES_A_USER = 60
FEATURES_AN_ITEM = 200
CRITICISM_WEIGHT = 1.5
MENTION_WEIGHT = 0.3


def features(past: Snapshot) -> Path:
    """User, FOCUSON, feature, BELONGTO, item."""
    return attention(past), appeal(past)


def similar_features(past: Snapshot) -> Path:
    """The same, with a step along FSIMILAR. A feature is also similar to itself."""
    alike = past.similar_features
    own = attention(past)
    return strongest(own + own @ shares(alike.matrix(alike["cosine"])), FEATURES_A_USER), appeal(
        past
    )


def similar_users(past: Snapshot) -> Path:
    """User, USIMILAR, user, and the items that they liked."""
    alike = past.similar_users
    closeness = alike.matrix((0.25 * alike["features"] + 0.75 * alike["visits"]).clip(0) ** 2)
    return closeness, scaled(likes(past, 0.15), columns=past.demand**0.25)


def similar_items(past: Snapshot) -> Path:
    """User, the items that they liked, SSIMILAR, item."""
    alike = past.similar_items
    closeness = 0.25 * alike["features"] + 0.6 * alike["visitors"] + 0.15 * alike["categories"]
    return likes(past), scaled(alike.matrix(closeness.clip(0)), columns=past.demand**0.7)


def attention(past: Snapshot) -> Sparse:
    """Users by features: what each cares about, whether they praised it or complained."""
    return strongest(past.focuses_on.matrix(past.focuses_on["attention"]), FEATURES_A_USER)


def appeal(past: Snapshot) -> Sparse:
    """Features by items: above zero where an item is known for it, below where it is blamed."""
    edges = past.belongs_to
    balance = edges["positive"] - CRITICISM_WEIGHT * edges["negative"]
    # A bare mention takes the feature's usual tone: "swimming" attracts and "queue" does not.
    usual = (edges.matrix(balance).sum(axis=0) + 1) / (
        edges.matrix(edges["opinions"]).sum(axis=0) + 1
    )
    balance += MENTION_WEIGHT * (edges["mentions"] - edges["opinions"]) * usual[edges.target]
    known_for = edges.matrix(np.sign(balance) * np.sqrt(abs(balance)))
    known_for = unit_rows(strongest(scaled(known_for, columns=rarity(known_for)), FEATURES_AN_ITEM))
    return scaled(known_for, rows=past.demand**0.5).T.tocsr()


def concerns(past: Snapshot) -> Path:
    """From -1 to 0: how far an item is blamed for the very things that a user complains of."""
    focus, edges = past.focuses_on, past.belongs_to
    complaints = focus.matrix(focus["attention"] * (focus["polarity"] < 0))
    blame = edges.matrix(edges["polarity"].clip(max=0))
    return shares(strongest(complaints, FEATURES_A_USER)), strongest(
        blame, FEATURES_AN_ITEM
    ).T.tocsr()


def words(past: Snapshot) -> Path:
    edges = past.belongs_to
    talk = tf_idf(edges.matrix(edges["mentions"]))
    axes = principal_axes(talk, 64)
    return unit_rows(past.focuses_on.matrix(past.focuses_on["attention"]) @ axes), unit_rows(
        talk @ axes
    ).T
