import json
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste import AftertasteError, Drafter, analyze
from aftertaste.corpus.keywords import Keyword
from aftertaste.generate.checks import check
from aftertaste.generate.copying import copies, fingerprints
from aftertaste.generate.generator import shipped
from aftertaste.generate.prompts import Prompt
from aftertaste.lang import LANGUAGES
from aftertaste.lang.korean.particles import attach

DRAFTER = Drafter()


def texts(keywords, intensity, n=3, **options):
    answer = DRAFTER.draft(keywords, intensity, n, **{"seed": 0} | options)
    assert answer.generated and len(answer.drafts) == n, answer.notes
    return [draft.text for draft in answer.drafts]


def test_a_complaint_ends_and_holds_both_keywords():
    for text in texts("치킨, 배달", 2, 8):
        assert "치킨" in text and "배달" in text and text[-1] in ".!"
        assert analyze(text).intensity <= 3
        assert len(set(text.split(". "))) == len(text.split(". "))


def test_keywords_keep_their_own_opinions_and_nothing_is_invented():
    for text in texts("soggy fries, kind driver", 3, 8):
        assert "soggy fries" in text and "kind driver" in text
        said = {(opinion.feature, opinion.polarity) for opinion in analyze(text).opinions}
        assert not said & {("fries", "positive"), ("driver", "negative")}
        assert not re.search(r"\d|\b(late|slow|price|burger)", text)


def test_a_seed_repeats_different_drafts():
    first = texts("ramen", 5, seed=7)
    assert len(set(first)) == 3
    assert first == texts("ramen", 5, seed=7) != texts("ramen", 5, seed=8)


@pytest.mark.parametrize("keywords", ["ramen", "떡볶이"])
def test_scores_rise_with_the_intensity(keywords):
    means = [sum(analyze(text).score for text in texts(keywords, n, 6)) for n in range(1, 6)]
    assert means == sorted(means)


@pytest.mark.parametrize(
    "keywords",
    [
        "quibbleberry tart",
        "crispy, will be back",
        "the BBQ ribs",
        "쀍뽕탕, pizza",
        "친절, 양 많음, 강추",
    ],
)
@pytest.mark.parametrize("length", ["short", "long"])
def test_any_kind_of_keyword_appears_as_it_was_typed(keywords, length):
    for text in texts(keywords, 4, length=length):
        assert all(keyword in text for keyword in keywords.split(", "))
        assert length == "short" or len(re.findall(r"[.!]", text)) >= 3


def test_a_keyword_against_the_intensity_gets_a_note():
    answer = DRAFTER.draft("rude waiter, ramen", 5, seed=0)
    assert answer.drafts and "“rude waiter” goes against" in answer.notes[0]
    assert not DRAFTER.draft("cold brew, clam chowder", 5, seed=0).notes


@pytest.mark.parametrize(
    ("keywords", "intensity", "message"),
    [
        ("ramen", 0, "from 1 to 5"),
        ("ramen", 4.5, "from 1 to 5"),
        (" , ", 3, "1 to 8 keywords"),
        (",".join("abcdefghi"), 3, "1 to 8 keywords"),
        ("the ramen was very good and the rest too", 3, "too long for a keyword"),
        ("ramen, 123", 3, "not a word"),
        (["ramen", 5], 3, "as text"),
    ],
)
def test_a_bad_request_is_refused(keywords, intensity, message):
    with pytest.raises(AftertasteError, match=message):
        DRAFTER.draft(keywords, intensity)


@settings(max_examples=25)
@given(st.text("ab 치킨<>slot0,'\\{}é😋", max_size=14), st.integers(1, 5))
def test_any_text_gets_drafts_that_hold_it_or_an_explanation(keywords, intensity):
    try:
        answer = DRAFTER.draft(keywords, intensity, 1, seed=0)
    except AftertasteError:
        return
    assert answer.drafts or answer.notes
    assert all(word in draft.text for draft in answer.drafts for word in answer.keywords)


@pytest.mark.parametrize(
    ("slotted", "why"),
    [
        (None, "were unfinished"),
        ("It was great.", "lost a keyword"),
        ("The <slot0> was great and the", "were not well formed"),
        ("The <slot0> was great, it was so good, it was so good.", "were not well formed"),
        ("The <slot0> was great for 12 dollars.", "were not well formed"),
        ("The <slot0> was great with the gyoza.", "invented something"),
        ("The <slot0> was great, if late.", "invented something"),
        ("The <slot0> was awful.", "missed the intensity"),
    ],
)
def test_checks_refuse(slotted, why):
    prompt = Prompt("en", 4, keywords=(Keyword("ramen", "thing", "dish", 4),))
    refused, passed = check([prompt] * 2, [slotted, "the <slot0> was good."])
    assert (refused, passed.text) == (why, "The ramen was good.")


def test_eight_words_in_a_row_are_a_copy():
    known = fingerprints(["Well: one two three four five six seven eight, nine."])
    assert copies("One two three, four five six seven eight!", known)
    assert not copies("One two three four five six seven ten eight", known)


@pytest.mark.parametrize(
    "joined",
    ["치킨+가=이", "피자+이 =가 ", "국밥+랑=이랑", "국물+으로=로",
     "밥+로도=으로도", "피자+이었어요=였어요",
     "chicken+는=은", "pizza+을=를", "세트1+가=이", "치킨+가격이=가격이", "피자+도=도"],
)  # fmt: skip
def test_particles_agree(joined):
    word, rest, expected = re.split("[+=]", joined)
    assert attach(word, rest) == expected


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_shipped_generator_is_small(code):
    assert sum(path.stat().st_size for path in shipped(code).iterdir()) < 10e6


def test_drafting_needs_no_torch():
    code = (
        "import sys, aftertaste as a; a.Drafter().draft('pho', 4); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_file_of_requests(run, tmp_path):
    lines = ['{"keywords": ["pho"], "intensity": 5}', "", '{"keywords": ["국밥"], "intensity": 1}']
    (tmp_path / "r.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    answers = map(json.loads, run("draft", "--input", tmp_path / "r.jsonl", "--json").splitlines())
    assert [(a["lang"], a["generated"], len(a["drafts"])) for a in answers] == [
        ("en", True, 3),
        ("ko", True, 3),
    ]
    (tmp_path / "r.jsonl").write_text(f'{lines[0]}\n{{"keywords": ["pho"], "intensity": 9}}')
    with pytest.raises(AftertasteError, match="line 2: The intensity"):
        run("draft", "--input", tmp_path / "r.jsonl")
