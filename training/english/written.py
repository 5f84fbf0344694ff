"""Fill our own sentence patterns with topics, to teach grades, negation, wishes and contrast."""

import random
import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from training.examples import Example, Span, polarity_of

_DISHES = ("hot_food", "hot_food", "hot_food", "cold_food", "baked", "cold_drinks", "hot_drinks")
# How an adverb moves an adjective's distance from the middle of the scale.
ADVERBS = {
    **dict.fromkeys(
        ["very", "really", "so", "super", "sooo", "too damn", "truly", "seriously"], 0.55
    ),
    **dict.fromkeys(
        ["absolutely", "extremely", "incredibly", "insanely", "unbelievably", "utterly"], 0.9
    ),
    **dict.fromkeys(["totally", "completely", "ridiculously", "exceptionally", "amazingly"], 0.8),
    **dict.fromkeys(
        ["a bit", "a little", "slightly", "somewhat", "kind of", "kinda", "a tad", "a touch"], -0.35
    ),
    **dict.fromkeys(["fairly", "pretty", "rather", "reasonably", "sort of", "mostly"], -0.2),
    **dict.fromkeys(["quite", "always", "just"], 0.1),
}
_CONTRASTS = (
    " but ",
    ", but ",
    ", but ",
    ". But ",
    ", however ",
    ", though ",
    ", although ",
    "; ",
    ", yet ",
    ". ",
)
_ADDITIONS = (" and ", ", and ", ", ", ". ", ". ", "! ", "... ")
_ENDINGS = (".", ".", ".", ".", "", "", "!", "!", "!!!", "...")
_FACES = {
    "positive": (" 😍", " 😋", " 👍", " :)", "❤️", " 🔥", " 😊"),
    "negative": (" 😡", " 🤢", " 👎", " :(", " 😞", " 🙄"),
}
_SLOT_GRADES = {"good": (4, 4, 4, 5), "bad": (2, 2, 1), "mild": (4,), "poor": (2,)}
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_SLOT = re.compile(r"\{(\w+)(?::(\w+))?\}|<(?!3)|>|\[|\]")


@dataclass(frozen=True)
class Topic:
    category: str
    things: list[str]
    adjectives: dict[int, list[str]]  # by score


@cache
def topics() -> dict[str, Topic]:
    def entries(words: str) -> list[str]:
        return [word.replace("_", " ") for word in words.split()]

    tables = tomllib.loads(Path(__file__).with_name("topics.toml").read_text(encoding="utf-8"))
    return {
        name: Topic(
            table.get("category", "other"),
            entries(table.get("things", "")),
            {score: entries(table.get(str(score), "")) for score in range(1, 6)},
        )
        for name, table in tables.items()
    }


@cache
def _two_faced() -> list[tuple[Topic, int, str]]:
    """Each use of an adjective whose side depends on the feature: cold beer, cold fries."""
    uses = [
        (t, grade, word)
        for t in topics().values()
        for grade in (2, 4)
        for word in t.adjectives[grade]
    ]
    bad, good = ({word for _, grade, word in uses if grade == side} for side in (2, 4))
    return [use for use in uses if use[2] in bad & good]


