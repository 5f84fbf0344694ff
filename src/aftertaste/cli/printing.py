"""Results go to standard output, and notes to standard error."""

import logging
import sys
from collections.abc import Callable, Iterable
from typing import Any

from aftertaste.plumbing.json_text import CONTROL, json_line


def printable(text: str) -> str:
    """One line in which a review's own control characters cannot steer the terminal."""
    return CONTROL.sub(" ", text)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(record: Any) -> None:
    """One line of JSON, in UTF-8 whatever the locale."""
    sys.stdout.buffer.write(json_line(record))


def print_answer(answer: Any, lines: Callable[[Any], Iterable[str]], as_json: bool) -> None:
    """A record as JSON or as its `lines`, then its notes."""
    if as_json:
        print_json(answer)
    else:
        print(*map(printable, lines(answer)), "", sep="\n", flush=True)
    for message in answer.notes:
        note(message)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def show_notes() -> None:
    """Print what the library logs."""
    logger = logging.getLogger("aftertaste")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Notes()]
