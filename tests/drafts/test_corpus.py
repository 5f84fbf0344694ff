import logging

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste import AftertasteError
from aftertaste import settings as names
from aftertaste.corpus.recipes import RECIPES
from aftertaste.generate.prompts import Prompt, slotted_text

MIXED = "치킨은 정말 맛있고 양도 많은데 배달이 너무 늦었어요ㅠㅠ 다음에는 빨리 와 주세요 😡"


def corpus(recipe, *texts, stars=5):
    ids = [f"r{n}" for n in range(len(texts))]
    reviews = pa.table({"review_id": ids, "text": texts, "stars": [float(stars)] * len(texts)})
    table, account = RECIPES[recipe].gather([RECIPES[recipe](reviews)])
    return table.to_pylist(), account


def test_help_names_every_recipe():
    assert tuple(RECIPES) == names.RECIPES


def test_the_raw_recipe_keeps_a_review_whole_with_its_stars():
    (row,), _ = corpus("ne", MIXED, stars=4)
    assert (row["text"], row["intensity"]) == (MIXED, 4)


@pytest.mark.parametrize("recipe", ["scile", "sciln", "default"])
def test_intensity_segments_part_praise_from_complaint(recipe):
    (praise, complaint, *_), _ = corpus(recipe, MIXED, stars=3)
    assert "치킨" in praise["text"] and praise["intensity"] > 3
    assert "배달" in complaint["text"] and complaint["intensity"] < 3
    assert complaint["keywords"][0]["topic"] == "delivery"


def test_the_two_labels_of_the_paper():
    text = "The noodles here were delicious. The waiter on Monday was rude."
    assert [row["intensity"] for row in corpus("ssln", text, stars=5)[0]] == [4, 2]
    assert [row["intensity"] for row in corpus("ssle", text, stars=5)[0]] == [5, 4]


def test_cleaning_counts_what_it_drops():
    good = "The dumplings were lovely and sooooo fresh!!! 😍 :)"
    french = "Le service est très lent et les plats sont trop chers."
    rows, account = corpus("ssln", good, good, "Nice.", "Long. " * 50, french)
    assert [row["text"] for row in rows] == ["The dumplings were lovely and so fresh!"]
    assert account.reviews_dropped == {"too short": 1, "too long": 1, "unreadable or unrated": 1}
    assert account.segments_dropped["duplicated"] == 1


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    ("secret", "text"),
    [
        ("555", "Call me on (702) 555-0134 about the awful soup, please."),
        ("example", "The soup was awful, see www.example.com/soup for photos."),
        ("example", "The soup was awful, write to soup@example.org about it."),
        ("Maple", "They took the soup to 12 Maple Street by mistake."),
        ("Jessica", "Our server Jessica was lovely and very quick."),
        ("Marcus", "The soup was good and Marcus was very attentive."),
        ("1234", "치킨이 안 와서 010-1234-5678로 전화했는데 받지도 않네요 정말 실망입니다"),
        ("1203", "104동 1203호로 와야 할 치킨이 다른 집으로 가서 정말 실망했습니다"),
        ("김철수", "김철수 사장님이 정말 친절하셔서 기분 좋게 잘 먹고 갑니다 감사합니다"),
    ],
)
def test_personal_details_never_reach_a_corpus(recipe, secret, text):
    rows, account = corpus(recipe, text)
    assert secret not in str(rows)
    assert account.segments_dropped["with personal details"]


def test_balancing_thins_only_the_common_labels():
    praise = [f"The soup was absolutely incredible at table {n}." for n in range(600)]
    rows, account = corpus("default", *praise, "The soup was terrible.")
    assert len(rows) == 501 and rows[-1]["intensity"] == 1
    assert account.segments_dropped["to balance"] == 100


def test_a_review_has_one_split_in_every_recipe():
    texts = [f"The curry was tasty on day {n}. The rice was cold on day {n}." for n in range(100)]
    found = {(r["review_id"], r["split"]) for name in RECIPES for r in corpus(name, *texts)[0]}
    assert len(found) == len(texts)
    assert {split for _, split in found} == {"train", "dev", "test"}


WORDS = [
    "The",
    "soggy",
    "fries",
    "were",
    "great",
    "but",
    "ramen",
    ",",
    ".",
    "치킨이",
    "바삭한",
    "맛있어요",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=12))
def test_keywords_go_back_into_their_slots(words):
    for row in corpus("ne", " ".join(words))[0]:
        text, spans = Prompt.of_row(row).fill(slotted_text(row))
        assert [text[slice(*span)] for span in spans] == [k["text"] for k in row["keywords"]]
        assert text.count(" ") >= row["text"].count(" ")


def test_export_reports_and_leaves_the_workspace_alone(sample, tmp_path, caplog):
    before = (sample.path / "manifest.json").read_bytes()
    with caplog.at_level(logging.INFO, "aftertaste"):
        written = sample.export("corpus", tmp_path / "c.parquet", recipe="sciln")
    table = pq.read_table(tmp_path / "c.parquet")
    assert len(table) == written and set(table["lang"].to_pylist()) == {"en", "ko"}
    assert "Stars: 1:" in caplog.text and "too short" in caplog.text and "Labels: 1:" in caplog.text
    assert (sample.path / "manifest.json").read_bytes() == before
    with pytest.raises(AftertasteError, match="Choose from: default, ne"):
        sample.export("corpus", tmp_path / "c.csv", recipe="best")
