"""The `draft` command."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from aftertaste.cli.options import AsJson, Workers
from aftertaste.cli.printing import print_answer
from aftertaste.errors import AftertasteError
from aftertaste.settings import LENGTHS

if TYPE_CHECKING:
    from aftertaste.records import Drafts


def draft(
    *,
    keywords: Annotated[
        str | None, Option(metavar="TEXT", help="What to mention, with commas between.")
    ] = None,
    intensity: Annotated[int | None, Option(metavar="N", help="From 1 to 5.")] = None,
    source: Annotated[
        Path | None,
        Option("--input", "-i", metavar="FILE", help="JSON Lines, each with both of those."),
    ] = None,
    n: Annotated[int, Option("-n", metavar="N", help="How many drafts.")] = 3,
    length: Annotated[
        str, Option(metavar="|".join(LENGTHS), help="Long is three sentences or more.")
    ] = "short",
    seed: Annotated[int | None, Option(metavar="N", help="Repeat the same drafts.")] = None,
    model: Annotated[Path | None, Option(metavar="DIR", help="A generator made by train.")] = None,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Draft your own review from keywords and an intensity, to edit and sign.

    Example: aftertaste draft --keywords "soggy fries, kind driver" --intensity 3
    """
    from aftertaste.generate.drafter import Drafter

    if source and keywords is None and intensity is None:
        requests = _read_requests(source)
    elif not source and keywords is not None and intensity is not None:
        requests = [(keywords, intensity)]
    else:
        raise AftertasteError("Give --keywords and --intensity, or else --input.")
    for answer in Drafter(model).draft_many(requests, n, length=length, seed=seed, workers=workers):
        print_answer(answer, draft_lines, as_json)


def draft_lines(answer: "Drafts") -> Iterator[str]:
    yield f"Generated drafts for {', '.join(answer.keywords)} at {answer.intensity} of 5"
    yield from (f"{place:>2}. {entry.text}" for place, entry in enumerate(answer.drafts, 1))


def _read_requests(path: Path) -> list[tuple[Any, Any]]:
    """Check every line before the first is answered."""
    from aftertaste.generate.planning import checked_keywords
    from aftertaste.ingest.plain_text import read_text

    requests = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                fields = json.loads(line)
                requests.append((fields["keywords"], fields["intensity"]))
                checked_keywords(*requests[-1])
        except (ValueError, LookupError, TypeError, RecursionError, AftertasteError) as error:
            form = 'Write it as {"keywords": ["ramen"], "intensity": 5}.'
            why = error if isinstance(error, AftertasteError) else form
            raise AftertasteError(f"{path.name}, line {number}: {why}") from error
    if not requests:
        raise AftertasteError(f"{path.name} holds no requests.")
    return requests
