"""What users expect of Korean reviews."""

import csv
import random
import unicodedata
from importlib.resources import files
from pathlib import Path

import pyarrow as pa
import pytest

from aftertaste import Analyzer, analyze
from aftertaste.analysis.lexicon import parse_entries
from aftertaste.evaluate.opinions import evaluate_opinions
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import data_folder

KOREAN = LANGUAGES["ko"]
DEMO = (files("aftertaste.demo") / "korean.csv").read_text(encoding="utf-8").splitlines()
REVIEWS = [row["text"] for row in csv.DictReader(DEMO)]


def said(text, **options):
    return {(o.feature, o.polarity) for o in analyze(text, **options).opinions}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("치킨이 맛있고 치킨은 바삭하고 치킨도 커요", {("치킨", "positive")}),
        ("호떡 맛있넼ㅋㅋㅠ", {("호떡", "positive")}),
        ("김치가 맛잇어요", {("김치", "positive")}),
        ("바삭한 치킨", {("치킨", "positive")}),
        ("국물이 진하지 않아요", {("국물", "negative")}),
        ("직원이 안 친절해요", {("직원", "negative")}),
        ("고기에 잡내가 없어요", {("잡내", "positive")}),
        ("불맛이 없어요", {("불맛", "negative")}),
        ("맥주가 시원해요", {("맥주", "positive")}),
        ("찌개가 차가워요", {("찌개", "negative")}),
        ("족발은 맛있는데 양이 적어요", {("족발", "positive"), ("양", "negative")}),
        ("족발은맛있는데양이적어요", {("족발", "positive"), ("양", "negative")}),
        ("튀김이 좀 더 바삭했으면 좋겠어요", {("튀김", "negative")}),
        ("곱창 존맛탱", {("곱창", "positive")}),
        ("이 집 pizza 맛있어요", {("pizza", "positive")}),
        ("우동이랑 김밥 시켰어요", set()),
    ],
)
def test_finds(text, expected):
    assert said(text) == expected


@pytest.mark.parametrize(
    ("text", "category", "polarity"),
    [
        ("너무너무 맛있어요", "food", "positive"),
        ("늦게 왔어요", "delivery", "negative"),
        ("다 식었어요", "food", "negative"),
        ("비싸요", "price", "negative"),
        ("푸짐해요", "portion", "positive"),
        ("불친절해요", "service", "negative"),
        ("아늑해요", "ambience", "positive"),
    ],
)
def test_an_implied_feature_has_a_category(text, category, polarity):
    (opinion,) = analyze(text).opinions
    assert (opinion.feature, opinion.category, opinion.polarity) == (None, category, polarity)


def test_spans_leave_out_particles_and_keep_endings():
    text = "국물이 너무 매워요"
    (opinion,) = analyze(text).opinions
    assert [text[slice(*span)] for span in (opinion.feature_span, opinion.opinion_span)] == [
        "국물",
        "매워요",
    ]
    assert opinion.descriptor == "맵다"


def test_a_quote_keeps_its_emoji():
    opinion = analyze("쫄면 최고❤️ 또 올게요 :-)").opinions[0]
    assert (opinion.feature, opinion.polarity) == ("쫄면", "positive")
    assert opinion.quote.startswith("쫄면 최고❤️")


def test_intensity_is_graded():
    words = ["최악이에요", "조금 아쉬워요", "무난해요", "괜찮아요", "정말 최고예요"]
    scores = [analyze(f"짬뽕이 {word}").opinions[0].score for word in words]
    assert scores == sorted(set(scores))


def test_a_mild_complaint_inside_praise_is_found():
    analysis = analyze("치킨 정말 맛있어요! 양도 많아요. 배달은 조금 늦었네요")
    assert analysis.intensity >= 4
    assert [o.feature for o in analysis.opinions if o.polarity == "negative"] == ["배달"]


def test_the_cases():
    cases = Path(__file__).parents[1] / "analysis/opinions.jsonl"
    assert evaluate_opinions(cases, Analyzer())["right_ko"] >= 0.9


@pytest.mark.parametrize(
    "flood", ["😍" * 2000, "ㅋ" * 5000, "1" * 5000, "맛있고양많고" * 3000], ids=len
)
def test_a_flood_does_not_hide_the_opinion_before_it(flood):
    assert ("만두", "positive") in said(f"만두가 맛있어요 {flood}")


