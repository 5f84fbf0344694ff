"""Filters hold, and still return k."""

import pytest

from aftertaste import AftertasteError


def numbers(items):
    return [int(item[1:]) for item in items]


@pytest.mark.parametrize("asking", [{"user": "u0"}, {}, {"like": "p0"}, {"want": "friendly staff"}])
def test_category_city_and_distance(city, asking):
    found = numbers(city.order(k=5, category=" mexican", city=["SOUTHBY"], **asking))
    assert len(found) == 5
    assert all(n % 4 == 1 and n % 3 == 0 for n in found)
    # Places stand 556 m apart.
    near = numbers(city.order(k=50, near="50.25, 8", within=1.2, include_visited=True, **asking))
    assert sorted(near) == [48, 49, 50, 51, 52]


def test_a_place_can_be_the_starting_point(city):
    assert city.order(near="Place 50", within=0.1) == ["p50"]


def test_closed_places_are_left_out_unless_asked_for(village):
    assert "p8" not in village.order(k=100)
    assert "p8" in village.order(k=100, include_closed=True)


def test_visited_places_can_be_included_and_the_disliked_come_last(village):
    own = {r["item"]: r["stars"] for r in village.by_id.values() if r["user"] == "u1"}
    order = village.order("u1", k=100, include_visited=True, include_closed=True)
    assert len(order) == 32
    assert own[order[-1]] == 1


def test_the_ranker_goes_on_past_its_shortlist(make_town, city, monkeypatch):
    monkeypatch.setattr("aftertaste.recommend.scorers.SHORTLIST", 10)
    assert len(set(city.order("u1", k=100))) == 100


def test_like_gives_similar_places(city):
    answer = city.ask(like="place 2", k=5)
    assert answer.basis == "similar"
    assert all(n % 4 == 2 and n != 2 for n in numbers(entry.item for entry in answer.items))
    assert answer.items[0].reasons[0].text.startswith("Like Place 2, known for")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"category": "Mexcan"}, "Unknown category 'Mexcan'.*Mexican"),
        ({"city": "Nortby"}, "Unknown city 'Nortby'.*Northby"),
        ({"like": "Plaec 12"}, "Unknown item 'Plaec 12'. Nearest: Place 12"),
        ({"exclude": ["p999"]}, "Unknown item 'p999'"),
        ({"within": 3}, "starting point"),
        ({"near": "p1", "within": float("nan")}, "above 0 km"),
        ({"near": (120, 8)}, "latitude first"),
        ({"categroy": "Mexican"}, "Unknown filter 'categroy'"),
    ],
)
def test_mistakes_are_named(village, options, message):
    with pytest.raises(AftertasteError, match=message):
        village.ask(**options)


def test_a_filter_says_what_the_workspace_lacks(make_town):
    items = [{"item": "A", "name": "Twin"}, {"item": "B", "name": "Twin"}]
    town = make_town([("u1", "A", 5)], items)
    for options, message in [
        ({"category": "Thai"}, "No item has a category"),
        ({"near": "1,2"}, "No item has coordinates"),
        ({"like": "Twin"}, "2 items are named 'Twin'. Give an id: A, B"),
    ]:
        with pytest.raises(AftertasteError, match=message):
            town.ask(**options)
