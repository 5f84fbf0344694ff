"""Every row is accounted for, and a bad one costs only itself."""

import csv
import io
import json
import logging
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste.errors import AftertasteError
from aftertaste.ingest.formats import text as text_files
from aftertaste.ingest.identity import HashCounter

HEADER = "user,text,stars\n"


def test_rejected_rows_have_their_line_and_reason(load, saved):
    rows = [
        'u1,"Two\nlines",5',
        "u2,Too,many,cells",
        "",
        "u3,Fine,55",
        "#NAME?,Same,3",
        "#NAME?,Same,3",
        "1.23457E+17,Rounded,3",
        "u4",
        "u5,No stars typed",
    ]
    loaded = load(saved(HEADER + "\n".join(rows)))
    assert loaded["user"] == ["u1", "u5"]
    assert list(loaded.problems) == [4, 6, 7, 8, 9, 10]
    assert "4 cells" in loaded.problems[4]
    assert "'55'" in loaded.problems[6]
    assert all("damaged" in loaded.problems[line] for line in (7, 8, 9))
    assert (loaded.tally.read, loaded.tally.rejected) == (8, 6)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"Never closed', '"Never closed'),
        ('"Best" pizza in town', '"Best" pizza in town'),
        ('A 12" pizza', 'A 12" pizza'),
        ('"A \\"proper\\" dosa, at last"', 'A "proper" dosa, at last'),
        ('"Never closed, sadly', None),
    ],
)
def test_a_stray_quote_does_not_swallow_the_next_rows(load, saved, cell, text):
    loaded = load(saved(f'{HEADER}u1,{cell},5\nu2,Plain,4\nu3,"Quoted, well",3\nu4,Last,2\n'))
    assert loaded["text"] == [text] * bool(text) + ["Plain", "Quoted, well", "Last"]
    assert loaded.tally.read == 4


def test_one_column_keeps_its_commas(load, saved):
    assert load(saved("review\nGood, but slow\nFine\n"))["text"] == ["Good, but slow", "Fine"]


def test_bad_json_lines(load, saved):
    good = '{"text": "“Lovely” crêpes", "stars": %s}'
    lines = [good % 5, '{"text": "cut', good % '"4/5"', "[1]", '{"text": "\\ud83d"}', good % 3]
    loaded = load(saved("\n".join(lines), "r.jsonl"))
    assert loaded["stars"] == [5, 4, 3]
    assert set(loaded["text"]) == {"“Lovely” crêpes"}
    assert list(loaded.problems) == [2, 4, 5]


def test_the_encoding_is_named(load, saved, caplog):
    caplog.set_level(logging.INFO)
    loaded = load(saved("가게,리뷰\n분식집,순대가 맛있어요".encode("cp949")))
    assert (loaded["item"], loaded["text"]) == (["분식집"], ["순대가 맛있어요"])
    assert "(CSV, cp949): text = 리뷰, item = 가게" in caplog.text


def test_bytes_in_another_encoding_are_never_read_as_garbage(load, saved):
    path = saved("text\nThe crêpe wasn’t warm\n".encode() + "Nice café\n".encode("cp1252"))
    with pytest.raises(AftertasteError, match="--encoding utf-8"):
        load(path)
    loaded = load(path, encoding="utf-8")
    assert (loaded["text"], list(loaded.problems)) == (["The crêpe wasn’t warm"], [3])


def test_words_for_missing_are_kept_as_strings(load, saved):
    loaded = load(saved(HEADER + "NA,None,5\n007,null,4\n7,nan,3\n"))
    assert (loaded["user"], loaded["text"]) == (["NA", "007", "7"], ["None", "null", "nan"])


@pytest.mark.parametrize("every_row", [False, True])
def test_rows_without_text_keep_their_stars(load, every_row):
    texts = ["Good naan", float("nan"), None, "", "  "]
    loaded = load([{"text": text, "stars": 4} for text in texts], every_row=every_row)
    assert loaded["text"] == ["Good naan", None, None, None, None]
    assert loaded["stars"] == [4] * 5


