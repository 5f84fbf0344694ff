"""The JSON routes. They give the records of the command line."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request
from pydantic import BaseModel, ConfigDict, Field, StrictInt

from aftertaste.analyzing import analyze as analyze_reviews
from aftertaste.errors import AftertasteError
from aftertaste.generate.drafter import Drafter
from aftertaste.recommend import METHODS
from aftertaste.recommend.records import Recommendations
from aftertaste.records import Analysis, Drafts
from aftertaste.report.records import Report
from aftertaste.settings import LENGTHS
from aftertaste.workspace import Workspace

MOST_TEXTS, MOST_ITEMS, MOST_DRAFTS = 100, 100, 10


class Problem(BaseModel):
    detail: str


class Texts(BaseModel):
    """One of the two."""

    model_config = ConfigDict(extra="forbid")
    text: str | None = Field(None, description="One review; the answer is one record.")
    texts: list[str] | None = Field(
        None, max_length=MOST_TEXTS, description="The answer is a list."
    )


class Wanted(BaseModel):
    user: str | None = Field(None, description="Whose history to go by.")
    want: str | None = Field(None, description="A wish, in English or Korean.")
    like: str | None = Field(None, description="A place's id or name.")
    k: int = Field(10, ge=1, le=MOST_ITEMS, description="How many places.")
    method: str = Field("hybrid", description=f"One of: {', '.join(METHODS)}.")
    category: list[str] = Field([], description="Only these categories.")
    city: list[str] = Field([], description="Only these cities.")
    near: str | None = Field(None, description="A place, or lat,lon.")
    within: float | None = Field(None, description="Kilometres from `near`.")
    exclude: list[str] = Field([], max_length=MOST_ITEMS, description="Places to leave out.")
    include_visited: bool = False
    include_closed: bool = False

    def answer(self, workspace: Workspace) -> Recommendations:
        return workspace.recommend(**{name: v for name, v in self if v not in ("", None)})


class DraftRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    keywords: list[str] | str = Field(description="A list, or one text with commas.")
    intensity: StrictInt = Field(ge=1, le=5)
    n: int = Field(3, ge=1, le=MOST_DRAFTS, description="How many drafts.")
    length: str = Field("short", description=f"One of: {', '.join(LENGTHS)}.")
    seed: int | None = Field(None, description="Repeats the same drafts.")


async def _workspace(request: Request) -> Workspace:
    return request.app.state.workspace


async def _drafter(request: Request) -> Drafter:
    return request.app.state.drafter


Served = Annotated[Workspace, Depends(_workspace)]
Writer = Annotated[Drafter, Depends(_drafter)]
router = APIRouter(responses={code: {"model": Problem} for code in (400, 401, 404, 413, 422, 503)})


@router.post("/v1/analyze")
def analyze(body: Texts) -> Analysis | list[Analysis]:
    """What each review praises and criticises, from 1 to 5. Offsets count code points."""
    if (body.text is None) == (body.texts is None):
        raise AftertasteError('Give either "text" or "texts".')
    return analyze_reviews(body.texts if body.text is None else body.text)


# On the event loop: it takes milliseconds, and threads would lose a quarter of them to the GIL.
@router.get("/v1/recommend")
async def recommend(workspace: Served, wanted: Annotated[Wanted, Query()]) -> Recommendations:
    """Places for a user, a wish or a likeness, with reasons quoted from their reviews."""
    return wanted.answer(workspace)


@router.get("/v1/items/{item:path}")
def item(workspace: Served, item: str, lang: Literal["en", "ko"] | None = None) -> Report:
    """The report on a place. Percent-encode its id."""
    return workspace.report(item, lang=lang)


@router.post("/v1/draft")
def draft(drafter: Writer, body: DraftRequest) -> Drafts:
    """Generated drafts of a review, for the customer who had the meal."""
    return drafter.draft(**dict(body))


@router.get("/healthz")
def healthz(workspace: Served) -> dict[str, str]:
    """Whether the workspace can be served."""
    workspace.reporter()
    return {"status": "ok"}
