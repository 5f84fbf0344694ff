"""Read the notation of the files in `sentences/`.

    <국물>이 [짜요:2]           a feature, and an opinion of it with its score
    [바삭한:4.5>] <치킨>        an opinion of the feature that follows
    [늦었어요:2 delivery]       an opinion with an implied feature, and its category
    [안 왔어요:2 of delivery]   an opinion that gives its feature a category
    <치킨:4.7>  <치킨:->        a feature judged without words; a mere mention
    (a|b)                       a choice

Patterns also have slots, filled from `topics.toml`:

    <@>  <@food>                a thing of any topic, or of that one
    @  @good  @bad  @poor       a word that fits it; a bracket without a score takes the word's
    @alone  @bare               a word that needs no feature; a word without an ending
    {고}  {end}  {ended}        an ending; the clause's last one; that in the past tense
    {is}  ~                     a subject particle; perhaps an adverb
"""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TypeVar

from training.examples import Example, Span, polarity_of
from training.korean.inflection import conjugate, finish, fit_particles
from training.korean.topics import GRADES, Topic, Word, adverb_score, grammar, topic_of, topics

Entry = TypeVar("Entry")

_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_THING = re.compile(r"<@(\w*)(:-)?>")
_SLOT = r"@(alone|good|bad|poor|bare|)(?:\{(\w+)\})?"
_WORD = re.compile(rf"(~?)\[([^\[\]@]*){_SLOT}([^\[\]>]*)(>?)\]|{_SLOT}")
_ENDING = re.compile(r"([가-힣]+)\{(\w+)\}")
_MARK = re.compile(r"<([^<>:]+)(?::([^<>]+))?>|\[([^\[\]]+):([\d.]+)(>)?( of)?(?: (\w+))?\]")
_GRADE_ODDS = {"superb": 2, "good": 4, "fair": 0.5, "middling": 1, "poor": 5, "awful": 1.7}
_SIDES = {"good": ("good",), "poor": ("poor",), "bad": ("poor", "poor", "awful")}  # fmt: skip


def choose(marked: str, rng: random.Random) -> str:
    """Settle every (a|b)."""
    marked = marked.replace("{is}", "(이|이|이|은|은|도|도|)")
    while _CHOICE.search(marked):
        marked = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), marked)
    return " ".join(marked.split())


def _common_first(entries: Sequence[Entry], rng: random.Random) -> Entry:
    """The lists in `topics.toml` start with their commonest entries."""
    return entries[int(len(entries) * rng.random() ** 1.6)]


@cache
def _topics_under(name: str) -> tuple[list[Topic], list[float]]:
    under = [topic for topic in topics().values() if not name or topic.is_a(name)]
    return under, [len(topic.things) ** 0.4 for topic in under]


@cache
def _word_lists(name: str, slot: str, grade: str) -> list[list[Word]]:
    """The words that fit a slot: a list for the topic and one for each ancestor."""
    lineage = topics()[name].lineage
    seen: set[str] = set()
    lists = []
    for topic in lineage:
        fitting = [
            word
            for word in topic.words
            if word.grade == grade
            and word.stem not in seen
            and not (slot == "alone" and word.bound)
            # Only plain adjectives can be negated or wished for.
            and (
                slot not in ("good", "poor", "bad")
                or (word.kind == "VA" and " " not in word.stem and word.stem not in ("있", "없"))
            )
        ]
        seen.update(word.stem for word in topic.words)
        lists += [fitting] if fitting else []
    return lists


