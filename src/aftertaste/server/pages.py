"""The pages. They are rendered here, run no script and fetch nothing from elsewhere."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Form, Query, Request, Response
from fastapi.responses import HTMLResponse
from pydantic import ValidationError

from aftertaste.analyzing import analyze
from aftertaste.errors import AftertasteError
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import settings_of
from aftertaste.report.pages import STYLE, templates
from aftertaste.server import api
from aftertaste.server.highlights import pieces

_TEMPLATES = Path(__file__).with_name("templates")
_PLACES, _SENTENCES = 20, 30  # on a page
_SIDES = {"positive": 1, "negative": -1, "mentions": None}

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Links:
    """Each keeps the page's language."""

    lang: str

    def to(self, path: str, **query: object) -> str:
        given = {name: value for name, value in query.items() if value not in (None, False)}
        return f"{path}?{urlencode(given | {'lang': self.lang})}"

    def place(self, item: str) -> str:
        # A browser would resolve "." and ".." as folders, however they are encoded.
        if item in (".", "..") or not item.isprintable():
            return self.to("/items/", id=item)
        return self.to(f"/items/{quote(item, safe='')}")

    def sentences(
        self, item: str | None, about: str, side: str, hidden: bool, page: int = 1
    ) -> str:
        return self.to("/sentences", item=item, about=about, side=side, hidden=hidden, page=page)


def language(request: Request) -> str:
    """The link's, or else the browser's."""
    preferred = [tag.strip()[:2] for tag in request.headers.get("accept-language", "").split(",")]
    choices = [request.query_params.get("lang"), *preferred, *LANGUAGES]
    return next(code for code in choices if code in LANGUAGES)


def page(request: Request, name: str, status: int = 200, **context: Any) -> HTMLResponse:
    lang = language(request)
    query = dict(request.query_params)
    others = {
        code: (settings_of(code, "pages")["language"], f"?{urlencode(query | {'lang': code})}")
        for code in LANGUAGES
        if code != lang
    }
    common = {"link": Links(lang), "here": name, "languages": others, "error": None, "query": query}
    html = templates(lang, _TEMPLATES).get_template(f"{name}.html").render(common | context)
    return HTMLResponse(html.encode(errors="replace"), status)


def complaint(error: Exception) -> str:
    """One line for a mistake of ours or of pydantic's finding."""
    found = error.errors()[:3] if hasattr(error, "errors") else []
    return "; ".join(f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in found) or str(error)


@router.get("/style.css")
async def style() -> Response:
    return Response(STYLE, media_type="text/css", headers={"Cache-Control": "max-age=600"})


@router.get("/")
def overview(
    request: Request, workspace: api.Served, q: Annotated[str, Query(max_length=200)] = ""
) -> Response:
    places = workspace.reporter().search(q, _PLACES)
    return page(request, "overview", overview=workspace.overview(), places=places)


@router.get("/items/{item:path}")
def place(request: Request, workspace: api.Served, item: str, id: str | None = None) -> Response:
    return page(request, "place", report=workspace.report(item or id, lang=language(request)))


@router.get("/sentences")
def sentences(
    request: Request,
    workspace: api.Served,
    about: str,
    item: str | None = None,
    side: Literal["positive", "negative", "mentions"] = "mentions",
    hidden: bool = False,
    number: Annotated[int, Query(alias="page", ge=1, le=10**6)] = 1,
) -> Response:
    reporter = workspace.reporter()
    node, rows = reporter.number(item), slice((number - 1) * _SENTENCES, number * _SENTENCES)
    label, count, quotes = reporter.sentences(
        node, about, _SIDES[side], hidden, rows, language(request)
    )
    shown: dict[str, Any] = {
        "place": reporter.summary(node),
        "about": about,
        "side": side,
        "hidden": hidden,
    }
    shown |= {"number": number, "more": rows.stop < count}
    return page(request, "sentences", label=label, count=count, quotes=quotes, **shown)


@router.get("/recommend")
def recommend(request: Request, workspace: api.Served) -> Response:
    given: Any = {
        name: value.strip() for name, value in request.query_params.items() if value.strip()
    }
    lists = {name: [given[name]] for name in ("category", "city", "exclude") if name in given}
    filtered = bool(given.keys() - {"want", "user", "like", "lang"})
    try:
        answer = api.Wanted(**given | lists).answer(workspace)
    except (AftertasteError, ValidationError) as error:
        return page(
            request, "recommend", 400, answer=None, filtered=filtered, error=complaint(error)
        )
    return page(request, "recommend", answer=answer, filtered=filtered)


@router.api_route("/analyze", methods=["GET", "POST"])
def read(request: Request, text: Annotated[str, Form()] = "") -> Response:
    analysis = analyze(text) if text.strip() else None
    marked = pieces(text, analysis) if analysis else []
    return page(request, "analyze", text=text, analysis=analysis, pieces=marked)


@router.get("/draft")
def draft(
    request: Request,
    drafter: api.Writer,
    keywords: str | None = None,
    intensity: int = 4,
    length: str = "short",
) -> Response:
    chosen: dict[str, Any] = {"intensity": intensity, "length": length}
    try:
        answer = None if keywords is None else drafter.draft(keywords, **chosen)
    except AftertasteError as error:
        return page(request, "draft", 400, answer=None, error=str(error), **chosen)
    return page(request, "draft", answer=answer, **chosen)


@router.get("/docs")
def docs(request: Request) -> Response:
    return page(request, "docs", spec=request.app.openapi())
