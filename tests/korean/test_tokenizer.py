"""Morphemes, offsets, sentences and clauses."""

import random
import subprocess
import sys
import tomllib
import unicodedata

import numpy as np
import pytest

from aftertaste.lang.datafiles import data_folder
from aftertaste.lang.korean.tokenizer import tokenize
from aftertaste.lang.tokens import Spans

PIECES = [
    "치킨이", "맛있어요", "맛잇는데", "안", "왔네욬ㅋㅋ", "좋아용", "pizza",
    "12,000원", "❤️", "👍🏻", "👨‍👩‍👧", "...", "!", "ㅠㅠ",
    " ", " ", "\n", "\r\n", "\u200b", "\x00", "<br>", "(", "漢", "𠀀",
    unicodedata.normalize("NFD", "국물이 짜요"),
]  # fmt: skip


def forms(text):
    tokens = tokenize([text])
    return [tokens.forms[form] for form in tokens.form]


def parts(text, level):
    tokens = tokenize([text])
    spans = Spans.of_groups(getattr(tokens, level))
    return [
        text[tokens.start[a] : tokens.end[b]] for a, b in zip(spans.first, spans.last, strict=True)
    ]


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("김치가 맛잇어요", "김치가 맛있어요"),
        ("맛 있어요", "맛있어요"),
        ("국물이 좋아용", "국물이 좋아요"),
        ("배달이 늦엇어요", "배달이 늦었어요"),
        ("치킨이\u200b 맛\u200b있어요", "치킨이 맛있어요"),
        ("치킨이\xa0맛있어요", "치킨이 맛있어요"),
        (unicodedata.normalize("NFD", "국물이 진해요"), "국물이 진해요"),
        ("최고❤", "최고❤️"),
        ("최고👍🏿", "최고👍"),
        ("최고ㅋㅋㅋㅋㅋㅋ", "최고ㅋㅋ"),
    ],
)
def test_typed_text_reads_as_clean_text(typed, clean):
    assert forms(typed) == forms(clean)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("직원이 친절해요", "친절하/VA"),
        ("직원이 불친절했어요", "불친절하/VA"),
        ("바삭바삭하고 좋아요", "바삭바삭하/VA"),
        ("맛있는데 양이 적었어요", "는데/EC"),
        ("호떡 맛있넼ㅋㅋㅠ", "맛있/VA"),
        ("이 Pizza 맛있어요", "pizza/SL"),
        ("씨앗은 무엇을 썼나요", "씨앗/NNG"),
    ],
)
def test_one_word_gives_one_form(text, form):
    assert form in forms(text)


@pytest.mark.parametrize(
    "clauses",
    [
        ["맛있는데", "양이 적었어요"],
        ["국물은 좋지만", "비싸요"],
        ["양도 많고", "배달도 빨라요"],
        ["치킨이 바삭하고 맛있어요"],
        ["또 먹고 싶은 피자예요"],
        ["치킨이 다 식어서 왔어요"],
        ["맛은 좋아요", "근데 비싸요"],
    ],
    ids=" | ".join,
)
def test_clauses(clauses):
    assert parts(" ".join(clauses), "clause") == clauses


def test_sentences_end_without_a_full_stop_and_keep_their_emoji():
    assert parts("쫄면 최고예요❤️ 또 올게요 :-) 양도 많음\n배달 빠름", "sentence") == [
        "쫄면 최고예요❤️",
        "또 올게요 :-)",
        "양도 많음",
        "배달 빠름",
    ]


def test_a_pause_after_a_subject_ends_nothing():
    assert parts("탕수육은... 별로예요", "sentence") == ["탕수육은... 별로예요"]


def test_offsets_point_into_the_untouched_text():
    nfd = unicodedata.normalize("NFD", "국물")
    text = f"👨‍👩‍👧 𠀀\u200b {nfd}이 진해요"
    tokens = tokenize([text])
    at = forms(text).index("국물/NNG")
    assert text[tokens.start[at] : tokens.end[at]] == nfd


@pytest.mark.parametrize("seed", range(5))
def test_any_text_gives_ordered_tokens_whatever_its_batch(seed):
    rng = random.Random(seed)
    texts = ["".join(rng.choices(PIECES, k=rng.randrange(15))) for _ in range(60)]
    batch = tokenize(texts)
    for row, text in enumerate(texts):
        alone, own = tokenize([text]), batch.text == row
        assert [batch.forms[form] for form in batch.form[own]] == forms(text)
        assert batch.start[own].tolist() == alone.start.tolist()
        assert np.diff(batch.clause[own]).tolist() == np.diff(alone.clause).tolist()
        assert (alone.start < alone.end).all() and (alone.end <= len(text)).all()
        assert (np.diff(alone.start) >= 0).all() and (np.diff(alone.end) >= 0).all()
    assert (np.diff(batch.sentence) >= (np.diff(batch.text) > 0)).all()
    assert (np.diff(batch.clause) >= np.diff(batch.sentence)).all()


def test_a_listed_misspelling_keeps_its_length():
    table = tomllib.loads((data_folder("ko") / "spelling.toml").read_text(encoding="utf-8"))
    fixes = [fix.split(">") for group in table["group"] for fix in group["fixes"].split()]
    assert [fix for fix in fixes if len(fix[0]) != len(fix[1])] == []


def test_english_does_not_load_kiwi():
    code = (
        "import sys, aftertaste as a; a.analyze('Good soup.'); sys.exit('kiwipiepy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
