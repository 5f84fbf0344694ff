"""Wishes: how they are read, and what they find."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste import AftertasteError
from aftertaste.recommend.wishes.parsing import LONGEST_WISH, parse


@pytest.mark.parametrize(
    ("wish", "wanted", "avoided"),
    [
        ("quiet place, spicy noodles, no long wait", ["quiet", "spicy noodles"], ["long wait"]),
        ("I'd love somewhere with really good ramen!", ["ramen"], []),
        ("not too spicy curry", ["curry"], ["spicy"]),
        ("curry that isn’t spicy", ["curry"], ["spicy"]),
        ("non-spicy curry", ["curry"], ["spicy"]),
        ("ramen without pork or beef and cheap beer", ["ramen", "cheap beer"], ["pork", "beef"]),
        ("tacos w/o cilantro", ["tacos"], ["cilantro"]),
        ("I don't want fried fish", [], ["fried fish"]),
        ("not loud or crowded", [], ["loud", "crowded"]),
        ("pizza or pasta", ["pizza", "pasta"], []),
        ("QUIET\nｒａｍｅｎ，ramen", ["QUIET", "ramen"], []),
        ("조용하고 웨이팅 없는 카페", ["조용하고", "카페"], ["웨이팅"]),
        ("안 매운 떡볶이 추천해줘", ["떡볶이"], ["매운"]),
        ("맵지 않은 떡볶이랑 순대", ["떡볶이", "순대"], ["맵다"]),
        ("고수 빼고 냉면 먹고 싶어요", ["냉면"], ["고수"]),
        (unicodedata.normalize("NFD", "매운 치킨"), ["매운 치킨"], []),
    ],
)
def test_parsing(wish, wanted, avoided):
    phrases = parse(wish).phrases
    assert [phrase.text for phrase in phrases if not phrase.avoided] == wanted
    assert [phrase.text for phrase in phrases if phrase.avoided] == avoided


@pytest.fixture(scope="module")
def street(make_town):
    rows = [
        ("fiery", "+noodles:spicy, -room:noisy, -wait:long"),
        ("gentle", "+noodles:not spicy, +room:calm, +wait:short"),
        ("soggy", "-noodles:soggy, +dumpling:juicy"),
        ("lakeside", "swimming, +pie:good"),
    ]
    return make_town(
        [
            (f"{item}{n}", item, 5 if item == "soggy" else 4, said)
            for item, said in rows
            for n in range(3)
        ],
        [{"item": "cantina", "name": "La Cantina", "categories": ["Mexican"]}],
    )


@pytest.mark.parametrize(
    ("wish", "first", "never"),
    [
        ("spicy noodles", "fiery", "gentle"),
        ("spicy", "fiery", "gentle"),
        ("noodles, not spicy", "gentle", "soggy"),
        ("not spicy", "gentle", "fiery"),
        ("Noodle", "fiery", "soggy"),
        ("quiet", "gentle", "fiery"),
        ("noodles with no long wait", "gentle", "lakeside"),
        ("no wait", "gentle", "fiery"),
        ("swimming", "lakeside", "fiery"),
        ("good dumplings", "soggy", "fiery"),
        ("mexican", "cantina", "fiery"),
    ],
)
def test_matching(street, wish, first, never):
    order = street.order(want=wish)
    assert order[0] == first
    assert never not in order


def test_a_stranger_with_a_wish_gets_quotes_and_is_told_what_was_understood(street):
    answer = street.ask("guest-41", want="quiet, good noodles, zorblat, no long wait")
    assert answer.basis == "wish"
    assert vars(answer.wish) == {
        "wanted": ["quiet", "noodles"],
        "avoided": ["long wait"],
        "unknown": ["zorblat"],
    }
    best, second = answer.items
    assert [(reason.text, reason.quote) for reason in best.reasons[:2]] == [
        ("“quiet”: praised in 3 of 3 opinions", "room was calm."),
        ("“noodles”: praised in 3 of 3 opinions", "noodles was not spicy."),
    ]
    assert [r.quote for r in second.reasons if r.kind == "caveat"] == [
        "room was noisy.",
        "wait was long.",
    ]


def test_no_match_says_so(street):
    answer = street.ask(want="zorblat")
    assert (answer.items, answer.notes) == ([], ["No place matches the wish."])


def test_a_wish_for_nothing_in_particular_falls_back(street):
    answer = street.ask(want="something good, please")
    assert answer.basis == "popular"
    assert "nothing in particular" in answer.notes[0]


def test_a_review_counts_once(make_town):
    said = ["+soup:hot, +soup:rich, +fish soup:good", "+soup:good", "-soup:cold"]
    town = make_town([(None, "A", None, remarks) for remarks in said])
    assert town.ask(want="soup").items[0].reasons[0].text == "“soup”: praised in 2 of 3 opinions"


def test_similar_features_let_noodles_find_ramen(make_town, simulate):
    rows, items = simulate(users=60, places=32, visits=3)
    town = make_town([*rows, *((f"v{n}", "new", 5, "+ramen:rich") for n in range(5))], items)
    (entry,) = (e for e in town.ask(want="noodles", k=30).items if e.item == "new")
    assert entry.reasons[0].text == "Related to “noodles”, ramen: praised in 5 of 5 opinions"


def test_a_wish_with_a_user_leaves_out_their_visits(city):
    visited = {review["item"] for review in city.by_id.values() if review["user"] == "u0"}
    order = city.order("u0", want="ramen", k=100)
    assert order
    assert not visited & set(order)
    assert all(int(item[1:]) % 4 == 0 for item in city.order("u0", want="friendly staff", k=5))


def test_reasons_speak_the_language_of_the_wish_or_of_the_user(make_town):
    town = make_town(
        [
            ("kim", "A", 5, "+떡볶이:맵다", None, "ko"),
            ("lee", "B", 5, "+국물떡볶이:맵다, +떡볶이:맵다", None, "ko"),
            ("park", "C", 5, "+떡볶이:not 맵다", None, "ko"),
            ("ann", "D", 5, "+pie:good"),
        ]
    )
    assert town.order("kim", want="매운 떡볶이") == ["B"]
    assert town.order(want="안 매운 떡볶이")[0] == "C"
    assert "칭찬" in town.ask("kim").items[0].reasons[0].text
    assert all(
        reason.text.startswith(("Liked", "Known")) for reason in town.ask("ann").items[0].reasons
    )


def test_a_long_wish_is_refused(street):
    with pytest.raises(AftertasteError, match="300 characters"):
        street.ask(want="soup " * 100_000)


PIECES = [
    "no ",
    "not ",
    "or ",
    "noodles ",
    "wait ",
    ",",
    "안 ",
    "없는 ",
    "{wish}",
    "\0",
    "\ud800",
    "😍",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=6), max_size=30).map("".join))
def test_any_wish_is_answered(street, wish):
    order = street.order(want=wish[:LONGEST_WISH])
    assert len(order) == len(set(order)) <= 5


def test_a_wait_that_is_worth_it_is_still_a_wait(make_town):
    said = {"queue": "+wait:worth", "brisk": "+wait:short"}
    town = make_town([(f"u{n}", item, 5, said[item]) for item in said for n in range(3)])
    assert town.order(want="no wait") == ["brisk"]


def test_a_word_that_no_remark_holds_still_finds_its_reviews(make_town):
    town = make_town([("u1", "inn", 5, "swimming"), ("u2", "bar", 5, "+ale:good")])
    answer = town.ask(want="came")  # of "We came for swimming."
    assert [entry.item for entry in answer.items] == ["inn"] and not answer.wish.unknown
    assert "used in its reviews" in answer.items[0].reasons[0].text


def test_earlier_wishes_do_not_change_an_answer(street):
    wishes = ["spicy noodles", "noodles, no wait", "not spicy, calm room", "short wait", "noodles"]
    recommender = street.recommender
    for wish in wishes * 2:
        (answer,) = recommender.answer(recommender.request(wish, None, 10, "hybrid", {}), [None])
        assert answer == street.ask(want=wish)
