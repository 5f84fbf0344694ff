"""The vocabulary of `topics.toml`, which the rule labeller and the sentence generator share."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

GRADES = {
    "superb": 4.9, "good": 4.55, "fair": 3.8, "middling": 3, "excess": 3,
    "poor": 2, "awful": 1.15,
}  # fmt: skip


@dataclass(frozen=True)
class Word:
    stem: str  # without 다; it may hold spaces
    kind: str  # VA, VV or NNG
    grade: str
    category: str
    bound: bool  # an opinion only when said of its topic's things


@dataclass(frozen=True)
class Topic:
    name: str
    category: str
    parent: str | None
    things: tuple[str, ...]
    words: tuple[Word, ...]

    @property
    def lineage(self) -> list["Topic"]:
        """This topic, then its ancestors."""
        return [self, *(topics()[self.parent].lineage if self.parent else [])]

    def is_a(self, name: str) -> bool:
        return any(topic.name == name for topic in self.lineage)


def _table(name: str) -> dict:
    return tomllib.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))


def _entries(words: str) -> list[str]:
    return [word.replace("_", " ") for word in words.split()]


def _word(entry: str, grade: str, category: str) -> Word:
    kind = "VV" if entry.endswith("다*") else "VA" if entry.endswith("다") else "NNG"
    stem = entry.strip("~*")
    return Word(stem if kind == "NNG" else stem[:-1], kind, grade, category, entry[0] == "~")


@cache
def topics() -> dict[str, Topic]:
    return {
        name: Topic(
            name,
            table["category"],
            table.get("parent"),
            tuple(_entries(table["things"])),
            tuple(
                _word(entry, grade, table["category"])
                for grade in GRADES
                for entry in _entries(table.get(grade, ""))
            ),
        )
        for name, table in _table("topics.toml").items()
    }


@cache
def grammar() -> dict[str, list[str]]:
    return {name: _entries(words) for name, words in _table("grammar.toml").items()}


@cache
def things() -> dict[str, Topic]:
    """By name, without spaces."""
    return {name.replace(" ", ""): topic for topic in topics().values() for name in topic.things}


@cache
def topic_of(name: str) -> Topic | None:
    """A compound belongs where its end does: 마늘족발 is a 족발."""
    name = name.replace(" ", "").removesuffix("들")
    names = [name, name.removesuffix("님").removesuffix("분")]
    endings = [whole[at:] for whole in names for at in range(max(len(whole) - 1, 1))]
    return next((things()[ending] for ending in endings if ending in things()), None)


def adverb_score(score: float, adverb: str) -> float:
    """Move a score away from the middle of the scale, or towards it."""
    if 2.5 < score < 4:
        return score
    step = 0.4 * (adverb in grammar()["strong"]) - 0.35 * (adverb in grammar()["slight"])
    return min(max(score + (step if score > 3 else -step), 1), 5)
