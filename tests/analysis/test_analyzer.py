"""The contract that every variant keeps."""

import gc
import json
import pickle
import random
from dataclasses import asdict

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste import AftertasteError, Analyzer, analyze
from aftertaste.analysis.extractors import EXTRACTORS
from aftertaste.analysis.extractors.phrases import STEPS
from aftertaste.analysis.labellers import LABELLERS
from aftertaste.analysis.segmenters import SEGMENTERS
from aftertaste.schema import CATEGORIES
from aftertaste.settings import LONGEST_TEXT, VARIANTS, AnalysisSettings

WORDS = [
    "the", "soup", "fries", "waiter", "was", "were", "not", "isn’t", "great", "cold", "rude", "but",
    "and", "although", "crêpe", "wasnt", "thefood", ".", ",", "!!", "\n", "\r\n", "😍", "👍🏽",
    "$4.50", "<br>", "\u200b", "e\u0301", "İ", "\x00", ":)",
]  # fmt: skip
texts = st.one_of(st.lists(st.sampled_from(WORDS), max_size=30).map(" ".join), st.text(max_size=40))


def rows(analyzer, batch, stars=4.0):
    table = pa.table({"text": pa.array(batch, pa.string()), "stars": [stars] * len(batch)})
    return analyzer(table).to_pylist()


@settings(max_examples=150)
@given(
    st.lists(texts, max_size=5),
    *(st.sampled_from(list(seam)) for seam in (EXTRACTORS, SEGMENTERS, LABELLERS)),
)
def test_records_are_well_formed(batch, method, segmenter, labeller):
    results = rows(Analyzer(method, segmenter, labeller, mentions=True), batch)
    for text, row in zip(batch, results, strict=True):
        assert (row["score"] is None) == (row["status"] != "ok") == (not row["segments"])
        for graded in [row] * (row["status"] == "ok") + row["segments"] + row["opinions"]:
            assert 1 <= graded["score"] <= 5
            assert graded["intensity"] == int(graded["score"] + 0.5)
        bounds = [offset for segment in row["segments"] for offset in segment["span"]]
        assert bounds == sorted(bounds)
        for opinion in row["opinions"]:
            assert opinion["quote"] in text
            assert opinion["category"] in CATEGORIES
            assert (opinion["feature"] is None) == (opinion["feature_span"] is None)
            for start, end in filter(None, (opinion["feature_span"], opinion["opinion_span"])):
                assert 0 <= start < end <= len(text)
                assert text[start:end] == text[start:end].strip()
                assert text[start:end] in opinion["quote"]


@pytest.mark.parametrize("method", EXTRACTORS)
def test_a_result_does_not_depend_on_its_batch(method):
    rng = random.Random(0)
    batch = [" ".join(rng.choices(WORDS, k=rng.randrange(60))) for _ in range(200)]
    analyzer = Analyzer(method, mentions=True)
    assert rows(analyzer, batch) == [rows(analyzer, [text])[0] for text in batch]


def test_missing_texts_keep_their_rows():
    analyses = analyze(["Good naan", float("nan"), None, "", "  ", "..."])
    assert [a.status for a in analyses] == ["ok"] + ["empty"] * 5


