"""Stars and dates, as they are written."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aftertaste.errors import AftertasteError
from aftertaste.ingest import dates
from aftertaste.ingest.formats import text as text_files
from aftertaste.ingest.stars import parse_rating

STARS = {
    5: "5|5.0|5점|★★★★★|５|5 stars|Five stars|5.0 out of 5 stars|10/10|별점 5점|5E+00",
    4.5: "4.5|4,5|★★★★½|Rated 4.5 out of 5|9/10",
    4: "★★★★|⭐️⭐️⭐️⭐️|4/5|4 / 5|별 4개|5점 만점에 4점|****| 4 |4★",
    2: "★★☆☆☆",
    None: "0|0.0|☆☆☆☆☆||n/a|NaN|-",
}
MARCH_25 = (
    "2021-03-25|2021-03-25T23:30:00+09:00|2021-03-25 15:54:01.5|2021/3/25|2021.03.25.|20210325|"
    "2021. 3. 25. 오후 3:54|2021년 3월 25일|2021년 3월 25일 목요일|21년 3월 25일|2021.03.25(목)|"
    "25.03.2021|25/3/2021|3/25/2021 3:54 PM|3/25/21|March 25, 2021|25 Mar 2021|25-Mar-21|"
    "Thursday, March 25th, 2021|Thu, 25 Mar 2021 15:54:00 GMT|Thu Mar 25 15:54:00 +0000 2021|"
    "1616630400|1616630400000|1616630400.0|44280|03 25, 2021|２０２１－０３－２５"
)


def column(load, role, cells, **options):
    return load([{"text": "Good", role: cell} for cell in cells], **options)


@pytest.mark.parametrize(("cell", "stars"), [(c, s) for s in STARS for c in STARS[s].split("|")])
def test_stars(load, cell, stars):
    assert column(load, "stars", [cell])["stars"] == [stars]


def test_another_scale_needs_its_flag(load):
    with pytest.raises(AftertasteError, match="--scale"):
        column(load, "stars", ["10", "8", "4", "1"])
    assert column(load, "stars", ["10", "8", "4", "1"], scale=10)["stars"] == [5, 4, 2, 1]


@pytest.mark.parametrize("cells", [["good", "bad", "good"], ["0.9", "0.2", "1", "0.75"]])
def test_a_column_that_is_no_rating_stops_the_run(load, cells):
    with pytest.raises(AftertasteError, match="--stars none"):
        column(load, "stars", cells)


@pytest.mark.parametrize("cell", MARCH_25.split("|"))
def test_dates(load, cell):
    assert column(load, "date", [cell])["date"] == [date(2021, 3, 25)]


@pytest.mark.parametrize("cell", ["2021-03", "2021년 3월", "March 2021", "03/2021", "Mar-21"])
def test_a_month_is_its_first_day(load, cell):
    assert column(load, "date", [cell])["date"] == [date(2021, 3, 1)]


def test_one_late_date_settles_the_order_of_a_whole_file(load, saved, monkeypatch):
    monkeypatch.setattr(text_files, "BLOCK_BYTES", 100)
    loaded = load(saved("text,date\n" + "Good,01/02/2021\n" * 50 + "Bad,25/02/2021\n"))
    assert loaded["date"][0] == date(2021, 2, 1)


@pytest.mark.parametrize("cells", [["01/02/2021"], ["25/03/2021", "03/25/2021"], ["21.03.25"]])
def test_an_unclear_order_needs_its_flag(load, cells):
    with pytest.raises(AftertasteError, match="--date-order"):
        column(load, "date", cells)


def test_a_given_order(load):
    assert column(load, "date", ["21.03.25"], date_order="ymd")["date"] == [date(2021, 3, 25)]


def test_relative_dates_need_a_day_to_count_from(load):
    cells = ["3일 전", "어제", "2 weeks ago", "a month ago", "5시간 전", "1년 전", "지난주"]
    undated, dated = column(load, "date", cells), column(load, "date", cells, as_of="2024-03-31")
    assert undated["date"] == [None] * 7
    assert [n for remark, n in undated.tally.remarks.items() if "--as-of" in remark] == [7]
    assert [(date(2024, 3, 31) - day).days for day in dated["date"]] == [3, 1, 14, 31, 0, 366, 7]
    assert undated["review_id"] == dated["review_id"]


def test_a_review_outlives_its_unreadable_date(load):
    loaded = column(load, "date", ["2021-02-30", "soon", "9999-12-31", "3월 25일"])
    assert loaded["date"] == [None] * 4
    assert loaded.tally.remarks["with an unreadable date, left empty."] == 4


@given(
    day=st.dates(date(1990, 1, 1), date(2024, 12, 31)),
    spelling=st.sampled_from(["%d/%m/%Y", "%m-%d-%y", "%y.%m.%d", "%d %B %Y", "%b %d, %Y %H:%M"]),
)
def test_a_written_date_reads_back_in_its_order(day, spelling):
    order = {"%m": "mdy", "%y": "ymd"}.get(spelling[:2], "dmy")
    assert dates.readings(dates.tidy(day.strftime(spelling)))[order] == day


FRAGMENTS = [*"0159/.,-: ★☆½²٣점년월일전e", "2021", "9" * 12, "mar", "days", "ago", "out of"]


@settings(max_examples=600)
@given(st.text(max_size=12) | st.lists(st.sampled_from(FRAGMENTS), max_size=9).map("".join))
def test_no_cell_crashes_a_parser(cell):
    rating, as_of = parse_rating(cell), date(2024, 1, 1)
    assert rating is None or rating.exceeds(5) or 1 <= (rating.stars(5) or 1) <= 5
    assert all(day.year in dates.YEARS for day in dates.readings(dates.tidy(cell)).values())
    recent = dates.relative(dates.tidy(cell), as_of)
    assert recent is None or as_of - recent >= timedelta(0)
