"""Results go to standard output, and notes to standard error."""

import json
import logging
import re
import sys
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from typing import Any

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def printable(text: str) -> str:
    """One line in which a review's own control characters cannot steer the terminal."""
    return _CONTROL.sub(" ", text)


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_json(record: Any) -> None:
    """One line of JSON, in UTF-8 whatever the locale."""
    line = json.dumps(record, ensure_ascii=False, default=_plain)
    line = _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", line)
    sys.stdout.buffer.write(line.encode(errors="backslashreplace") + b"\n")


def print_answer(answer: Any, lines: Callable[[Any], Iterable[str]], as_json: bool) -> None:
    """A record as JSON or as its `lines`, then its notes."""
    if as_json:
        print_json(answer)
    else:
        print(*map(printable, lines(answer)), "", sep="\n", flush=True)
    for message in answer.notes:
        note(message)


def _plain(value: Any) -> Any:
    """`asdict` would copy a record deeply, which costs as much as a fifth of a recommendation."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return str(value)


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
