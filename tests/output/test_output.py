"""Tables are written whole or not at all, and text stays text."""

import csv
import json
import logging
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from aftertaste import schema
from aftertaste.errors import AftertasteError
from aftertaste.ingest import open_inputs
from aftertaste.output import FORMATS, write_tables
from aftertaste.plumbing.formulas import guard, unguard

TEXTS = ["=1+1", "+82", "-5", "@me", "'=quoted", "'tis", "{=A1}", "https://example.com", "007"]
TEXTS += ["치킨 😍", 'a,"b"\r\nc', "Good\x0bsoup", "_x000B_", "<r>&</r>", " padded ", "a\u2028b"]
REVIEWS = pa.Table.from_pylist(
    [
        {"review_id": f"-{n}", "user": "=k9Qw", "item": "007", "stars": 4.5, "text": text}
        | {"date": date(2021, 3, 5) if n else None}
        for n, text in enumerate([*TEXTS, None])
    ],
    schema.REVIEWS,
)
NESTED = pa.table({"id": ["a", "b"], "opinions": [[{"span": [0, 2], "quote": "맛"}], None]})


@pytest.mark.parametrize("suffix", FORMATS)
def test_an_export_loads_back_unchanged(tmp_path, suffix):
    path = tmp_path / f"new/reviews{suffix}"
    assert write_tables([REVIEWS[:3], REVIEWS[3:]], REVIEWS.schema, path) == len(REVIEWS)
    with open_inputs([path]) as inputs:
        loaded = pa.concat_tables(inputs.reviews()).drop_columns("digest")
    assert loaded.to_pylist() == REVIEWS.to_pylist()


def test_excel_runs_no_cell_of_a_csv_file(tmp_path):
    write_tables([REVIEWS], REVIEWS.schema, tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    with (tmp_path / "r.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=+-@")) for row in csv.reader(file) for cell in row)


@given(st.lists(st.text("'=+-@\t a", max_size=5)))
def test_the_guard_against_formulas_is_exactly_undone(cells):
    assert unguard(guard(pa.array(cells, pa.string()))).to_pylist() == cells


def test_a_workbook_has_no_formulas_and_reports_control_characters(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    write_tables([REVIEWS], REVIEWS.schema, tmp_path / "r.xlsx")
    sheet = zipfile.ZipFile(tmp_path / "r.xlsx").read("xl/worksheets/sheet1.xml")
    assert b"</f>" not in sheet and b"hyperlink" not in sheet and b"\x0b" not in sheet
    assert "control characters" in caplog.text


def test_a_workbook_refuses_to_cut_a_text(tmp_path):
    long = pa.table({"text": ["😍" * 20_000]})
    with pytest.raises(AftertasteError, match="32,767 characters"):
        write_tables([long], long.schema, tmp_path / "r.xlsx")
    assert not list(tmp_path.iterdir())


def test_nested_columns(tmp_path):
    for suffix in FORMATS:
        write_tables([NESTED], NESTED.schema, tmp_path / f"n{suffix}")
        write_tables([], NESTED.schema, tmp_path / f"empty{suffix}")
    assert pq.read_table(tmp_path / "n.parquet").to_pylist() == NESTED.to_pylist()
    assert json.loads((tmp_path / "n.json").read_bytes()) == NESTED.to_pylist()
    assert json.loads((tmp_path / "empty.json").read_bytes()) == []
    with (tmp_path / "n.csv").open(encoding="utf-8-sig") as file:
        assert json.loads(next(csv.DictReader(file))["opinions"]) == NESTED["opinions"][0].as_py()


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    def failing():
        yield REVIEWS
        raise KeyboardInterrupt

    path = tmp_path / f"r{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_tables(failing(), REVIEWS.schema, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_an_input_is_never_written_over(tmp_path):
    source = tmp_path / "in/r.csv"
    source.parent.mkdir()
    source.write_text("text")
    (tmp_path / "link.csv").symlink_to(source)
    for output, given_input in ((tmp_path / "link.csv", source), (source, source.parent)):
        with pytest.raises(AftertasteError, match="is being read"):
            write_tables([REVIEWS], REVIEWS.schema, output, [given_input])
    assert source.read_text() == "text"


def test_an_unknown_extension(tmp_path):
    with pytest.raises(AftertasteError, match=r"\.csv, \.json"):
        write_tables([], REVIEWS.schema, tmp_path / "r.txt")
