"""One behaviour suite, over every method."""

import random

import pytest

from aftertaste import AftertasteError
from aftertaste.recommend import METHODS
from aftertaste.recommend.scorers import SCORERS

every_method = pytest.mark.parametrize("method", METHODS)
reading_opinions = pytest.mark.parametrize(
    "method", ["hybrid", "graph", "features", "similar-features"]
)


def test_the_help_lists_every_scorer():
    assert tuple(SCORERS) == METHODS


@every_method
def test_visited_places_are_left_out_and_the_list_is_not_padded(make_town, method):
    rows = [("u1", place, 5, "+soup:good") for place in "ABC"] + [("u2", "D", 4, "+pie:good")]
    answer = make_town(rows).ask("u1", method=method)
    assert [entry.item for entry in answer.items] == ["D"]
    assert answer.basis == ("popular" if method == "popular" else "history")
    assert "Only 1 of the 10" in answer.notes[0]


@every_method
def test_an_exclusion_list_still_leaves_k(village, method):
    first, second, *rest = village.order("u1", k=5, method=method)
    assert village.order("u1", k=3, method=method, exclude=[first, second]) == rest


@every_method
def test_a_stranger_gets_a_list_labelled_popular(village, method):
    answer = village.ask("guest-41", method=method)
    assert (answer.basis, len(answer.items)) == ("popular", 10)
    assert "guest-41" in answer.notes[0]


@pytest.mark.parametrize("method", [name for name in METHODS if name != "popular"])
def test_users_get_their_own_cuisine(city, method):
    firsts = {user: city.order(f"u{user}", k=3, method=method) for user in range(20)}
    own = [int(item[1:]) % 4 == user % 4 for user, items in firsts.items() for item in items]
    assert sum(own) >= 0.9 * len(own)


@every_method
def test_a_batch_answers_as_single_requests_do(city, method):
    users = ["u3", "nobody", "u4", None, "u3"]
    recommender = city.recommender
    answers = recommender.answer(recommender.request(None, None, 5, method, {}), users)
    for user, answer in zip(users, answers, strict=True):
        assert answer.user == user
        assert [entry.item for entry in answer.items] == city.order(user, k=5, method=method)


@every_method
def test_reasons_are_true(city, method):
    for user in ("u0", "u5", "u10"):
        own = [review for review in city.by_id.values() if review["user"] == user]
        disliked = [f"Place {review['item'][1:]}" for review in own if review["stars"] < 3]
        answer = city.ask(user, method=method)
        scores = [entry.score for entry in answer.items]
        assert scores == sorted(scores, reverse=True)
        for entry in answer.items:
            assert any(reason.quote for reason in entry.reasons)
            for reason in entry.reasons:
                assert not reason.text.replace(", which you liked", "").endswith(tuple(disliked))
                if reason.quote:
                    review = city.by_id[reason.review_id]
                    assert review["item"] == entry.item
                    assert reason.quote in review["text"]


@reading_opinions
def test_different_tastes_get_different_first_choices(make_town, method):
    town = make_town(
        [
            ("u1", "A", 5, "+ramen:great"),
            ("u2", "B", 5, "+taco:great"),
            ("u3", "C", 5, "+ramen:rich"),
            ("u4", "D", 5, "+taco:fresh"),
        ]
    )
    assert [town.order(user, method=method)[0] for user in ("u1", "u2")] == ["C", "D"]


@reading_opinions
@pytest.mark.parametrize(("noisy", "quiet"), ["BC", "CB"])
def test_a_complaint_steers_away_from_its_cause(make_town, method, noisy, quiet):
    town = make_town(
        [
            ("u1", "A", 1, "-:noisy"),
            ("u2", noisy, 4, "-room:noisy"),
            ("u3", quiet, 4, "+room:quiet"),
        ]
    )
    answer = town.ask("u1", method=method)
    assert [entry.item for entry in answer.items] == [quiet, noisy]
    assert not any("liked A" in reason.text for entry in answer.items for reason in entry.reasons)
    assert answer.items[1].reasons[-1].kind == "caveat"


@reading_opinions
def test_a_place_known_for_its_waits_does_not_attract_those_who_hate_waiting(make_town, method):
    rows = [("u1", "A", 2, "-wait:long")]
    rows += [(f"b{n}", "B", 5, "wait" if n else "-wait:long") for n in range(8)]
    rows += [(f"c{n}", "C", 5, "+soup:good") for n in range(8)]
    assert make_town(rows).order("u1", method=method) == ["C", "B"]


@reading_opinions
def test_an_activity_connects_people(make_town, method):
    rows = [("u1", "A", 5, "swimming"), ("u2", "B", 5, "hiking"), ("u3", "C", 5, "swimming")]
    assert make_town(rows).order("u1", method=method) == ["C", "B"]


def test_the_latest_of_repeated_reviews_decides(make_town):
    others = [(user, item, 5, "", 9) for user in ("u2", "u3") for item in "AB"]
    for latest, earlier in ((1, 5), (5, 1)):
        town = make_town(
            [("u1", "A", latest, "", 180), ("u1", "A", earlier, "", 1), *others, ("u4", "C", 3)]
        )
        reasons = town.ask("u1").items[0].reasons
        assert any("like you, liked A" in reason.text for reason in reasons) == (latest == 5)


@pytest.mark.parametrize("seed", range(25))
def test_any_small_table_is_served(make_town, seed):
    """Users, stars, dates, words and item details are each there, partly there or absent."""
    draw = random.Random(seed)

    def column(values):
        share = draw.choice([0, 0.6, 1, 1])
        return lambda: draw.choice(values) if draw.random() < share else None

    user, stars, day = column(["u1", "u2", "u3"]), column([1, 3, 5]), column(range(9))
    said, lat = column(["+soup:good", "-soup:cold, patio", "=:okay"]), column([1.0, 1.01])
    rows = [
        (user(), draw.choice("ABCDE"), stars(), said() or "", day())
        for _ in range(draw.choice([1, 2, 50]))
    ]
    items = [
        {"item": item, "lat": lat(), "lon": 2.0}
        for item in draw.sample("ABCDEF", draw.randrange(6))
    ]
    town = make_town([*rows, ("u9", None, 5, "+soup:good")], items)
    everything = {row[1] for row in rows} | {item["item"] for item in items}
    for method in METHODS:
        for name in ("u1", "u9"):
            unseen = everything - {row[1] for row in rows if row[0] == name}
            assert sorted(town.order(name, method=method)) == sorted(unseen)
    assert set(town.order("u1", want="soup, no patio", like=rows[0][1])) <= everything


def test_mistakes_get_the_nearest_choices(village, make_town):
    with pytest.raises(AftertasteError, match="Choose from: hybrid"):
        village.ask("u1", method="hybird")
    with pytest.raises(AftertasteError, match="1 to 1000"):
        village.ask("u1", k=0)
    with pytest.raises(AftertasteError, match="name no items"):
        make_town([("u1", None, 5, "+soup:good")]).ask("u1")
