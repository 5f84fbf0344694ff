"""Signals: each is a path of matrices that leads from users to items, fitted on a moment."""

from collections.abc import Callable

from aftertaste.graph.moment import Moment
from aftertaste.recommend.signals import baselines, context, relations, taste
from aftertaste.recommend.signals.path import Path

SIGNALS: dict[str, Callable[[Moment], Path]] = {
    "popular": baselines.popular,
    "item-knn": baselines.item_knn,
    "ease": baselines.ease,
    "als": baselines.als,
    "features": relations.features,
    "similar-features": relations.similar_features,
    "similar-users": relations.similar_users,
    "similar-items": relations.similar_items,
    "concerns": relations.concerns,
    "words": relations.words,
    "taste": taste.taste,
    "walk": context.walk,
    "category": context.category,
    "nearby": context.nearby,
}
