"""What the ranker knows of an item, or of a user, alone.

Everything comes from the moment's reviews. Attribute columns such as check-ins, `is_open` or a
user's number of fans are today's values, which would tell a past moment its future.
"""

import numpy as np

from aftertaste.graph.moment import Moment
from aftertaste.lang.tokens import Floats

NEW = 0.06  # an item is new up to this age


def traits(past: Moment) -> tuple[Floats, Floats]:
    """(users, traits) and (items, traits). An item's first two are its demand and its rating."""
    size = np.log(past.by_item() + 0.5)
    week, season, year = (
        np.log(past.by_item(past.liked * past.fading(half_life)) + 0.1)
        for half_life in (0.005, 0.02, 0.08)
    )
    opened = past.item_age[past.item]
    early = (opened - past.age < NEW) & (opened < past.age.max(initial=0) - NEW / 3)

    slow, fast = past.fading(0.3), past.fading(0.08)

    def user_mean(values: np.ndarray) -> Floats:
        return (past.by_user(values * slow) + _mean(values)) / (past.by_user(slow) + 1)

    def item_mean(values: np.ndarray) -> Floats:
        return (past.by_item(values * fast) + _mean(values)) / (past.by_item(fast) + 1)

    activity, novelty = np.log(past.by_user() + 0.5), user_mean(early)
    mainstream = user_mean(size[past.item])
    users = [
        activity,
        novelty,
        mainstream,
        np.log1p(past.by_user(past.fading(0.05))),
        _latest(past, past.user, past.shape[0]),
        user_mean(past.rating),
        user_mean(past.item_rating[past.item]),
        user_mean((year - size)[past.item]),
    ]
    audience = [
        item_mean(np.append(t, [_mean(t)])[past.user]) for t in (activity, novelty, mainstream)
    ]
    items = [
        np.log(past.demand),
        past.item_rating,
        item_mean(past.rating),
        size,
        week,
        season,
        year,
        np.log(past.item_age + 0.01),
        _latest(past, past.item, past.shape[1]),
        *audience,
    ]
    return np.stack(users, axis=1, dtype=np.float32), np.stack(items, axis=1, dtype=np.float32)


def _mean(values: np.ndarray) -> float:
    return float(values.sum() / max(len(values), 1))


def _latest(past: Moment, owner: np.ndarray, owners: int) -> Floats:
    """The log age of each owner's latest review."""
    ages = np.ones(owners + 1)
    np.minimum.at(ages, owner, past.age)
    return np.log(ages[:owners] + 0.005)
