"""A report as titled tables, for the terminal and for a workbook."""

from collections.abc import Iterator
from typing import Any

from aftertaste.lang.datafiles import settings_of
from aftertaste.output.workbook import Sheet
from aftertaste.report.records import Aspect, Quote, Report, Summary


def sections(report: Report) -> Iterator[Sheet]:
    """Those that have rows. The first is the summary."""
    words = settings_of(report.lang, "pages")

    def mean(value: float | None) -> float | str:
        return words["too_few"] if value is None else value

    def summaries(title: str, first: str, entries: list[Summary]) -> Sheet:
        rows = [
            [s.name or words["all_reviews"], s.reviews, mean(s.stars), mean(s.score)]
            for s in entries
        ]
        header = [words[name] for name in (first, "reviews", "stars", "text_intensity")]
        return Sheet(words[title], header, [32, 10, 16, 16], rows)

    def aspects(title: str, entries: list[Aspect], *columns: str) -> Sheet:
        def cell(aspect: Aspect, column: str) -> Any:
            value = getattr(aspect, column)
            return _sentence(value) if isinstance(value, list) else mean(value)

        rows = [[aspect.label, *(cell(aspect, column) for column in columns)] for aspect in entries]
        widths = [70 if column in ("praise", "criticism") else 16 for column in columns]
        return Sheet(words[title], [words[n] for n in ("about", *columns)], [24, *widths], rows)

    counts = "mentions", "positive", "negative", "intensity"
    beside = ["elsewhere"] if report.similar else []
    sheets = (
        summaries(
            "summary", "place", [Summary(report.name, report.reviews, report.stars, report.score)]
        ),
        aspects("by_category", report.categories, *counts, *beside),
        aspects("praised", report.praised, *counts, "praise"),
        aspects("criticised", report.criticised, *counts, "criticism"),
        aspects("hidden", report.hidden, "negative", "criticism"),
        summaries("trend", "period", report.trend),
        summaries("similar", "place", report.similar),
    )
    return (sheet for sheet in sheets if sheet.rows)


def _sentence(quotes: list[Quote]) -> str:
    return " ".join(quotes[0].text.split()) if quotes else ""
