"""Tables of places, and Yelp's five files in each of their shapes. All rows are made up."""

import json

import pytest

from aftertaste.errors import AftertasteError

LISTED = ["Thai", "Restaurants"]
SHAPES = {
    2013: ({"categories": LISTED, "open": True}, {"checkin_info": {"9-5": 1, "10-5": 2}}),
    2017: ({"categories": LISTED, "is_open": 1}, {"time": ["Tue-0:1", "Sat-13:2"]}),
    2018: ({"categories": LISTED, "is_open": 1}, {"time": {"Friday": {"1:00": 1, "10:00": 2}}}),
    2019: (
        {"categories": ", ".join(LISTED), "is_open": 1},
        {"date": ", ".join(["2016-07-08 16:43:30"] * 3)},
    ),
}


@pytest.fixture(params=SHAPES)
def yelp(request, saved, tmp_path):
    business, checkin = SHAPES[request.param]
    place = {"name": "Lotus", "city": "Reno", "latitude": 39.5, "longitude": -119.8, "stars": 4}
    said = {"user_id": "u1", "date": "2016-05-27"}
    files = {
        "business": [
            {"business_id": "b1", **place, **business, "attributes": {"WiFi": "no"}},
            {"business_id": "b2", "name": "Tyres", "categories": None},
        ],
        "review": [
            {"review_id": "r1", "business_id": "b1", "stars": 5, "text": "Hot curry", **said},
            {"review_id": "r2", "business_id": "b2", "stars": 1, "text": "Slow", **said},
        ],
        "tip": [{"business_id": "b1", "text": "Try the soup", "likes": 0, **said}],
        "checkin": [{"business_id": name, **checkin} for name in ("b1", "b2")],
        "user": [{"user_id": "u1", "name": "Ann", "review_count": 9, "friends": "u2, u3"}],
    }
    for kind, records in files.items():
        saved("\n".join(map(json.dumps, records)), f"yelp/yelp_academic_dataset_{kind}.json")
    return tmp_path / "yelp"


def test_a_category_cuts_all_five_files(load, yelp):
    loaded = load(yelp, category="restaurants")
    assert (loaded["text"], loaded["stars"]) == (["Hot curry", "Try the soup"], [5, None])
    assert loaded.tally.read == 2
    assert loaded.items == [
        {"item": "b1", "name": "Lotus", "categories": ["Thai", "Restaurants"], "city": "Reno"}
        | {"lat": 39.5, "lon": -119.8, "is_open": True, "checkins": 3}
    ]
    assert [(user["user"], user["review_count"]) for user in loaded.users] == [("u1", 9)]
    assert "name" not in loaded.users[0]


def test_without_a_category_nothing_is_cut(load, yelp):
    loaded = load(*yelp.iterdir())
    assert (len(loaded.rows), len(loaded.items)) == (3, 2)
    with pytest.raises(AftertasteError, match=r"Unknown category 'Restaurant'.*Restaurants"):
        load(yelp, category="Restaurant")


def test_places_in_korean(load, saved):
    items = saved(
        '업체명;업종;위도;경도;영업상태\n골목분식;"분식|김밥";37,5;999;폐업\n', "items.csv"
    )
    assert load(items=items).items == [
        {"item": "골목분식", "name": "골목분식", "categories": ["분식", "김밥"], "city": None}
        | {"lat": 37.5, "lon": None, "is_open": False}
    ]


def test_a_later_row_fills_in_an_earlier_one(load):
    rows = [{"id": 1, "name": "Sol", "city": "Reno"}, {"id": 1, "name": "Luna", "city": None}]
    assert [(i["item"], i["name"], i["city"]) for i in load(items=rows).items] == [
        ("1", "Luna", "Reno")
    ]
