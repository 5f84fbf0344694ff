"""The `recommend` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from aftertaste.cli.options import AsJson, Ray, Workers, WorkspacePath, flag_group
from aftertaste.cli.printing import print_answer
from aftertaste.errors import AftertasteError
from aftertaste.recommend import METHODS
from aftertaste.workspace import Workspace

if TYPE_CHECKING:
    from aftertaste.recommend.records import Recommendations


def _filter(flag: str, metavar: str | None, says: str, kind: Any = list[str] | None) -> Any:
    return Annotated[kind, Option(flag, metavar=metavar, help=says, rich_help_panel="Filters")]


FILTER_FLAGS = {
    "category": _filter("--category", "NAME", "Only this category. Repeat it for any of several."),
    "city": _filter("--city", "NAME", "Only this city. Repeat it for any of several."),
    "near": _filter("--near", "LAT,LON|ITEM", "Only places near this point or place.", str | None),
    "within": _filter("--within", "KM", "How near; 5 km unless given.", float | None),
    "exclude": _filter("--exclude", "ITEM", "Leave this place out. May be repeated."),
    "include_visited": _filter("--include-visited", None, "Keep reviewed places.", bool | None),
    "include_closed": _filter("--include-closed", None, "Keep closed places.", bool | None),
}
_HEADINGS = {
    "history": "From the reviews of {user}",
    "wish": "Matches for the wish",
    "similar": "Similar places",
    "popular": "Popular places",
}


@flag_group("filters", FILTER_FLAGS)
def recommend(
    *,
    workspace: WorkspacePath,
    user: Annotated[str | None, Option(metavar="ID", help="Whose history to go by.")] = None,
    users: Annotated[Path | None, Option(metavar="FILE", help="Many users, one id a line.")] = None,
    want: Annotated[
        str | None, Option(metavar="TEXT", help="A wish, in English or Korean.")
    ] = None,
    like: Annotated[str | None, Option(metavar="ITEM", help="A place's id or name.")] = None,
    k: Annotated[int, Option("-k", metavar="N", help="How many places.")] = 10,
    method: Annotated[str, Option(metavar="M", help=f"One of: {', '.join(METHODS)}.")] = "hybrid",
    workers: Workers = None,
    ray: Ray = None,
    as_json: AsJson = False,
    filters: Any,
) -> None:
    """Recommend places, with reasons quoted from their reviews.

    Example: aftertaste recommend -w town --user u17 --want "quiet, spicy noodles, no long wait"
    """
    if user is not None and users is not None:
        raise AftertasteError("Give --user or --users, not both.")
    answers = Workspace(workspace).recommend_many(
        _read_users(users) if users else [user],
        want=want,
        like=like,
        k=k,
        method=method,
        workers=workers,
        ray=ray,
        **filters,
    )
    for answer in answers:
        print_answer(answer, lines, as_json)


def _read_users(path: Path) -> list[str]:
    from aftertaste.ingest.plain_text import read_text

    if not (names := [line.strip() for line in read_text(path).splitlines() if line.strip()]):
        raise AftertasteError(f"{path} names no users. Write one id a line.")
    return names


def lines(answer: "Recommendations") -> Iterator[str]:
    """An answer as a person reads it."""
    heading = _HEADINGS[answer.basis].format(user=answer.user)
    yield (
        heading
        if answer.user is None or answer.basis == "history"
        else f"{heading}, for {answer.user}"
    )
    if wish := answer.wish:
        parts = {
            "Wanted": wish.wanted,
            "Avoided": wish.avoided,
            "Not found in any review": wish.unknown,
        }
        yield from (f"{label}: {', '.join(words)}" for label, words in parts.items() if words)
    for place, entry in enumerate(answer.items, 1):
        yield (
            f"{place:>2}. {entry.name}  ({entry.item})"
            if entry.name
            else f"{place:>2}. {entry.item}"
        )
        for reason in entry.reasons:
            yield f"    - {reason.text}"
            if reason.quote:
                yield f"      “{' '.join(reason.quote.split())}”"
