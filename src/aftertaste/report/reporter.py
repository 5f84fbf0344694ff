"""Make the report on a place, or on all the reviews."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.errors import choose, unknown
from aftertaste.graph.archive import Archive, folded, quorum
from aftertaste.graph.edges import Edges
from aftertaste.graph.evidence import LIKED
from aftertaste.graph.remarks import NEGATIVE
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.report.records import FEWEST, Aspect, Quote, Report, Summary
from aftertaste.report.tally import Tally, opinions_of, quote
from aftertaste.schema import CATEGORIES

CATEGORY = "category:"
_FEATURES, _HIDDEN, _QUOTES, _PEERS = 8, 5, 2, 5  # how many of each are shown
_MOST_PERIODS = 16


class Reporter:
    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self.archive = archive = Archive(tables)
        self._alike = (
            Edges.from_table(tables["similar_items"]) if "similar_items" in tables else None
        )
        self.stars, self.scores, self._dates = (
            archive.reviews[name].to_numpy() for name in ("stars", "score", "date")
        )
        self._category_scores = cache(self._category_scores)  # type: ignore[method-assign]

    def number(self, item: str | None) -> int | None:
        return None if item is None else self.archive.find_item(str(item))

    def report(self, item: int | None, lang: str | None = None) -> Report:
        """In `lang`, or else in the language of most of the reviews."""
        archive, reviews = self.archive, self.archive.reviews_of(item)
        lang = choose("language", lang, LANGUAGES).code if lang else self.language(reviews)
        opinions = opinions_of(archive, reviews)
        categories, features = (Tally.of(archive, opinions, by) for by in ("category", "feature"))
        liked = opinions[self.stars[archive.remarks["review"][opinions]] >= LIKED]
        complaints = liked[archive.remarks["tone"][liked] == NEGATIVE]
        hidden = Tally.of(archive, complaints, "feature")
        peers = self._peers(item)
        elsewhere = np.array([self._category_scores(peer) for peer in peers]).reshape(
            -1, len(CATEGORIES)
        )
        summary, fewest = self.summary(item), min(quorum(len(reviews)), FEWEST)
        return Report(
            item=summary.item,
            name=summary.name,
            lang=lang,
            reviews=summary.reviews,
            stars=summary.stars,
            score=summary.score,
            categories=[
                replace(
                    self._aspect(categories, at, lang),
                    elsewhere=_mean(elsewhere[:, categories.nodes[at]], 1),
                )
                for at in np.argsort(-categories.mentions, kind="stable")
            ],
            praised=self._leading(features, features.positive, fewest, 0.6, lang),
            criticised=self._leading(features, features.negative, fewest, 0.2, lang),
            liked=int((self.stars[reviews] >= LIKED).sum()),
            liked_with_complaints=len(np.unique(archive.remarks["review"][complaints])),
            hidden=self._leading(hidden, hidden.negative, fewest, 0, lang)[:_HIDDEN],
            trend=self._trend(reviews),
            similar=list(map(self.summary, peers)),
        )

    def subjects(self) -> Sequence[int | None]:
        """The places that have reviews or, where there are none, the whole."""
        return np.flatnonzero(self.archive.review_counts).tolist() or [None]

    def summary(self, item: int | None) -> Summary:
        if item is None:
            return self._summary(None, self.archive.reviews_of(None))
        whole = self._summary(self.archive.name(item), self.archive.reviews_of(item))
        return replace(whole, item=self.archive.item_ids[item])

    def sentences(
        self, item: int | None, key: str, side: int | None, hidden: bool, rows: slice, lang: str
    ) -> tuple[str, int, list[Quote]]:
        """What stands behind a count: the aspect's label, the count, and some of the quotes."""
        archive, reviews = self.archive, self.archive.reviews_of(item)
        column, node = self._node(key)
        opinions = opinions_of(
            archive, reviews[self.stars[reviews] >= LIKED] if hidden else reviews
        )
        opinions = opinions[archive.remarks[column][opinions] == node]
        if hidden:
            opinions = opinions[archive.remarks["tone"][opinions] == NEGATIVE]
        found = Tally.of(archive, opinions, column).quotable(0, side) if len(opinions) else opinions
        return self._label(node, lang), len(found), [quote(archive, r) for r in found[rows]]

    def search(self, words: str, most: int) -> list[Summary]:
        """The most reviewed places whose id, name or categories hold all the words."""
        matching = np.ones(len(self.archive.items), bool)
        for word in folded(pa.scalar(words)).as_py().split():
            matching &= pc.match_substring(self._listings, word).to_numpy(zero_copy_only=False)
        order = np.argsort(-self.archive.review_counts, kind="stable")
        return list(map(self.summary, order[matching[order]][:most].tolist()))

    def language(self, reviews: Ints) -> str:
        return list(LANGUAGES)[np.bincount(self._languages[reviews] + 1, minlength=2)[1:].argmax()]

    @cached_property
    def _languages(self) -> Ints:
        return (
            pc.index_in(self.archive.reviews["lang"], pa.array(list(LANGUAGES)))
            .fill_null(-1)
            .to_numpy()
        )

    @cached_property
    def _listings(self) -> pa.Array:
        archive = self.archive
        rows = zip(archive.item_ids, archive.item_names, archive.item_categories, strict=True)
        return folded(
            pa.array(
                [" ".join([name or "", *kinds, item]) for item, name, kinds in rows], pa.string()
            )
        )

    def _summary(self, name: str | None, reviews: Ints) -> Summary:
        return Summary(name, len(reviews), _mean(self.stars[reviews]), _mean(self.scores[reviews]))

    def _node(self, key: str) -> tuple[str, int]:
        if key.startswith(CATEGORY) and key.removeprefix(CATEGORY) in CATEGORIES:
            return "category", CATEGORIES.index(key.removeprefix(CATEGORY))
        if key not in self.archive.feature_numbers:
            raise unknown("feature", key, ())
        return "feature", self.archive.feature_numbers[key]

    def _label(self, node: int, lang: str) -> str:
        if node < len(CATEGORIES):
            return settings_of(lang, "reasons")["categories"][CATEGORIES[node]]
        return self.archive.features["label"][node].as_py()

    def _aspect(self, tally: Tally, at: int, lang: str) -> Aspect:
        node = int(tally.nodes[at])
        key = CATEGORY * (node < len(CATEGORIES)) + self.archive.features["key"][node].as_py()
        mentions, positive, negative = (
            int(n[at]) for n in (tally.mentions, tally.positive, tally.negative)
        )
        praise, criticism = (
            [quote(self.archive, remark) for remark in tally.quotable(at, side)[:_QUOTES]]
            if count
            else []
            for side, count in ((1, positive), (-1, negative))
        )
        intensity = _mean(tally.intensity[at : at + 1], 1)
        return Aspect(
            key, self._label(node, lang), mentions, positive, negative, intensity, praise, criticism
        )

    def _leading(
        self, tally: Tally, counts: Ints, fewest: int, share: float, lang: str
    ) -> list[Aspect]:
        """The features with most reviews on a side, where those are more than a `share` of all."""
        merit = counts**2 / tally.mentions * (counts > share * tally.mentions) * (counts >= fewest)
        merit *= np.where(self.archive.specific[tally.nodes], 1, 0.01)  # a category says the same
        chosen = np.argsort(-merit, kind="stable")[:_FEATURES]
        chosen = chosen[merit[chosen] > 0]
        return [
            self._aspect(tally, at, lang)
            for at in chosen[np.argsort(-counts[chosen], kind="stable")]
        ]

    def _category_scores(self, item: int) -> Floats:
        opinions = opinions_of(self.archive, self.archive.reviews_of(item))
        tally = Tally.of(self.archive, opinions, "category")
        scores = np.full(len(CATEGORIES), np.nan)
        scores[tally.nodes] = tally.intensity
        return scores

    def _peers(self, item: int | None) -> list[int]:
        if item is None or self._alike is None:
            return []
        edges = self._alike.of(item)
        closeness = sum(weight[edges] for weight in self._alike.weights.values())
        others = self._alike.target[edges][np.argsort(-closeness, kind="stable")]
        return others[self.archive.review_counts[others] >= FEWEST][:_PEERS].tolist()

    def _trend(self, reviews: Ints) -> list[Summary]:
        """By month, quarter or year, the finest that the reviews can fill; the latest periods."""
        reviews = reviews[~np.isnat(self._dates[reviews])]
        if not len(reviews):
            return []
        month = self._dates[reviews].astype("datetime64[M]").astype(int) + 1970 * 12
        most = min(_MOST_PERIODS, len(reviews) / FEWEST)
        size = next(n for n in (1, 3, 12) if n == 12 or np.ptp(month // n) < most)
        period, trend = month // size, []
        for number in range(period.min(), period.max() + 1)[-_MOST_PERIODS:]:
            year, part = divmod(number, 12 // size)
            name = {1: f"{year}-{part + 1:02}", 3: f"{year} Q{part + 1}", 12: str(year)}[size]
            trend.append(self._summary(name, reviews[period == number]))
        return trend


def _mean(values: Floats, fewest: int = FEWEST) -> float | None:
    known = values[~np.isnan(values)]
    return round(float(known.mean()), 2) if len(known) >= fewest else None