def test_decomposed_hangul_gives_the_same_opinions():
    for text in REVIEWS:
        composed, decomposed = analyze(text), analyze(unicodedata.normalize("NFD", text))
        assert decomposed.score == composed.score
        assert [
            (o.feature, unicodedata.normalize("NFC", o.quote)) for o in decomposed.opinions
        ] == [(o.feature, o.quote) for o in composed.opinions]


@pytest.mark.parametrize("method", ["learned", "chunking"])
def test_a_result_does_not_depend_on_its_batch(method):
    rng = random.Random(0)
    cut = [text[rng.randrange(len(text)) :] for text in REVIEWS]  # some start with an ending
    texts = rng.sample([*REVIEWS, *cut, "The soup was cold.", ""], 2 * len(REVIEWS) + 2)
    analyzer = Analyzer(method)
    together = analyzer(pa.table({"text": texts})).to_pylist()
    assert together == [analyzer(pa.table({"text": [text]})).to_pylist()[0] for text in texts]
    assert all(
        o["quote"] in text
        for text, row in zip(texts, together, strict=True)
        for o in row["opinions"]
    )


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("굿", "ko"),
        ("BBQ Golden Olive 치킨 맛있어요", "ko"),
        ("The 김치 was great and the rice was too.", "en"),
        ("这家店的菜很好吃", None),
        ("とても美味しかったです", None),
    ],
)
def test_the_language_needs_no_flag(text, language):
    assert analyze(text).lang == language


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        (["양념 치킨", "양념치킨"], "양념치킨"),
        (["치즈 돈가스", "치즈돈까스"], "치즈돈까스"),
        (["직원분들", "직원", "종업원"], "직원"),
        (["떡복이", "떡볶이 맛"], "떡볶이"),
        (["매운맛"], "매운맛"),
        (["누들"], "누들"),
        (["오늘", "것", "3"], None),
    ],
)
def test_feature_keys(spellings, key):
    assert {KOREAN.feature_key(spelling) for spelling in spellings} == {key}


def test_chunking_has_a_korean_grammar():
    opinions = analyze("바삭한 치킨! 그런데 국물이 별로 진하지 않아요", method="chunking").opinions
    assert [(o.quote, o.polarity) for o in opinions] == [
        ("바삭한 치킨", "positive"),
        ("국물이 별로 진하지 않아요", "negative"),
    ]


@pytest.mark.parametrize("method", ["chunking-printed", "vf2e"])
def test_a_method_without_korean_rules_says_so(method):
    (row,) = Analyzer(method)(pa.table({"text": ["국물이 진해요"]})).to_pylist()
    assert (row["status"], row["problem"]) == ("unsupported", f"{method} has no rules for Korean")


def test_the_lexicon_is_large_balanced_and_on_distinct_lemmas():
    entries = parse_entries((data_folder("ko") / "lexicon.tsv").read_text(encoding="utf-8"), "")
    positive = sum(grade > 0 for _, grade in entries)
    assert min(positive, len(entries) - positive) >= 479
    assert len({KOREAN.lexicon_key(word) for word, _ in entries} - {""}) == len(entries)


@pytest.mark.parametrize(
    ("text", "score"),
    [
        ("다 식었고 눅눅해요", 1),
        ("너무 짜요", 2),
        ("직원이 불친절했어요", 2),
        ("바삭하고 존맛", 5),
        ("잡내가 없어요", 4),
        ("맛이 없어요", 2),
    ],
)
def test_the_papers_rule_counts_inflected_words(text, score):
    assert analyze(text, labeller="lexicon").score == score


def test_the_default_method_honours_a_users_words(tmp_path):
    words = tmp_path / "words.txt"
    words.write_text("구름 한 조각\n뽀짝하다 +\n심심하다 +\n", encoding="utf-8")
    assert said("구름 한 조각이 뽀짝해요", lexicon=words) == {("구름한조각", "positive")}
    assert said("국물이 심심했어요", lexicon=words) == {("국물", "positive")}


def test_a_bare_number_is_no_opinion():
    analysis = analyze("1시간 반째 치킨이 안 와요. 2시간 기다림")
    assert analysis.opinions
    assert not [o for o in analysis.opinions if o.descriptor in ("1", "2", "반")]
