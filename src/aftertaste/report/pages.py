"""Render HTML in one language. Everything that goes into a template is escaped."""

from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from aftertaste.lang.datafiles import settings_of
from aftertaste.report.records import FEWEST, Report

TEMPLATES = Path(__file__).with_name("templates")
STYLE = (TEMPLATES / "style.css").read_text(encoding="utf-8")


@cache
def templates(lang: str, *more: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([TEMPLATES, *more]),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"lang": lang, "t": settings_of(lang, "pages"), "fewest": FEWEST}
    environment.globals["categories"] = settings_of(lang, "reasons")["categories"]
    environment.filters["count"] = "{:,}".format
    return environment


def report_page(report: Report) -> str:
    """One file that needs no other."""
    page = templates(report.lang).get_template("standalone.html")
    return page.render(report=report, style=Markup(STYLE), link=None)
