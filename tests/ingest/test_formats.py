"""The same reviews load the same, however they were saved."""

import bz2
import gzip
import io
import json
import lzma
import sys
import tarfile
import zipfile
from datetime import date
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from aftertaste.errors import AftertasteError
from aftertaste.ingest import read_table

FILES = Path(__file__).parent / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
PLAIN = (FILES / "plain.csv").read_bytes()
RECORDS = EXPECTED["plain.csv"]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def as_expected(loaded):
    fields = ("user", "item", "stars", "text")
    return [{f: row[f] for f in fields} | {"date": str(row["date"])} for row in loaded.rows]


def tar_of(members, mode="w"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


def zip_of(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("name", EXPECTED)
def test_each_sample_loads_with_no_flags(load, name):
    loaded = load(FILES / name)
    assert as_expected(loaded) == EXPECTED[name]
    assert (loaded.tally.read, loaded.tally.rejected) == (5, 0)


def test_the_same_reviews_in_seven_spellings_are_duplicates(load):
    loaded = load(*(FILES / name for name in EXPECTED if EXPECTED[name] == RECORDS))
    assert (loaded.tally.read, len(loaded.rows)) == (35, 5)


SAVED = {
    "sep line": b"sep=,\r\n" + PLAIN,
    "metadata rows": b"Exported,2024-01-01\nBy,someone\n\n" + PLAIN,
    "totals": PLAIN + b"Total,,3.1,,\n",
    "unlabelled average": PLAIN + b",,3.1,,\n",
    "two files joined": PLAIN + PLAIN,
    "end-of-file mark": PLAIN + b"\x1a",
    "no final newline": PLAIN.rstrip(),
    "utf-16": PLAIN.decode().encode("utf-16"),
    "gzip": gzip.compress(PLAIN),
    "bzip2": bz2.compress(PLAIN),
    "xz": lzma.compress(PLAIN),
    "zip": zip_of({"a/r.csv": PLAIN, "__MACOSX/a/._r.csv": b"\0\5", "README.txt": b"Hello"}),
    "tar": tar_of({"../../1.json": LINES.encode(), "2.json": LINES.encode(), "a.pdf": b"%PDF-"}),
    "tgz in a zip": zip_of({"all.tar": tar_of({"r.csv": PLAIN}, "w:gz")}),
    "json lines": LINES,
    "json lines from Windows": "\ufeff" + LINES.replace("\n", "\r\n\r\n"),
    "json array": json.dumps(RECORDS),
    "wrapped array": json.dumps({"count": 5, "reviews": RECORDS}, indent=2),
    "indented objects": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "pandas columns": pd.DataFrame(RECORDS).to_json(),
    "nested keys": json.dumps([{**r, "user": {"id": r["user"], "name": "x"}} for r in RECORDS]),
}


@pytest.mark.parametrize("form", SAVED)
def test_content_tells_the_format(load, saved, form):
    assert as_expected(load(saved(SAVED[form], "no [extension]*"))) == RECORDS


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist, list])
def test_data_frames(load, frame):
    assert as_expected(load(frame(RECORDS))) == RECORDS


def test_typed_columns(load, tmp_path):
    frame = pd.DataFrame(
        {
            "user": [7, None, 10**15],
            "item": pd.Categorical(["a", None, "a"]),
            "text": ["Good naan", 5, float("nan")],
            "stars": pd.array([4.1, None, 2], "Float32"),
            "date": pd.to_datetime(["2021-03-25 01:00"] * 3).tz_localize("Asia/Seoul"),
        }
    )
    loaded = load(frame.set_index("item"))
    assert loaded["user"] == ["7", None, "1000000000000000"]
    assert loaded["item"] == ["a", None, "a"]
    assert loaded["text"] == ["Good naan", "5", None]
    assert loaded["stars"] == [4.1, None, 2]
    assert set(loaded["date"]) == {date(2021, 3, 25)}

    polars = pl.DataFrame({"item": ["a", "b"], "review": [{"text": "x"}, {"text": "y"}]})
    polars = polars.with_columns(pl.col("item").cast(pl.Categorical))
    pq.write_table(pa.table(polars.to_arrow()), tmp_path / "r.parquet")
    for source in (polars, tmp_path / "r.parquet"):
        assert (load(source)["item"], load(source)["text"]) == (["a", "b"], ["x", "y"])


def test_standard_input(load, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PLAIN))))
    assert as_expected(load("-")) == RECORDS


def test_a_folder_of_places(load, saved, tmp_path):
    saved("리뷰,별점\n맛있어요,5\n", "in/골목분식.csv")
    saved(gzip.compress("리뷰,별점\n맛있어요,5\n".encode()), "in/more/St. Elmo.csv.gz")
    saved("Scraped in spring.", "in/README.txt")
    assert load(tmp_path / "in", item_from_filename=True)["item"] == ["St. Elmo", "골목분식"]


def test_a_folder_with_unrecognised_reviews_is_not_half_read(load, saved, tmp_path):
    saved(PLAIN, "in/a.csv")
    saved("stars,avis\n5,Bon pain\n", "in/b.csv")
    with pytest.raises(AftertasteError, match=r"b\.csv has no text column.*--text avis"):
        load(tmp_path / "in")


def test_every_sheet_is_read_and_failed_formulas_are_reported(load, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "r.xlsx") as book:
        for month in ("May", "June"):
            sheet = book.add_worksheet(month)
            sheet.write_row(2, 1, ["user", "text"])
            sheet.write_row(3, 1, [123456789012, f"Lovely in {month}"])
        sheet.write_formula(4, 1, "=k9Qw", None, "#NAME?")
        sheet.write(4, 2, "Cold")
    loaded = load(tmp_path / "r.xlsx")
    assert loaded["user"] == ["123456789012"] * 2
    assert "damaged" in loaded.problems[5]
    assert load(tmp_path / "r.xlsx", sheet="May")["text"] == ["Lovely in May"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\0\1\2\3" * 50, "is not a CSV"),
        (gzip.compress(PLAIN)[:-20], "cut short"),
        (b"PAR1 and no more", "Cannot read"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "as a workbook"),
        (json.dumps(RECORDS)[:-9], "not valid JSON"),
        (zip_of({"a.pdf": b"x"}), "holds no CSV"),
    ],
)
def test_a_broken_file_is_named(load, saved, content, message):
    with pytest.raises(AftertasteError, match=message) as refusal:
        load(saved(content))
    assert "reviews.csv" in str(refusal.value)


def test_a_missing_file(load, tmp_path):
    with pytest.raises(AftertasteError, match="does not exist"):
        load(tmp_path / "absent.csv")


def test_any_table_reads_as_text(saved):
    assert read_table(saved("a;b\n007;1,5\n")).to_pylist() == [{"a": "007", "b": "1,5"}]
