"""A batch of texts as flat arrays with one entry a token, and runs of such tokens."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Spans:
    """Half-open runs of tokens, by position in the batch. An absent span is empty."""

    first: Ints
    stop: Ints

    @classmethod
    def of_groups(cls, group: Ints) -> "Spans":
        """The runs of equal neighbours in `group`."""
        first = np.flatnonzero(changes(group))
        return cls(first, np.append(first[1:], len(group))[: len(first)])

    @classmethod
    def joined(cls, *parts: "Spans") -> "Spans":
        return cls(
            np.concatenate([p.first for p in parts]), np.concatenate([p.stop for p in parts])
        )

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, rows: Ints | Flags | slice) -> "Spans":
        return Spans(self.first[rows], self.stop[rows])

    @property
    def last(self) -> Ints:
        return self.stop - 1

    @property
    def present(self) -> Flags:
        return self.stop > self.first

    def members(self) -> tuple[Ints, Ints]:
        """Each position inside the spans, and the span that it belongs to."""
        lengths = self.stop - self.first
        owner = np.repeat(np.arange(len(self)), lengths)
        return np.arange(len(owner)) + (self.stop - np.cumsum(lengths))[owner], owner

    def sum(self, values: Ints | Flags) -> Ints:
        """Totals of whole numbers, which are exact whatever else the batch holds."""
        running = np.zeros(len(values) + 1, np.int64)
        np.cumsum(values, out=running[1:])
        return running[self.stop] - running[self.first]


@dataclass(frozen=True)
class Tokens:
    """Whatever depends only on a token's spelling is worked out once for each of `forms`."""

    forms: list[str]  # the distinct tokens of the batch
    form: Ints  # index into `forms`
    start: Ints  # code-point offsets into the token's own text
    end: Ints
    text: Ints  # the row of that text
    sentence: Ints  # numbered through the whole batch; a new text starts a new sentence
    clause: Ints  # likewise; a new sentence starts a new clause
    tags: list[str] | None = None  # of each form, where the tokenizer knows parts of speech

    def __len__(self) -> int:
        return len(self.form)

    def of_texts(self, kept: Flags) -> "Tokens":
        """The tokens of some texts, numbered as if those were the whole batch."""
        if kept.all():
            return self
        rows = kept[self.text]
        groups = (
            np.cumsum(changes(group[rows])) - 1 for group in (self.text, self.sentence, self.clause)
        )
        text, sentence, clause = groups
        return Tokens(
            self.forms,
            self.form[rows],
            self.start[rows],
            self.end[rows],
            text,
            sentence,
            clause,
            self.tags,
        )


def changes(values: Ints) -> Flags:
    """True at the first entry and wherever an entry differs from the one before."""
    changed = np.ones(len(values), bool)
    changed[1:] = values[1:] != values[:-1]
    return changed


def before(flags: Flags) -> Flags:
    """Each token's left neighbour's flag."""
    return np.append(False, flags)[:-1]


def after(flags: Flags) -> Flags:
    """Each token's right neighbour's flag."""
    return np.append(flags, False)[1:]
