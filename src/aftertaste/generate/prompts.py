"""What a generator reads and writes. Its text holds a slot in place of each keyword."""

import re
from dataclasses import dataclass
from typing import Any, Self

from aftertaste.corpus.keywords import FORMS, TOPICS, Keyword
from aftertaste.corpus.segments import MOST_KEYWORDS, ROLES
from aftertaste.lang import LANGUAGES
from aftertaste.records import Span

START, END = "<go>", "<end>"
# A slot with "+" has no space after it. Tokenizers differ in what they do with such a space.
SLOT = re.compile(r"\s*<slot(\d)(\+)?>\s*")
SLOTS = [f"<slot{n}{glue}>" for n in range(MOST_KEYWORDS) for glue in ("", "+")]
_GRADES = [f"{kind}{n}" for kind in ("stars", "is") for n in range(1, 6)]
CONTROLS = [END, START, *(f"<{name}>" for name in (*LANGUAGES, *ROLES, *FORMS, *TOPICS, *_GRADES))]


@dataclass(frozen=True)
class Prompt:
    """Asks for one segment."""

    lang: str
    intensity: int
    role: str = "about"
    keywords: tuple[Keyword, ...] = ()

    @classmethod
    def of_row(cls, row: dict[str, Any]) -> Self:
        """From a row of a corpus."""
        keywords = (Keyword(k["text"], k["form"], k["topic"], k["grade"]) for k in row["keywords"])
        return cls(row["lang"], row["intensity"], row["role"], tuple(keywords))

    def text(self, with_words: bool) -> str:
        """A generator that never sees the keywords' words treats an unknown dish like any other."""
        about = [name for k in self.keywords for name in (k.form, k.topic, f"is{k.grade}")]
        names = [self.lang, f"stars{self.intensity}", *(about or [self.role])]
        words = ", ".join(keyword.text for keyword in self.keywords) if with_words else ""
        return "".join(f"<{name}>" for name in names) + words + START

    def fill(self, slotted: str) -> tuple[str, list[Span | None]]:
        """The text with its keywords, and the span of each that has exactly one slot."""
        first, *rest = SLOT.split(slotted)
        text, spans = first.strip(), [list[Span]() for _ in self.keywords]
        for number, glued, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if int(number) >= len(self.keywords):
                return slotted, [None]
            word = self.keywords[int(number)].text
            text += " " * (text[-1:] not in ' (“"')
            spans[int(number)].append((len(text), len(text) + len(word)))
            text += word + (LANGUAGES[self.lang].attach(word, after) if glued else f" {after}")
        return text.strip(), [found[0] if len(found) == 1 else None for found in spans]


def slotted_text(row: dict[str, Any]) -> str:
    """A corpus row's text with slots."""
    text = row["text"]
    for number, keyword in reversed(list(enumerate(row["keywords"]))):
        after = text[keyword["start"] + len(keyword["text"]) :]
        text = f"{text[: keyword['start']]}<slot{number}{'+' * bool(after[:1].strip())}>{after}"
    return text