def test_an_analysis_keeps_every_row_and_its_id(load, saved):
    path = saved("id,text,stars,date\n1,A,5,1/2/2021\n1,A,5,\n2,B,great,\n3,,,\n")
    loaded = load(path, every_row=True)
    assert (loaded["review_id"], loaded["stars"]) == (["1", "1", "2", "3"], [5, 5, None, None])


@pytest.mark.parametrize(("user", "reviews"), [("", 2), ("손님", 2), ("ab**님", 2), ("u1", 1)])
def test_identical_rows_are_one_review_only_if_one_person_signed_them(load, saved, user, reviews):
    path = saved(HEADER + f"{user},맛있어요,5\n" * 2)
    assert len(load(path).rows) == len(load(path, path).rows) == reviews


def test_files_that_both_count_from_one_lose_nothing(load, saved):
    may, june = saved("id,text\n1,Good\n", "may.csv"), saved("id,text\n1,Bad\n", "june.csv")
    loaded = load(may, june, may, june)
    assert loaded["text"] == ["Good", "Bad"]
    assert loaded["review_id"][0] == "1" and loaded["review_id"][1].startswith("1~")


def test_derived_ids_never_change(load):
    review = {"user": "u", "item": "i", "stars": 4.5, "text": "Hot\r\ntea ", "date": "2021-03-25"}
    assert load([review])["review_id"] == ["1d9a5930efdc3fd3"]


@pytest.mark.parametrize("seed", range(40))
def test_any_rows_come_back_from_blocks_of_any_size(load, saved, monkeypatch, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(text_files, "BLOCK_BYTES", rng.choice([64, 200, 5000]))
    pieces = ['"', ",", ";", "\t", "\n", "\r\n", "\r", " ", "맛", "😍", "\\", "'", "{", "a"]
    texts = ["x" + "".join(rng.choices(pieces, k=rng.randrange(12))) for _ in range(40)]
    ending, content, lines = rng.choice(["\n", "\r\n", "\r"]), io.StringIO(newline=""), []
    writer = csv.writer(content, delimiter=rng.choice(",;\t"), lineterminator="\r\n")
    writer.writerow(["text", "stars"])
    for number, text in enumerate(texts):
        content.seek(content.tell() - 2)
        content.truncate()
        content.write(ending * rng.choice([1, 1, 2]))
        lines.append(len(content.getvalue().encode().splitlines()) + 1)
        writer.writerow([text, 99 if number == seed else 5])

    loaded = load(saved(content.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))))
    assert loaded["text"] == texts[:seed] + texts[seed + 1 :]
    assert list(loaded.problems) == [lines[seed]]

    monkeypatch.setattr(text_files, "BLOCK_BYTES", 1000)
    assert load(saved("".join(json.dumps({"text": t}) + ending for t in texts)))["text"] == texts


@settings(max_examples=150)
@given(
    start=st.sampled_from(["", HEADER, "text\n", '{"text": "a"}\n', '[{"text": ']),
    body=st.lists(st.sampled_from([*'",;\t\n\r{}[]:\\ \0a5', "text", "\udcff", "맛"]), max_size=40),
)
def test_no_file_crashes_or_goes_unaccounted(load, tmp_path_factory, start, body):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_bytes((start + "".join(body)).encode(errors="surrogateescape"))
    try:
        loaded = load(path, every_row=True)
    except AftertasteError as refusal:
        assert "\n" not in str(refusal)
    else:
        assert loaded.tally.read == len(loaded.rows) + len(loaded.problems)


@given(st.lists(st.lists(st.integers(0, 9), max_size=20), max_size=12))
def test_the_hash_counter_agrees_with_a_plain_one(batches):
    counter, plain = HashCounter(), Counter()
    for batch in batches:
        for value, earlier in zip(batch, counter.add(np.array(batch, np.uint64)), strict=True):
            assert earlier == plain[value]
            plain[value] += 1
