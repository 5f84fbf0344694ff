"""Headers are recognised, decoys are not, and a tie stops the run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aftertaste.errors import AftertasteError
from aftertaste.ingest.columns import ROLES
from aftertaste.ingest.headers import rank

HEADERS = {
    "text": "리뷰|상세리뷰|리뷰 내용|후기|content|review_context|Review Text|COMMENTS|review.body",
    "stars": "별점|평점|전체 평점|score|Total Star|Rating (1-5)|star_rating|overall|Ｓｔａｒｓ",
    "date": "날짜|리뷰작성일|등록일시|Review Date|created_at|Timestamp|Posted on|publishedAtDate",
    "item": "업체명|사업장명|가게|식당id|상호명|Restaurant Name|place_id|Store|asin",
    "user": "작성자|닉네임|회원번호|Writer|Customer ID|author_name|username|reviewerID",
    "review_id": "ReviewID|review_id|리뷰번호|id",
    None: "리뷰이미지url|리뷰작성수|review_count|Review Title|사장님 답글|맛 평점|reply|Total",
}


@pytest.mark.parametrize(
    ("header", "role"), [(h, role) for role, headers in HEADERS.items() for h in headers.split("|")]
)
def test_a_header_names_one_role(header, role):
    assert [r for r in ROLES if rank("review", r, header) is not None] == [role] * bool(role)


@given(st.text(max_size=30), st.sampled_from(ROLES))
def test_spaces_around_a_header_change_nothing(header, role):
    assert rank("review", role, f"  {header} ") == rank("review", role, header)


def test_a_column_of_numbers_is_not_the_text(load, saved):
    assert load(saved("Review,Comment\n5,Good\n,Bad\n"))["text"] == ["Good", "Bad"]
    with pytest.raises(AftertasteError, match="no text column"):
        load(saved("가게,리뷰\n분식집,120\n"))


def test_an_id_is_preferred_and_the_name_beside_it_is_kept(load, saved):
    loaded = load(saved("Restaurant,restaurant_id,Author,user id,Review\nSol,r1,Ann,u1,Good\n"))
    assert (loaded["item"], loaded["user"]) == (["r1"], ["u1"])
    assert [(item["item"], item["name"]) for item in loaded.items] == [("r1", "Sol")]


@pytest.mark.parametrize(("other", "role"), [("Writer", "item"), ("업체명", "user")])
def test_name_takes_the_role_that_is_left(load, saved, other, role):
    assert load(saved(f"name,{other},text\nA,x,Good\nB,x,Bad\n"))[role] == ["A", "B"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,text\nSol,Good\n", "--item name or --user name"),
        ("name,business_id,text\nSol,b1,Good\nSol,b1,Bad\n", "--user none"),
        ("text,Text\nGood,Bad\n", r"could be the text \(text, Text\)"),
        ("id,body_html,stars\n1,So good,5\n", r"found: id, body_html, stars.*--text body_html"),
        ("u1,5,The soup was very good.\nu2,1,Far too salty.\n", "--text 3, its number"),
    ],
)
def test_what_is_unclear_names_its_flag(load, saved, content, message):
    with pytest.raises(AftertasteError, match=message):
        load(saved(content))


def test_flags_override_by_header_or_number(load, saved):
    path = saved("Export\nAvis Client,text,note,user\nBon,x,5,u1\n")
    loaded = load(path, text="avis client", stars=3, user="none")
    assert (loaded["text"], loaded["stars"], loaded["user"]) == (["Bon"], [5], [None])
    with pytest.raises(AftertasteError, match="no column 'when' for --date"):
        load(path, date="when")


def test_a_file_with_no_header_keeps_its_first_row(load, saved):
    loaded = load(saved("u1\t5\tGood, hot\nu2\t1\treview\nu3\t2\tBad\n"), user=1, stars=2, text=3)
    assert loaded["text"] == ["Good, hot", "review", "Bad"]
    assert load(saved("Good, hot\nBad\n", "lines.txt"), text=1)["text"] == ["Good, hot", "Bad"]
