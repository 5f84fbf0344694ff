"""Answer requests: score, filter, take the best, and explain."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from threading import Lock

import numpy as np
import pyarrow as pa
from threadpoolctl import ThreadpoolController

from aftertaste.errors import AftertasteError, choose
from aftertaste.graph.evidence import DISLIKED
from aftertaste.graph.stored import Graph
from aftertaste.lang import LANGUAGES
from aftertaste.lang.tokens import Flags, Floats, Ints, changes
from aftertaste.recommend.filters import Filters, passing_items
from aftertaste.recommend.model import Model
from aftertaste.recommend.reasons.items import ItemReasons
from aftertaste.recommend.reasons.personal import PersonalReasons
from aftertaste.recommend.reasons.wishes import wish_reasons
from aftertaste.recommend.records import Basis, Reason, Recommendation, Recommendations
from aftertaste.recommend.scorers import CELLS_AT_ONCE, SCORERS, Scorer, Scores, best
from aftertaste.recommend.wishes.index import Index
from aftertaste.recommend.wishes.matching import Match, Matcher
from aftertaste.recommend.wishes.parsing import parse

MOST_ITEMS = 1000
LIKENESS_WEIGHT = 25
STANDING_WEIGHT = 0.7
STRANGER = -1
_BLAS, _LIMITING = ThreadpoolController().select(user_api="blas"), Lock()


@dataclass(frozen=True)
class Request:
    """What is asked, for any number of users."""

    scorer: Scorer
    k: int
    match: Match | None
    like: int | None
    passing: Flags
    include_visited: bool
    notes: list[str]

    def steer(self, values: Floats, graph: Graph) -> Floats:
        """Let a wish or an example lead, and the method's order count beside it."""
        if self.match is None and self.like is None:
            return values
        values = STANDING_WEIGHT * standing(values)
        if self.match:
            values += self.match.scores
        if self.like is not None:
            values += LIKENESS_WEIGHT * (graph.item_vectors @ graph.item_vectors[self.like])
        return values


def standing(values: Floats) -> Floats:
    """Scores of any scale as log-odds, by their rank in each row. Equal scores stay equal."""
    odds = np.empty_like(values)
    by_rank = -np.log1p(np.arange(values.shape[1], dtype=values.dtype) / 30)
    for row, own in zip(values, odds, strict=True):
        order = np.argsort(-row)
        own[order] = np.minimum.accumulate(np.where(changes(row[order]), by_rank, 0))
    return odds


def check_count(k: int) -> None:
    if not 1 <= k <= MOST_ITEMS:
        raise AftertasteError(f"Ask for 1 to {MOST_ITEMS} items, not {k}.")


