"""Input past a limit is refused, and odd input below the limits is read."""

import gzip

import pytest
import xlsxwriter

from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits
from aftertaste.ingest.formats import text as text_files


@pytest.mark.parametrize(
    "text", ["😍" * 2000, "9" * 20_000, "가" * 20_000, '"' * 20_000, "[" * 20_000, "a\n" * 20_000]
)
def test_floods_are_read_in_every_column(load, saved, text):
    cell = '"' + text.replace('"', '""') + '"'
    loaded = load(saved(f"text,stars,date,{cell}\n{cell},5,{cell},\nGood,{cell},,\n"))
    assert (loaded["text"], loaded.tally.rejected) == ([text], 1)


def test_a_text_past_the_limit_costs_its_row(load, saved):
    loaded = load(saved("text\nGood\n" + "a" * (limits.TEXT_BYTES + 1) + "\nBad\n"))
    assert loaded["text"] == ["Good", "Bad"]
    assert "limit of 1,000,000 bytes" in loaded.problems[3]


@pytest.mark.parametrize("start", ["text\n", '{"text": "a"}\n{"text": "b"}\n'])
def test_a_row_past_the_limit(load, saved, start):
    with pytest.raises(AftertasteError, match="limit of 16 MiB"):
        load(saved(start + "a" * (limits.ROW_BYTES + 1) + "\n"))


def test_quotes_that_never_close_take_linear_time(load, saved, monkeypatch):
    assert load(saved("user,text\n" + 'a","b\n' * 30_000)).tally.read == 30_000
    monkeypatch.setattr(limits, "ROW_BYTES", 300)
    monkeypatch.setattr(text_files, "BLOCK_BYTES", 100)
    assert load(saved('user,text\nu,"Open\n' + "u,Plain\n" * 200)).tally.read == 201


def test_deep_json(load, saved):
    deep = '{"text": "Deep", "x": ' + "[" * 100_000 + "]" * 100_000 + "}"
    loaded = load(saved(f'{{"text": "{"[" * 500}"}}\n{deep}\n', "r.jsonl"))
    assert len(loaded.rows) == 1
    assert "deeper than the limit" in loaded.problems[2]
    with pytest.raises(AftertasteError, match="deeper than the limit"):
        load(saved(f"[{deep}]", "r.json"))


def test_a_compressed_bomb(load, saved, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.MIB)
    with pytest.raises(AftertasteError, match="unpacks to more than"):
        load(saved(gzip.compress(b"text\n" + b"a\n" * limits.MIB)))


def test_archives_in_archives(load, saved):
    content = b"text\nGood\n"
    for _ in range(6):
        content = gzip.compress(content)
    with pytest.raises(AftertasteError, match="too deeply"):
        load(saved(content))


def test_a_far_cell_in_a_sheet(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    with pytest.raises(AftertasteError, match="1,048,576 rows by 16,384 columns"):
        load(tmp_path / "far.xlsx")


def test_too_many_columns(load, saved):
    with pytest.raises(AftertasteError, match="16,384 columns"):
        load(saved("text" + "," * 20_000))
