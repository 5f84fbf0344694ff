"""Reasons that answer each part of a wish."""

import numpy as np

from aftertaste.graph.remarks import MENTIONED, NEGATIVE, NEUTRAL, POSITIVE
from aftertaste.recommend.reasons.items import ItemReasons
from aftertaste.recommend.records import Reason
from aftertaste.recommend.wishes.matching import Avoided, Match, Wanted
from aftertaste.recommend.wishes.support import Support

# Which tone to quote first, by what the reason says.
_IN_FAVOUR, _AGAINST = (POSITIVE, MENTIONED, NEUTRAL), (NEGATIVE, POSITIVE, NEUTRAL, MENTIONED)


def wish_reasons(general: ItemReasons, match: Match, item: int) -> list[Reason | None]:
    return [
        *(_wanted(general, part, item) for part in match.wanted),
        *(_avoided(general, part, item) for part in match.avoided),
    ]


def _wanted(general: ItemReasons, part: Wanted, item: int) -> Reason | None:
    for text, support in ((part.text, part.whole), (part.head_text, part.head)):
        if support.criticised[item]:
            return _quoting(general, "caveat", "wish-criticised", text, support, item, _AGAINST)
        if part.met[item] and support.gain[item]:
            template = "wish-praised" if support.counts["positive"][item] else "wish-named"
            return _quoting(general, "wish", template, text, support, item, _IN_FAVOUR)
    if not part.met[item]:
        if not part.contrary.counts["mentions"][item]:
            return None
        return _quoting(
            general, "caveat", "wish-contrary", part.text, part.contrary, item, _AGAINST
        )
    if part.listed[item]:
        return general.wording.say("wish", "wish-listed", wish=part.text)
    edges, _ = general.edges_to(item, part.related)
    merit = general.praise(item, edges, lenient=True)
    related = general.wording.best_edge("wish", "wish-related", edges, merit, wish=part.text)
    return related or general.wording.say("wish", "wish-written", wish=part.text)


def _avoided(general: ItemReasons, part: Avoided, item: int) -> Reason | None:
    present, absent = (s.counts["mentions"][item] for s in (part.present, part.absent))
    if absent > present:
        tones = (*_IN_FAVOUR, NEGATIVE)
        return _quoting(general, "wish", "wish-spared", part.text, part.absent, item, tones)
    if present and part.prominent[item]:
        return _quoting(general, "caveat", "wish-caveat", part.text, part.present, item, _AGAINST)
    return None


def _quoting(
    general: ItemReasons,
    kind: str,
    template: str,
    text: str,
    support: Support,
    item: int,
    tones: tuple[int, ...],
) -> Reason:
    graph = general.graph
    own = support.at(item)
    tone = graph.remarks["tone"][own]
    candidates = next(own[tone == wanted] for wanted in tones if wanted in tone)
    remark = int(candidates[np.argmax(graph.remarks["merit"][candidates])])
    feature = graph.remarks["feature"][remark]
    key = graph.features["key"][feature].as_py() if feature >= 0 else None
    counts = {name: int(counts[item]) for name, counts in support.counts.items()}
    counts |= {"part": counts["mentions"], "reviews": int(graph.review_counts[item])}
    return general.wording.say(kind, template, key, remark, wish=text, **counts)