class Recommender:
    def __init__(self, tables: Mapping[str, pa.Table]) -> None:
        self.graph, self.model = Graph(tables), Model.from_tables(tables)
        self._matcher = Matcher(self.graph, Index(tables))
        self._reasons = {code: ItemReasons(self.graph, code) for code in LANGUAGES}

    def request(
        self, want: str | None, like: str | None, k: int, method: str, filters: Filters
    ) -> Request:
        scorer = choose("method", method, SCORERS)
        check_count(k)
        passing = passing_items(self.graph, filters)
        example = None if like is None else self.graph.find_item(str(like))
        if example is not None:
            passing[example] = False
        match = self._matcher(parse(want)) if want else None
        vague = "The wish asks for nothing in particular, so it was left out."
        notes = [vague] if want and not match else []
        return Request(
            scorer, k, match, example, passing, filters.get("include_visited", False), notes
        )

    def answer(self, request: Request, users: Iterable[str | None]) -> Iterator[Recommendations]:
        """One list for each of `users`, in order."""
        remaining = (None if user is None else str(user) for user in users)
        size = max(1, CELLS_AT_ONCE // len(self.graph.items))
        while names := list(islice(remaining, size)):
            yield from self._answer_batch(request, names)

    def rank(self, request: Request, users: Ints) -> tuple[list[Ints], Floats, Scores]:
        """Each user's best items, every item's final score, and the method's own scores."""
        visits = self.graph.visits
        ratings = np.zeros((len(users), len(self.graph.items)), np.float32)
        for row in np.flatnonzero(users != STRANGER):
            ratings[row, visits.targets_of(users[row])] = visits["rating"][visits.of(users[row])]
        allowed = request.passing & ((ratings == 0) | request.include_visited)
        if request.match:
            allowed &= request.match.fits
        # On a busy machine BLAS's threads wait for each other, for far longer than they save.
        with _LIMITING, _BLAS.limit(limits=1):
            scores = self._score(request.scorer, users, allowed)
            values = request.steer(scores.values, self.graph)
        if request.include_visited:
            disliked = (ratings > 0) & (ratings < DISLIKED)
            values = values - disliked * (np.ptp(values, axis=1, keepdims=True) + 1)  # they go last
        ranked = best(values, allowed, self.model, request.k)
        return [items[items >= 0] for items in ranked], values, scores

    def _score(self, scorer: Scorer, users: Ints, allowed: Flags) -> Scores:
        """A stranger gets the popular items, whatever the method."""
        values = np.tile(self.model.paths["popular"][1], (len(users), 1))
        known = np.flatnonzero(users != STRANGER)
        if not len(known):
            return Scores(values, lambda row, items: {})
        scores = scorer(self.model, users[known], allowed[known])
        values[known] = scores.values
        return Scores(values, lambda row, items: scores.credit(int(known.searchsorted(row)), items))

    def _answer_batch(self, request: Request, names: list[str | None]) -> Iterator[Recommendations]:
        users = [self._number(name) for name in names]
        ranked, values, scores = self.rank(request, np.array(users))
        understood = request.match.understood if request.match else None
        for row, (name, user, items) in enumerate(zip(names, users, ranked, strict=True)):
            credit = {} if user == STRANGER else scores.credit(row, items)
            reasons = self._explain(request, user, items, credit)
            entries = list(map(self._entry, items, values[row, items], reasons))
            notes = [*request.notes, *_notes(request, name, user, len(items))]
            yield Recommendations(name, _basis(request, credit), entries, understood, notes)

    def _entry(self, item: int, score: float, reasons: list[Reason]) -> Recommendation:
        graph = self.graph
        return Recommendation(
            graph.item_ids[item], graph.item_names[item], float(f"{score:.5g}"), reasons
        )

    def _number(self, name: str | None) -> int:
        """A user whose reviews name no item has no history to go by."""
        user = STRANGER if name is None else self.graph.user_numbers.get(name, STRANGER)
        return user if user != STRANGER and len(self.graph.visits.targets_of(user)) else STRANGER

    def _explain(
        self, request: Request, user: int, items: Ints, credit: dict[str, Floats]
    ) -> Iterator[list[Reason]]:
        code = request.match.lang if request.match else self.graph.user_languages[user].as_py()
        general = self._reasons[code]
        personal = None if user == STRANGER else PersonalReasons(general, self.model, user)
        for position, item in enumerate(items.tolist()):
            found = wish_reasons(general, request.match, item) if request.match else []
            if request.like is not None:
                found += general.likeness(item, request.like)
            if personal:
                causes = personal(item, {name: lifts[position] for name, lifts in credit.items()})
                found += [*(causes[:1] if any(found) else causes), personal.caveat(item)]
            yield _completed(general, item, [reason for reason in found if reason])


def _completed(general: ItemReasons, item: int, found: list[Reason]) -> list[Reason]:
    """Make sure of a cause and of a quote, and put the caveats last."""
    reasons: list[Reason | None] = [reason for reason in found if reason.kind != "caveat"]
    quoted = any(reason and reason.quote for reason in reasons)
    reasons = reasons or [general.popular(item)]
    if not quoted:
        reasons.append(general.highlight(item))
    return [*filter(None, reasons), *(reason for reason in found if reason.kind == "caveat")]


def _basis(request: Request, credit: dict[str, Floats]) -> Basis:
    if request.match:
        return "wish"
    if request.like is not None:
        return "similar"
    return "history" if credit.keys() - {"popular"} else "popular"


def _notes(request: Request, name: str | None, user: int, count: int) -> Iterator[str]:
    if name is not None and user == STRANGER:
        yield f"User {name!r} has no reviews here, so this list is not personal."
    if request.match and not request.match.fits.any():
        yield "No place matches the wish."
    elif count < request.k:
        causes = {
            "already visited": user != STRANGER and not request.include_visited,
            "no match for the wish": request.match,
            "filtered out": not request.passing.all(),
        }
        rest = " or ".join(cause for cause, applies in causes.items() if applies)
        why = f"the other places are {rest}" if rest else "there are no more places"
        yield f"Only {count} of the {request.k} asked for: {why}."