def test_a_text_past_the_limit_is_refused():
    analysis = analyze("good " * (LONGEST_TEXT // 5 + 1))
    assert (analysis.status, analysis.score) == ("too_long", None)


def test_a_run_on_sentence_gives_quotes_of_bounded_length():
    opinions = analyze("great pizza cold fries " * 2000).opinions
    assert 2000 <= len(opinions) <= 20_000
    assert max(len(o.quote) for o in opinions) < 600


def test_offsets_count_code_points():
    text = "😍\ud83d  The\u00a0pizza was great"
    assert text[slice(*analyze(text).opinions[-1].feature_span)] == "pizza"


@pytest.mark.parametrize(
    ("segmenter", "expected"),
    [
        ("none", ["Great pho. Lovely tea, but the waiter was rude."]),
        ("simple", ["Great pho.", "Lovely tea, but the waiter was rude."]),
        ("intensity", ["Great pho. Lovely tea,", "but the waiter was rude."]),
    ],
)
@pytest.mark.parametrize("labeller", ["learned", "lexicon", "adjusted-stars"])
def test_segmenters(segmenter, labeller, expected):
    text = "Great pho. Lovely tea, but the waiter was rude."
    (row,) = rows(Analyzer(segmenter=segmenter, labeller=labeller), [text])
    assert [text[slice(*segment["span"])] for segment in row["segments"]] == expected


@pytest.mark.parametrize(
    ("labeller", "score"), [("stars", 4), ("adjusted-stars", 3), ("lexicon", 2)]
)
def test_the_papers_labellers_count_words(labeller, score):
    (row,) = rows(Analyzer(labeller=labeller), ["Tasty soup, soggy fries and rude staff."])
    assert row["score"] == score


def test_a_labeller_that_needs_stars_says_so():
    (row,) = rows(Analyzer(labeller="stars"), ["Good soup"], stars=None)
    assert (row["status"], row["score"]) == ("unrated", None)
    with pytest.raises(AftertasteError, match="needs a file with stars"):
        analyze("Good soup", labeller="stars")


def test_an_unknown_variant_lists_the_choices():
    with pytest.raises(AftertasteError, match="learned, chunking, chunking-printed, vf2e"):
        Analyzer("rake")


def test_mentions_hold_what_is_named_without_an_opinion():
    (row,) = rows(Analyzer(mentions=True), ["We went swimming first. Then we ordered the tacos."])
    assert [mention["feature"] for mention in row["mentions"]] == ["swimming", "taco"]


@pytest.fixture
def own_words(tmp_path):
    path = tmp_path / "words.txt"
    path.write_text("# ours\r\nzorbly ++\r\nblarg, negative\r\nhappy little cloud\r\n", "utf-16")
    return path


def test_the_default_method_honours_the_users_words(own_words):
    def said(text):
        return [(o.feature, o.intensity) for o in analyze(text, lexicon=own_words).opinions]

    assert said("The Happy Little Clouds were zorbly.") == [("happy little cloud", 5)]
    assert said("The soup was not zorbly.") == [("soup", 2)]
    assert said("The soup was blarg.") == [("soup", 2)]


def test_the_lexicon_labeller_honours_the_users_words(own_words):
    assert analyze("The soup was blarg.", labeller="lexicon", lexicon=own_words).score == 2


def test_a_bad_line_in_the_word_file_is_named(tmp_path):
    (tmp_path / "words.txt").write_text("fine +\nzorbly\t5\n")
    with pytest.raises(AftertasteError, match=r"words\.txt, line 2"):
        Analyzer(lexicon=tmp_path / "words.txt")


def test_settings_survive_json_and_a_trip_to_a_worker(own_words):
    analyzer = Analyzer("vf2e", lexicon=own_words, preprocess="stem,stopwords")
    stored = AnalysisSettings(**json.loads(json.dumps(asdict(analyzer.settings))))
    copy = pickle.loads(pickle.dumps(Analyzer.from_settings(stored)))
    assert copy.settings == analyzer.settings
    assert copy.fingerprint == analyzer.fingerprint != Analyzer("vf2e").fingerprint


def test_help_lists_exactly_the_variants_that_exist():
    seams = {
        "method": EXTRACTORS,
        "segmenter": SEGMENTERS,
        "labeller": LABELLERS,
        "preprocess": STEPS,
    }
    assert all(VARIANTS[name] == tuple(seam) for name, seam in seams.items())


@pytest.mark.parametrize("choose", [gc.disable, gc.enable])
def test_the_garbage_collector_is_left_as_the_program_set_it(choose):
    choose()
    try:
        analyze(["Great soup.", "Cold fries."])
        assert gc.isenabled() == (choose is gc.enable)
    finally:
        gc.enable()
