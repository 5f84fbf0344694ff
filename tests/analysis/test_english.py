"""What users expect of the default method on English reviews."""

from pathlib import Path

import pytest

from aftertaste import Analyzer, analyze
from aftertaste.evaluate.opinions import evaluate_opinions
from aftertaste.lang import LANGUAGES


def said(text, **options):
    return [(o.feature, o.polarity) for o in analyze(text, **options).opinions]


@pytest.mark.parametrize(
    ("text", "expected", "intensities"),
    [
        ("The gyoza isn't good.", [("gyoza", "negative")], (1, 2)),
        ("The gyoza isn’t good.", [("gyoza", "negative")], (1, 2)),
        ("The gyoza is not good.", [("gyoza", "negative")], (1, 2)),
        ("Hardly the worst diner around, but the hash was awful.", [("hash", "negative")], (1, 2)),
        (
            "The crust was good. The filling was not good.",
            [("crust", "positive"), ("filling", "negative")],
            (2, 3),
        ),
        (
            "The stew was superb but the bread was stale.",
            [("stew", "positive"), ("bread", "negative")],
            (2, 3, 4),
        ),
        ("My order never arrived.", [("order", "negative")], (1, 2)),
        ("The mochi😍😍", [("mochi", "positive")], (4, 5)),
        ("Nice buns " + "😍" * 2000, [("bun", "positive")], (4, 5)),
        ("Superb bao!!!... lovely tea?!", [("bao", "positive"), ("tea", "positive")], (4, 5)),
        ("The fries were cold.", [("fries", "negative")], (1, 2)),
        ("The beer was cold.", [("beer", "positive")], (3, 4)),
        ("Thepizza wasnt delicous", [("pizza", "negative")], (1, 2)),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_finds(text, expected, intensities):
    assert set(expected) <= set(said(text))
    assert analyze(text).intensity in intensities


def test_a_negated_negative_is_middling():
    assert analyze("The miso wasn't terrible.").intensity == 3


def test_a_repeated_feature_keeps_each_place_and_side():
    text = "The soup was lovely on Monday. On Friday the soup was awful."
    found = [(o.feature_span, o.polarity) for o in analyze(text).opinions]
    assert found == [((4, 8), "positive"), ((45, 49), "negative")]


def test_a_dish_stays_whole():
    assert set(said("The spring rolls were crisp and tasty.")) == {("spring roll", "positive")}


def test_hard_work_is_no_complaint():
    analysis = analyze("The cooks work hard and the pies show it.")
    assert analysis.intensity >= 4
    assert all(o.polarity != "negative" for o in analysis.opinions)


def test_what_is_not_sold_is_not_praised():
    assert ("croissant", "positive") not in said("The bakery does not sell fresh croissants.")


def test_a_plain_statement_has_no_opinion():
    assert said("We left the curry and took the rice.") == []


def test_intensity_is_graded():
    words = ["absolutely terrible", "a bit bland", "okay", "good", "absolutely incredible"]
    assert [analyze(f"The soup was {word}.").opinions[0].intensity for word in words] == [
        1,
        2,
        3,
        4,
        5,
    ]


def test_implied_sides_are_null():
    (praise,) = analyze("Delicious!").opinions
    assert (praise.feature, praise.feature_span, praise.category) == (None, None, "food")
    assert analyze("My order never arrived.").opinions[0].opinion_span is None


def test_the_quote_is_the_clause():
    opinions = analyze("The pho was great, but the waiter was rude.").opinions
    assert [o.quote for o in opinions] == ["The pho was great", "the waiter was rude."]


def test_the_descriptor_keeps_its_negation():
    assert analyze("The curry wasn't very spicy.").opinions[0].descriptor == "not spicy"


@pytest.mark.parametrize(
    ("text", "category"),
    [
        ("The noodles were delicious.", "food"),
        ("The latte was smooth.", "drinks"),
        ("The burrito was huge.", "portion"),
        ("The steak is overpriced.", "price"),
        ("Our waiter was attentive.", "service"),
        ("The delivery was late.", "delivery"),
        ("The decor is charming.", "ambience"),
        ("The tables were dirty.", "cleanliness"),
        ("Parking is easy.", "location"),
        ("A wonderful place.", "other"),
    ],
)
def test_categories(text, category):
    assert [o.category for o in analyze(text).opinions] == [category]


@pytest.mark.parametrize(
    "spellings",
    [
        ("fries", "Fries", "FRIES", "french fries"),
        ("spring roll", "Spring Rolls", "spring-rolls"),
        ("flavor", "flavours"),
        ("crepe", "Crêpes"),
        ("mac and cheese", "Mac & Cheese", "mac n cheese"),
        ("sandwich", "sandwiches", "sandwhich"),
        ("gyoza", "gyozas"),
    ],
)
def test_spellings_share_a_key(spellings):
    assert {LANGUAGES["en"].feature_key(text) for text in spellings} == {spellings[0]}


@pytest.mark.parametrize("text", ["it", "They", "thing", "these things", "everything", "the"])
def test_words_that_name_nothing_are_no_feature(text):
    assert LANGUAGES["en"].feature_key(text) is None


@pytest.mark.parametrize(
    "dish", ["mochi", "bao", "laksa", "hummus", "couscous", "pierogi", "sisig"]
)
def test_a_dish_is_not_taken_for_a_typo_or_a_plural(dish):
    assert LANGUAGES["en"].feature_key(dish) == dish


@pytest.mark.parametrize(
    "text",
    [
        "La comida estaba deliciosa y el servicio fue excelente.",
        "Le service est rapide et le personnel agréable.",
        "Très bon restaurant",
        "Das Essen war kalt.",
        "这家店的饺子很好吃",
        "Очень вкусно",
        "asdfgh qwrtp",
    ],
)
def test_other_languages_get_no_score(text):
    analysis = analyze(text)
    assert (analysis.status, analysis.score, analysis.opinions) == ("unsupported", None, [])


@pytest.mark.parametrize(
    "text",
    [
        "Great carne asada y salsa verde",
        "The crème brûlée was superb",
        "Yummmm",
        "👍",
        "The 김치 was great",
    ],
)
def test_borrowed_words_are_still_english(text):
    assert (analyze(text).lang, analyze(text).status) == ("en", "ok")


def test_a_long_review_is_read_to_the_end():
    text = "We came on a Tuesday. " * 2000 + "The risotto was awful."
    assert analyze(text).opinions[-1].feature_span == (len(text) - 18, len(text) - 11)


def test_nine_in_ten_cases_are_right():
    figures = evaluate_opinions(Path(__file__).with_name("opinions.jsonl"), Analyzer())
    assert figures["right_en"] >= 0.9


def test_a_long_rant_scores_below_its_sentences():
    rant = ["The soup was cold.", "The bread was stale.", "The waiter was rude."] * 2
    assert analyze(" ".join(rant)).score < min(analyze(sentence).score for sentence in rant)


def test_a_dish_that_is_named_in_the_plural_has_one_key():
    said = analyze("The noodle was great. The noodles were great. The noodle soup was great.")
    assert [opinion.feature for opinion in said.opinions] == ["noodles", "noodles", "noodle soup"]
