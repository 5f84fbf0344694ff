"""Cut English text into Penn-style tokens, sentences and clauses."""

import re
from collections.abc import Sequence
from enum import IntFlag, auto
from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.english.spelling import missing_space
from aftertaste.lang.tokens import Flags, Ints, Spans, Tokens, after, before, changes

_BLANK = r"[\s\x00-\x1f\u200b-\u200f\u2060\ufeff]"
_GAP = rf"(?:{_BLANK}|<br ?/?>)*+"
_LETTER = r"(?:[^\W\d_]|[\u0300-\u036f\u00ad])"
_APOSTROPHE = "['’‘`´]"
_EMOJI = r"\u2600-\u27bf\u2b50\U0001f000-\U0001faff"
_FACES = rf"[{_EMOJI}][{_EMOJI}\ufe0f\u200d]*+|[:;=]-?(?:[)(]++|[DPdp]\b)|<3\b"
_FACE = re.compile(_FACES)
# A piece is a token with the gap before it, so the pieces' lengths add up to offsets.
_PIECE = re.compile(
    rf"""
      [ ][a-zA-Z]++(?=[ ,!]) | ,  # most tokens; the rest is slower
    | {_GAP}(?i:
        https?://\S+
      | (?:mrs?|ms|dr|st|vs|ave|blvd|approx|[ap]\.m|e\.g|i\.e)\.
      | n{_APOSTROPHE}t\b
      | {_APOSTROPHE}(?:s|m|d|ll|re|ve)\b
      | {_LETTER}++(?!(?<=n){_APOSTROPHE}t\b)
      | {_LETTER}+(?=n{_APOSTROPHE}t\b)
      | \d++(?:[.,:/]\d++)*+
      | {_FACES}
      | [.!?…]++
      | -++
      | .
      | \Z
    )""",
    re.VERBOSE,
)
_LEADING_GAP = re.compile(_GAP)


class Role(IntFlag):
    """What a piece can tell about the boundaries around it."""

    NEW_LINE = auto()
    STOP = auto()
    TRAILER = auto()  # stays with the sentence before it: closing marks and emoji
    COMMA = auto()
    PAUSE = auto()
    LOWER_CASE = auto()
    CONTRAST = auto()
    CONCESSION = auto()
    CONJUNCTION = auto()
    VERB = auto()


def is_face(token: str) -> bool:
    """Whether a token is a run of emoji or an emoticon."""
    return _FACE.fullmatch(token) is not None


@lru_cache(maxsize=1 << 17)
def _describe(piece: str) -> tuple[tuple[str, int, int], ...]:
    """The piece's tokens, nearly always one, each with its width (gap included) and its roles."""
    gap = _LEADING_GAP.match(piece).group()  # type: ignore[union-attr]
    token = piece[len(gap) :]
    cut = missing_space(token)
    parts = [(gap, token[:cut]), ("", token[cut:])] if cut else [(gap, token)]
    return tuple((part, len(gap + part), _roles(gap, part)) for gap, part in parts if part)


def _roles(gap: str, token: str) -> int:
    word = token.lower()
    classes = word_classes("en", "clauses")
    holds = {
        Role.NEW_LINE: "<" in gap or len(f"a{gap}a".splitlines()) > 1,
        Role.STOP: not token.strip(".!?…"),
        Role.TRAILER: (token in ")]\"”’'" and not gap) or is_face(token),
        Role.COMMA: token == ",",
        Role.PAUSE: token in (";", "--", "—"),
        Role.LOWER_CASE: token[:1].islower(),
        Role.CONTRAST: word in classes["contrast"],
        Role.CONCESSION: word in classes["concession"],
        Role.CONJUNCTION: word in classes["conjunction"],
        Role.VERB: word in classes["verb"],
    }
    return sum(role.value for role, held in holds.items() if held)


def tokenize(texts: Sequence[str]) -> Tokens:
    """Tokenise a batch. Python runs once for each distinct piece, not for each token."""
    pieces = [_PIECE.findall(text) for text in texts]
    counts = np.array([len(row) for row in pieces], np.int64)
    encoded = pa.array(list(chain.from_iterable(pieces)), pa.string()).dictionary_encode()
    described = [_describe(piece) for piece in encoded.dictionary.to_pylist()]
    stops = np.cumsum([0, *map(len, described)])
    form, piece = Spans(stops[:-1], stops[1:])[encoded.indices.to_numpy()].members()
    text = np.repeat(np.arange(len(texts)), counts)[piece]

    rows = list(chain.from_iterable(described))
    forms = [row[0] for row in rows]
    width = np.array([row[1] for row in rows], np.int64)[form]
    roles = np.array([row[2] for row in rows], np.int16)[form]
    end = np.cumsum(width)
    new_text = changes(text)
    end -= np.maximum.accumulate(np.where(new_text, end - width, 0))
    new_sentence = _sentence_starts(roles) | new_text
    return Tokens(
        forms=forms,
        form=form,
        start=end - np.array([len(token) for token in forms], np.int64)[form],
        end=end,
        text=text,
        sentence=np.cumsum(new_sentence) - 1,
        clause=np.cumsum(_clause_starts(roles, new_sentence)) - 1,
    )


def _has(roles: Ints, role: Role) -> Flags:
    found: Flags = (roles & role.value) != 0
    return found


def _sentence_starts(roles: Ints) -> Flags:
    stop = _has(roles, Role.STOP)
    trailing = _has(roles, Role.STOP | Role.TRAILER)
    run = np.cumsum(~trailing)
    run_has_stop = np.bincount(run, stop)[run] > 0
    # A line that goes on in lower case was only wrapped.
    new_line = _has(roles, Role.NEW_LINE) & ~_has(roles, Role.LOWER_CASE)
    return (before(run_has_stop) & ~trailing) | new_line


def _clause_starts(roles: Ints, new_sentence: Flags) -> Flags:
    """Cut at every contrast; cut at a comma or an "and" only between two finite clauses."""
    ends_sentence = after(new_sentence) | ~after(np.ones(len(roles), bool))
    link = _has(roles, Role.CONTRAST | Role.CONCESSION | Role.CONJUNCTION)
    dangling = ends_sentence | (after(_has(roles, Role.STOP)) & ~ends_sentence)  # "good though."
    firm = _has(roles, Role.CONTRAST | Role.CONCESSION) & ~dangling & ~before(link)
    firm |= before(_has(roles, Role.PAUSE)) | new_sentence
    possible = firm | before(_has(roles, Role.COMMA)) | (link & ~dangling & ~before(link))

    pieces = Spans.of_groups(np.cumsum(possible))
    verb = _has(roles, Role.VERB)
    has_verb = pieces.sum(verb) > 0
    has_subject = ~verb[np.minimum(pieces.first + link[pieces.first], pieces.last)]
    concedes = _has(roles, Role.CONCESSION)[pieces.first]
    starts = firm.copy()
    starts[pieces.first[(before(has_verb) | before(concedes)) & has_verb & has_subject]] = True
    return starts
