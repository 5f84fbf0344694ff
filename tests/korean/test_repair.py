"""Spelling and spacing repair."""

import random

import pytest

from aftertaste.lang.korean import Korean
from aftertaste.lang.korean.repair import add_spaces, mend_spelling


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("김치가 맛잇어요", "김치가 맛있어요"),
        ("떡복이를 시켯는데 마니 매웠어요", "떡볶이를 시켰는데 많이 매웠어요"),
        ("국물이진하고양도많아요", "국물이 진하고 양도 많아요"),
        ("배달이 늦엇지만괜찬아요", "배달이 늦었지만 괜찮아요"),
        ("전채적으로 깔끔한 가게입니다", "전체적으로 깔끔한 가게입니다"),
    ],
)
def test_mends(typed, mended):
    assert Korean.repair(typed) == mended


@pytest.mark.parametrize(
    "text",
    [
        "",
        "양념치킨이랑 치즈볼을 시켜주셨어요.",
        "맛없어요 ㅠㅠ 좋아용 ㅋㅋㅋ ❤️",
        "너겟을 먹고 매뉴얼을 읽었어요",
        "씨앗을 뺀 갓김치가 더 낫습니다",
        "BBQ 2마리 18,000원",
        "소이갈릭과 낙삼새 세트",
        "국물이  진해요\n양도 많아요",
    ],
)
def test_leaves_alone(text):
    assert Korean.repair(text) == text


@pytest.mark.parametrize("seed", range(3))
def test_spacing_only_adds_spaces_and_spelling_keeps_every_place(seed):
    rng = random.Random(seed)
    pieces = [
        "치킨이",
        "맛잇고",
        "또",
        "시킬께요",
        "ㅋㅋ",
        "😍",
        "3개",
        "good",
        ".",
        " ",
        "\n",
        "왓넼ㅋ",
    ]
    for _ in range(40):
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        assert add_spaces(text).replace(" ", "") == text.replace(" ", "")
        assert [len(word) for word in mend_spelling(text).split()] == [
            len(word) for word in text.split()
        ]
