"""The flags that several commands share."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from aftertaste.read_options import DATE_ORDERS

Command = Callable[..., None]

WorkspacePath = Annotated[
    Path, Option("--workspace", "-w", metavar="DIR", help="The workspace's folder.")
]
Workers = Annotated[
    int | None, Option(metavar="N", help="How many processes.", show_default="all cores")
]
Ray = Annotated[
    str | None, Option(metavar="ADDRESS", help="Use a Ray cluster: HOST:PORT, auto or local.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON Lines on standard output.")]


def _reading(flag: str, metavar: str | None, says: str, kind: Any = str | None) -> Any:
    panel = "Reading files (a COLUMN is a header, a number from 1, or none)"
    return Annotated[kind, Option(flag, metavar=metavar, help=says, rich_help_panel=panel)]


READING_FLAGS = {
    "text": _reading("--text", "COLUMN", "The review's text."),
    "user": _reading("--user", "COLUMN", "Who wrote it."),
    "item": _reading("--item", "COLUMN", "The place that it is about."),
    "stars": _reading("--stars", "COLUMN", "Its rating."),
    "date": _reading("--date", "COLUMN", "Its date."),
    "review_id": _reading("--review-id", "COLUMN", "Its id."),
    "scale": _reading("--scale", "N", "The highest rating, if that is not 5.", float | None),
    "date_order": _reading("--date-order", "|".join(DATE_ORDERS), "How to read 01/02/03."),
    "as_of": _reading("--as-of", "DATE", 'The day from which "3 days ago" counts.'),
    "item_from_filename": _reading(
        "--item-from-filename", None, "Each file is named after its place.", bool | None
    ),
    "category": _reading("--category", "NAME", "Keep only the places in this category."),
    "encoding": _reading("--encoding", "NAME", "Such as cp949, if the one found is wrong."),
    "sheet": _reading("--sheet", "NAME", "Read only this sheet of a workbook."),
}


def flag_group(parameter: str, flags: Mapping[str, Any]) -> Callable[[Command], Command]:
    """Show a command's `parameter` as `flags`, and pass it a dict of those that were given.

    `flags` maps each key of that dict to an Annotated type that names its flag.
    """

    def decorate(command: Command) -> Command:
        @wraps(command)
        def grouped(**arguments: Any) -> None:
            given = {key: arguments.pop(f"{parameter}_{key}") for key in flags}
            arguments[parameter] = {key: value for key, value in given.items() if value is not None}
            command(**arguments)

        own = [p for p in inspect.signature(command).parameters.values() if p.name != parameter]
        added = [
            inspect.Parameter(
                f"{parameter}_{key}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=flag
            )
            for key, flag in flags.items()
        ]
        grouped.__signature__ = inspect.Signature(own + added)  # type: ignore[attr-defined]
        grouped.__annotations__ = {p.name: p.annotation for p in own + added}
        return grouped

    return decorate


reading_flags = flag_group("reading", READING_FLAGS)
