"""Make reviews from our own sentences and patterns, typed as carelessly as real ones."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from pathlib import Path
from statistics import fmean

from aftertaste.analysis.lexicon import parse_entries
from aftertaste.lang.datafiles import data_folder
from training.examples import Example, Span
from training.korean.inflection import finish
from training.korean.notation import choose, fill, parse
from training.korean.topics import topic_of

_FOLDER = Path(__file__).with_name("sentences")
_PLAIN_PATTERNS = 16  # the first patterns are the commonest shapes, and are drawn more often
_FEATURE = re.compile(r"<([^<>:]+)")
_STOPS = ("", "", "", ".", ".", ".", "!", "!!", "~", "..", "...")
_FACES = {
    1: ("ㅎㅎ", "ㅋㅋㅋ", "^^", "~~", "👍", "😍", "❤️", "😋", ":)", "ㅠㅠ", "♡", "🥰"),
    -1: ("ㅠㅠ", "ㅜㅜ", "ㅡㅡ", ";;", "😡", "👎", "🤢", "😭", "ㅋㅋ", "^^", "🤬", "😞"),
}
_OPENINGS = ("", "", "여기 ", "진짜 ", "오늘 ", "너무 ")
_LEXICON_SCORES = {-2: (1, 1.5), -1: (1.5, 2.4), 1: (3.8, 4.8), 2: (4.6, 5)}
_TYPOS = dict(zip("요요요게네데에했좋많괜맛었", "여용욤개내대애햇조만갠맜엇", strict=True))


@cache
def _lines(name: str) -> list[str]:
    lines = (_FOLDER / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def sentences() -> list[str]:
    names = sorted(path.stem for path in _FOLDER.glob("*.txt") if path.stem != "patterns")
    return [line for name in names for line in _lines(name)]


@dataclass(frozen=True)
class _Part:
    example: Example
    score: float
    linked: bool = False  # it ends in a connective, and the sentence goes on

    @property
    def side(self) -> int:
        return (self.score >= 3.5) - (self.score < 2.5)


def _sentence(line: str, rng: random.Random) -> _Part:
    """One of our sentences, with some things swapped for others of their topic."""

    def swapped(feature: re.Match[str]) -> str:
        topic = topic_of(feature[1])
        return f"<{rng.choice(topic.things)}" if topic and rng.random() < 0.4 else feature[0]

    stars, marked = line.split(" | ", 1)
    return _Part(
        parse(_FEATURE.sub(swapped, choose(marked, rng))), 3 if stars == "-" else int(stars)
    )


def _pattern(rng: random.Random, following: _Part | None) -> _Part:
    patterns = _lines("patterns")
    pattern = rng.choice(patterns[:_PLAIN_PATTERNS] if rng.random() < 0.3 else patterns)
    seed = rng.random()

    def filled(link: str | None) -> _Part:
        example = parse(fill(pattern, link, random.Random(seed)))
        return _Part(
            example, fmean([low + 0.15 for _, low, _ in example.scores] or [3]), bool(link)
        )

    alone = filled(None)
    if (
        following is None
        or not re.search(r"\{end(ed)?\}[^{}가-힣]*$", pattern)
        or rng.random() < 0.3
    ):
        return alone
    return filled(rng.choice(("지만", "는데", "는데") if alone.side != following.side else ("고",)))


def _moved(example: Example, text: str, move: Callable[[Span], Span]) -> Example:
    def maybe(span: Span | None) -> Span | None:
        return span and move(span)

    return replace(
        example,
        text=text,
        features=[move(span) for span in example.features or []],
        opinions=[move(span) for span in example.opinions or []],
        triplets=[(maybe(feature), maybe(said), side) for feature, said, side in example.triplets],
        categories=[(move(span), name) for span, name in example.categories],
        scores=[(move(span), low, high) for span, low, high in example.scores],
    )


def _append(review: Example, part: _Part, gap: str) -> None:
    start = len(review.text)
    moved = _moved(part.example, "", lambda span: (span[0] + start, span[1] + start))
    review.text += part.example.text + gap
    for name in ("features", "opinions", "triplets", "categories", "scores"):
        getattr(review, name).extend(getattr(moved, name))
    review.scores.append(((start, len(review.text.rstrip())), part.score - 0.25, part.score + 0.25))


def _roughened(example: Example, rng: random.Random) -> Example:
    """Drop some or all of the spaces, and mistype a few syllables."""
    dropped = rng.choice((0, 0, 0, 0.15, 0.4, 1))
    mistyped = rng.choice((0, 0, 0, 0.15))
    kept = [character != " " or rng.random() >= dropped for character in example.text]
    text = "".join(
        _TYPOS.get(character, character) if rng.random() < mistyped else character
        for character, keep in zip(example.text, kept, strict=True)
        if keep
    )
    place = [0, *accumulate(kept)]
    return _moved(example, text, lambda span: (place[span[0]], place[span[1]]))


def _review(rng: random.Random) -> Example:
    parts: list[_Part] = []
    for _ in range(rng.choice((1, 1, 2, 2, 3))):  # from the last to the first
        following = parts[0] if parts else None
        written = rng.random() < 0.45
        parts.insert(
            0, _sentence(rng.choice(sentences()), rng) if written else _pattern(rng, following)
        )
    review = Example("", "written", features=[], opinions=[])
    for part in parts:
        face = part.side and rng.random() < 0.12
        stop = rng.choice(_FACES[part.side] if face else _STOPS) + rng.choice("   \n")
        _append(review, part, rng.choice((" ", " ", " ", ", ")) if part.linked else stop)
    if len(parts) > 1:
        # A reader weighs strong words most.
        weights = [0.05 + abs(part.score - 3) for part in parts]
        score = fmean([part.score for part in parts], weights)
        slack = 0.2 + 0.1 * (max(p.score for p in parts) - min(p.score for p in parts))
        review.scores.append(((0, len(review.text)), score - slack, score + slack))
    return _roughened(review, rng)


def _lexicon_words(rng: random.Random) -> list[Example]:
    """Each word of the lexicon alone, so that the rare ones are met at least with their sign."""
    text = (data_folder("ko") / "lexicon.tsv").read_text(encoding="utf-8")
    examples = []
    for word, grade in parse_entries(text, "lexicon.tsv") * 3:
        said = finish(word[:-1], "VA", None, True, rng) if word.endswith("다") else word
        example = Example(rng.choice(_OPENINGS) + said + rng.choice(_STOPS), "lexicon")
        example.scores.append(((0, len(example.text)), *_LEXICON_SCORES[grade]))
        examples.append(example)
    return examples


def written_examples(count: int, seed: int) -> list[Example]:
    rng = random.Random(seed)
    return [_review(rng) for _ in range(count)] + _lexicon_words(rng)
