import json
import re

import fastexcel
import pytest

from aftertaste import AftertasteError, Workspace
from aftertaste.ingest import read_table
from aftertaste.plumbing.formulas import unguard

ODD = ["-rf", "a/b c", "..", "분식/집", "<b>x</b>", "Same", "same"]
MARKUP = "=1+1 <script>alert(1)</script> The soup was superb."


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    texts = [
        (5, "The broth was superb. The broth was so rich."),
        (5, "Lovely broth, but the fries were cold."),
        (4, "The broth was good. The fries were soggy, sadly."),
        (1, "The broth was awful and the waiter was rude."),
    ]
    rows = [
        {
            "user": f"secret{year}{n}",
            "item": "steam",
            "stars": stars,
            "text": text,
            "date": f"{year}-0{n + 1}-02",
        }
        for year in (2019, 2024)
        for n, (stars, text) in enumerate(texts)
    ]
    rows += [
        {"user": "secret", "item": item, "stars": 5, "text": MARKUP, "date": None} for item in ODD
    ]
    workspace = Workspace(tmp_path_factory.mktemp("street"))
    workspace.build(rows)
    return workspace


def by_key(aspects):
    return {aspect.key: aspect for aspect in aspects}


def test_counts_are_of_reviews(street):
    report = street.report("steam")
    broth = by_key(report.praised)["broth"]
    assert (report.reviews, report.stars) == (8, 3.75)
    assert (broth.mentions, broth.positive, broth.negative) == (8, 6, 2)
    assert 3 < broth.intensity < 4.5 and "awful" in broth.criticism[0].text
    assert next(iter(by_key(report.criticised))) == "fries"


def test_too_few_mentions_have_no_score(street):
    service = by_key(street.report("steam").categories)["category:service"]
    assert (service.mentions, service.intensity) == (2, None)
    assert street.report("-rf").score is None


def test_complaints_hidden_in_good_reviews(street):
    report = street.report("steam")
    assert (report.liked, report.liked_with_complaints) == (6, 4)
    assert list(by_key(report.hidden)) == ["fries"]


def test_the_trend_keeps_its_gaps(street):
    trend = {period.name: period.reviews for period in street.report("steam").trend}
    assert trend == {"2019": 4, "2020": 0, "2021": 0, "2022": 0, "2023": 0, "2024": 4}


def test_every_count_opens_as_many_true_sentences(sample):
    reporter = sample.reporter()
    texts = [reporter.archive.review(n)[1] for n in range(len(reporter.stars))]
    for report in sample.reports():
        item = reporter.number(report.item)
        shown = [(a, False) for a in (*report.categories, *report.praised, *report.criticised)]
        for aspect, hidden in shown + [(aspect, True) for aspect in report.hidden]:
            for side, count in (
                (1, aspect.positive),
                (-1, aspect.negative),
                (None, aspect.mentions),
            ):
                _, found, quotes = reporter.sentences(
                    item, aspect.key, side, hidden, slice(None), "en"
                )
                assert found == count == len(quotes)
                assert all(any(q.before + q.text + q.after in t for t in texts) for q in quotes)


def test_a_place_is_set_beside_its_like_in_its_own_language(sample):
    report = sample.report("Steam & Ladle")
    assert report.lang == "en" and "kiln" in [peer.item for peer in report.similar]
    assert by_key(report.categories)["category:food"].elsewhere
    assert by_key(sample.report("달빛통닭").categories)["category:delivery"].label == "배달"


def test_reviews_without_items_give_one_report(tmp_path):
    workspace = Workspace(tmp_path / "w")
    workspace.build([{"text": "Great soup."}, {"text": "Great soup!"}, {"text": "Lovely soup."}])
    (report,) = workspace.reports()
    assert (report.item, report.stars, report.praised[0].positive) == (None, None, 3)
    assert workspace.write_reports(tmp_path / "out") == 1


def test_a_page_stands_alone_and_text_stays_text(street, tmp_path):
    street.report("<b>x</b>", tmp_path / "r.html", lang="ko")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;x&lt;/b&gt;" in page and "표본 부족" in page
    assert not re.search(r"<script|<b>|href=|src=|url\(", page)


@pytest.mark.parametrize("kind", ["html", "xlsx", "json"])
def test_every_place_gets_a_file_that_names_no_reviewer(street, tmp_path, kind):
    assert street.write_reports(tmp_path, format=kind) == len(ODD) + 1
    index = read_table(tmp_path / "index.csv")
    assert set(unguard(index["item"]).to_pylist()) == {"steam", *ODD}
    files = index["file"].to_pylist()
    assert len(set(map(str.lower, files))) == len(files)
    for name in files:
        assert re.fullmatch(r"\w[\w-]*\.\w+", name)
        if kind == "xlsx":
            book = fastexcel.read_excel(tmp_path / name)
            content = str(
                [book.load_sheet(sheet).to_arrow().to_pylist() for sheet in book.sheet_names]
            )
        else:
            content = (tmp_path / name).read_text(encoding="utf-8")
        assert "superb" in content and "secret" not in content


def test_the_command(street, run, tmp_path):
    assert "too few" in run("report", "-w", street.path, "--item", "steam")
    assert len(run("report", "-w", street.path, "--all", "--json").splitlines()) == len(ODD) + 1
    assert json.loads(run("report", "-w", street.path, "--item=-rf", "--json"))["item"] == "-rf"
    for arguments, message in (
        (["--item", "stem"], "steam"),
        (["--item", "steam", "-o", tmp_path / "r.pdf"], "with its format"),
        (["--all", "-o", tmp_path / "r.html"], "is a folder"),
        (["--all", "-o", street.path / "reports"], "Will not write inside"),
    ):
        with pytest.raises(AftertasteError, match=message):
            run("report", "-w", street.path, *arguments)
    assert not list(tmp_path.iterdir())
