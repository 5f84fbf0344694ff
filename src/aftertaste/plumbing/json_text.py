"""Records as JSON, the same in a terminal, a pipe and a file."""

import json
import re
from dataclasses import fields, is_dataclass
from typing import Any

# These can steer a terminal, and many readers would end a line at some of them.
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def json_text(record: Any) -> str:
    """One line. Dataclasses become objects, and dates and paths become text."""
    return CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(record))


def json_line(record: Any) -> bytes:
    return json_text(record).encode(errors="backslashreplace") + b"\n"


def _plain(value: Any) -> Any:
    """`asdict` would copy a record deeply, which costs as much as a fifth of a recommendation."""
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return str(value)


_encode = json.JSONEncoder(ensure_ascii=False, default=_plain).encode