@cache
def _patterns() -> list[list[str]]:
    lines = Path(__file__).with_name("patterns.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" | ", 1) for line in lines if not line.startswith("#")]


def adverb_score(score: float, adverb: str) -> float:
    """The score of an adjective after an adverb; only mild words can be toned down."""
    lean = score - 3
    if not lean:
        return score
    return 3 + min(abs(lean) + ADVERBS.get(adverb, 0), 2) * (1 if lean > 0 else -1)


@dataclass
class _Clause:
    """One pattern, written onto the end of an example."""

    example: Example
    rng: random.Random
    topic: Topic
    grade: int
    features: list[Span] = field(default_factory=list)
    opinions: list[Span] = field(default_factory=list)
    plural: bool = False
    score: float = 3
    two_faced: str = ""

    def write(self, text: str) -> Span:
        self.example.text += text
        return len(self.example.text) - len(text), len(self.example.text)

    def adjective(self, grade: int) -> str:
        own = self.topic.adjectives[grade]
        return self.rng.choice(
            own if own and self.rng.random() < 0.65 else topics()["any"].adjectives[grade]
        )

    def fill(self, slot: str, topic: Topic) -> None:
        if slot in ("f", "g", "m"):
            thing = topic.things[
                int(len(topic.things) * self.rng.random() ** 1.5)
            ]  # commonest first
            span = self.write(thing)
            self.example.categories.append((span, topic.category))
            if slot == "m":
                self.example.triplets.append((span, None, "neutral"))
            else:
                self.features.append(span)
                self.plural = thing.endswith("s")
        elif slot == "is":
            self.write(self.rng.choice(("were", "are") if self.plural else ("was", "was", "is")))
        elif slot == "a":
            adverb = (
                self.rng.choice(list(ADVERBS))
                if self.rng.random() < 0.45 and self.grade != 3
                else ""
            )
            if ADVERBS.get(adverb, 0) < -0.3 and self.grade != 2:
                adverb = ""
            self.write(adverb and f"{adverb} ")
            self.opinions.append(self.write(self.adjective(self.grade)))
            self.score = adverb_score(self.grade, adverb)
        elif slot == "two":
            self.opinions.append(self.write(self.two_faced))
            self.score = self.grade
        else:
            self.opinions.append(self.write(self.adjective(self.rng.choice(_SLOT_GRADES[slot]))))


def _topic(name: str | None, rng: random.Random) -> Topic:
    names = (
        _DISHES if name == "dish" else [name] if name else [*list(topics())[1:], *_DISHES, "people"]
    )
    return topics()[rng.choice(names)]


def _add_clause(example: Example, rng: random.Random, label: str, pattern: str) -> float:
    """Write one filled pattern and its labels; return its score."""
    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), pattern)
    pattern = pattern.strip().replace(" ,", ",")
    named = re.search(r"\{f:(\w+)", pattern)
    clause = _Clause(
        example, rng, _topic(named and named[1], rng), rng.choice((1, 2, 2, 2, 3, 4, 4, 4, 5))
    )
    if "{two}" in pattern:
        clause.topic, clause.grade, clause.two_faced = rng.choice(_two_faced())
    start, done, opened = len(example.text), 0, 0
    for slot in _SLOT.finditer(pattern):
        clause.write(pattern[done : slot.start()])
        done = slot.end()
        if slot[1]:
            clause.fill(slot[1], _topic(slot[2], rng) if slot[1] == "m" else clause.topic)
        elif slot[0] in "<[":
            opened = len(example.text)
        else:
            spans = clause.features if slot[0] == ">" else clause.opinions
            spans[:] = [*(span for span in spans if span[0] < opened), (opened, len(example.text))]
    clause.write(pattern[done:])

    score = 3 if label == "-" else clause.score if label == "=" else float(label)
    if clause.features or clause.opinions:
        example.triplets += [
            (feature, opinion, polarity_of(score))
            for feature in clause.features or [None]
            for opinion in clause.opinions or [None]
        ]
    for span in [(start, len(example.text)), *clause.opinions[-1:]]:
        example.scores.append((span, score - 0.12, score + 0.12))
    return score


def _example(rng: random.Random) -> Example:
    example = Example("", "written")
    plain = [row for row in _patterns() if row[0] == "="]
    rows = [
        rng.choice(plain if rng.random() < 0.35 else _patterns())
        for _ in range(rng.choice((1, 1, 2)))
    ]
    first = last = _add_clause(example, rng, *rows[0])
    if len(rows) == 2:
        # The link depends on the second clause's side, so that is written twice from one seed.
        seed = rng.random()
        last = _add_clause(Example("", ""), random.Random(seed), *rows[1])
        opposed = polarity_of(first) != polarity_of(last)
        example.text += rng.choice(_CONTRASTS if opposed else _ADDITIONS)
        _add_clause(example, random.Random(seed), *rows[1])
    weights = [abs(first - 3) + 0.3, 1.4 * abs(last - 3) + 0.3]
    score = (weights[0] * first + weights[1] * last) / sum(weights)
    faces = _FACES.get(polarity_of(last), _ENDINGS)
    example.text += rng.choice(faces if rng.random() < 0.08 else _ENDINGS)
    slack = 0.12 + 0.1 * abs(first - last)
    example.scores.append(((0, len(example.text)), score - slack, score + slack))
    if rng.random() < 0.85:
        example.text = re.sub(r"(^|[.!] )[a-z]", lambda start: start[0].upper(), example.text)
    example.features = [feature for feature, _, _ in example.triplets if feature]
    example.opinions = [opinion for _, opinion, _ in example.triplets if opinion]
    return example


def written_examples(count: int, seed: int) -> list[Example]:
    rng = random.Random(seed)
    return [_example(rng) for _ in range(count)]