@dataclass
class _Filler:
    """Fills one pattern, keeping to one topic and one grade."""

    rng: random.Random
    link: str | None
    topic: Topic
    grade: str

    def thing(self, slot: re.Match[str]) -> str:
        own = self.topic.is_a(slot[1]) or not slot[1]
        topic = self.topic if own else self.rng.choices(*_topics_under(slot[1]))[0]
        return f"<{_common_first(topic.things, self.rng)}{slot[2] or ''}>"

    def inflected(self, stem: str, kind: str, ending: str) -> str:
        if ending in ("end", "ended"):
            return finish(stem, kind, self.link, ending == "ended", self.rng)
        return conjugate(stem, "었" if ending == "past" else ending, kind)

    def word(self, slot: re.Match[str]) -> str:
        adverbial, before, name, ending, after, ahead, *unmarked = slot.groups()
        if name is None:
            name, ending = unmarked
        grade = self.rng.choice(_SIDES.get(name, (self.grade,)))
        lists = _word_lists(self.topic.name, name, grade)
        if not lists:
            raise LookupError(self.topic.name)
        word = _common_first(self.rng.choices(lists, [3, 2, 1.5][: len(lists)])[0], self.rng)
        if name != "bare":
            text = self.inflected(word.stem, word.kind, ending)
        elif word.kind == "NNG" or (word.stem.endswith("하") and len(word.stem) > 2):
            text = word.stem.removesuffix("하") if word.kind != "NNG" else word.stem
        else:
            text = finish(word.stem, word.kind, "음", False, self.rng)
        if after is None:
            return text
        adverb = ""
        if adverbial and GRADES[grade] != 3 and self.rng.random() < 0.45:
            slight = grade == "poor" and self.rng.random() < 0.45
            adverb = _common_first(grammar()["slight" if slight else "strong"], self.rng)
        if ":" not in after:
            after += f":{adverb_score(GRADES[grade], adverb):.2f}"
            after += f" {word.category}" if name == "alone" else ""
        return f"{adverb and adverb + ' '}[{before}{text}{after}{ahead}]"


def fill(pattern: str, link: str | None, rng: random.Random) -> str:
    """Fill a pattern's slots. `link` is the ending that ties it to a following clause."""
    pattern = choose(pattern, rng)
    slots = sorted(_THING.findall(pattern), key=lambda slot: bool(slot[1]))
    for _ in range(100):
        topic = rng.choices(*_topics_under(slots[0][0] if slots else ""))[0]
        grade = rng.choices(list(_GRADE_ODDS), list(_GRADE_ODDS.values()))[0]
        filler = _Filler(rng, link, topic, grade)
        try:
            marked = _WORD.sub(filler.word, _THING.sub(filler.thing, pattern))
        except LookupError:
            continue  # that topic has no word of that grade
        return _ENDING.sub(lambda slot, f=filler: f.inflected(slot[1], "VA", slot[2]), marked)
    raise ValueError(f"No word in topics.toml fits {pattern!r}")


@dataclass
class _Parser:
    example: Example
    group: list[Span] = field(default_factory=list)  # the features that an opinion is said of
    judged: bool = False
    waiting: list[tuple[Span, float]] = field(default_factory=list)

    def write(self, text: str) -> Span:
        self.example.text += text
        return len(self.example.text) - len(text), len(self.example.text)

    def feature(self, name: str, note: str | None) -> None:
        span, topic = self.write(name), topic_of(name)
        self.example.features.append(span)
        if note and note.isalpha():
            self.example.categories.append((span, note))
        elif topic:
            self.example.categories.append((span, topic.category))
        if note and not note.isalpha():
            polarity = "neutral" if note == "-" else polarity_of(float(note))
            self.example.triplets.append((span, None, polarity))
            return
        self.group = [*([] if self.judged else self.group), span]
        self.judged = bool(self.waiting)
        self.example.triplets += [(span, said, polarity_of(score)) for said, score in self.waiting]
        self.waiting = []

    def opinion(
        self, words: str, score: float, ahead: bool, of: bool, category: str | None
    ) -> None:
        span = self.write(words)
        self.example.opinions.append(span)
        self.example.scores.append((span, score - 0.15, score + 0.15))
        if ahead:
            self.waiting.append((span, score))
            return
        features = self.group if of or not category else []
        self.example.triplets += [
            (feature, span, polarity_of(score)) for feature in features or [None]
        ]
        if category:
            self.example.categories += [(part, category) for part in [*features, span]]
        self.judged = self.judged or bool(features)


def parse(marked: str) -> Example:
    """Turn marked-up text without slots into an example."""
    marked = fit_particles(marked)
    parser = _Parser(Example("", "written", features=[], opinions=[]))
    done = 0
    for mark in _MARK.finditer(marked):
        parser.write(marked[done : mark.start()])
        done = mark.end()
        if mark[1]:
            parser.feature(mark[1], mark[2])
        else:
            parser.opinion(mark[3], float(mark[4]), bool(mark[5]), bool(mark[6]), mark[7])
    parser.write(marked[done:])
    return parser.example
