"""Write training segments from a grammar of our own sentences.

A rule is `name conditions = one; another`, and may go on over indented lines. A condition is a
form, a topic or a grade, or several with commas. `{name}` takes an alternative from any rule of
that name whose conditions hold; `{2:name}` does so for the second keyword, and `{&:name}` for
what holds of both. `(a|b)` is a choice, and `K` is the keyword.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from aftertaste.corpus.keywords import JUDGED, PLAIN, TOPICS, Keyword
from aftertaste.corpus.segments import ROLES
from aftertaste.generate.prompts import Prompt
from aftertaste.lang.datafiles import settings_of

_CHOICE = re.compile(r"\(([^()]*)\)")
_PART = re.compile(r"\{(?:([12&]):)?([\w-]+)\}|\bK(?![a-z])")
_TOPICS = [*TOPICS, *["dish"] * 9, "drink", "service", "people", "delivery", "other", "other"]
Facts = frozenset[str]


class Grammar:
    def __init__(self, code: str) -> None:
        self.code, self.rng = code, random.Random(0)
        text = Path(__file__).with_name(f"{code}.txt").read_text(encoding="utf-8")
        self._rules = defaultdict(list)
        for line in re.sub(r"\n +", " ", text).splitlines():
            if line and not line.startswith("#"):
                head, body = line.split(" = ")
                name, *conditions = head.split()
                groups = [set(condition.split(",")) for condition in conditions]
                self._rules[name].append((groups, [part.strip() for part in body.split(";")]))
        self._alternatives = cache(self._alternatives)
        rules = settings_of(code, "drafting")
        self._plurals = bool(re.search(rules["plural"], "chips"))
        self._others = sorted({form for form, _ in rules["forms"]} - {*PLAIN, *JUDGED})

    def examples(self, count: int) -> Iterator[tuple[Prompt, str]]:
        for _ in range(count):
            prompt = self._prompt()
            facts = [frozenset({k.form, k.topic, str(k.grade)}) for k in prompt.keywords]
            grades = {keyword.grade for keyword in prompt.keywords}
            start = (prompt.role, "one", "same" if len(grades) == 1 else "mixed")[len(facts)]
            text = self._expand(f"{{{start}}}", facts or [frozenset({str(prompt.intensity)})], 0)
            text = re.sub(r"(<slot\d)>(?=\S)", r"\1+>", " ".join(text.split()).replace(" ,", ","))
            text = re.sub(r"\ba (?=[aeio]|un)", "an ", text)
            yield prompt, text[0].upper() + text[1:]

    def _prompt(self) -> Prompt:
        rng = self.rng
        kind, grade = (
            rng.choices(["none", "other", "one", "same", "mixed"], [20, 8, 24, 30, 18])[0],
            rng.randint(1, 5),
        )
        if kind == "none":
            return Prompt(self.code, grade, rng.choice([*ROLES[1:], "open", "close", "close"]))
        if kind == "other":
            form = rng.choice(self._others)
            topic = (
                rng.choice(["dish", "people", "place", "other"]) if form == "quality" else "other"
            )
            return Prompt(self.code, grade, keywords=(Keyword("", form, topic, grade),))
        keywords = [self._thing(grade, judged=rng.random() < 0.25)]
        if kind == "same":
            keywords.append(self._thing(grade, judged=rng.random() < 0.25))
        elif kind == "mixed":  # only an opinion of its own sets a keyword apart
            other = rng.choice([n for n in (2, 4) if (n - 3) * (grade - 3) <= 0])
            keywords = [
                self._thing(grade, judged=rng.random() < 0.5),
                self._thing(other, judged=True),
            ]
        mean = round(sum(keyword.grade for keyword in keywords) / len(keywords))
        return Prompt(self.code, mean, keywords=tuple(keywords))

    def _thing(self, grade: int, judged: bool) -> Keyword:
        plural = self._plurals and self.rng.random() < 0.35
        if judged and grade != 3:
            return Keyword("", JUDGED[plural], "other", grade)
        return Keyword("", PLAIN[plural], self.rng.choice(_TOPICS), grade)

    def _alternatives(self, name: str, facts: Facts) -> list[str]:
        rules = self._rules[name]
        return [text for groups, texts in rules if all(g & facts for g in groups) for text in texts]

    def _expand(self, text: str, keywords: list[Facts], current: int) -> str:
        """`current` is the keyword spoken of; -1 is both."""
        while _CHOICE.search(text):
            text = _CHOICE.sub(lambda choice: self.rng.choice(choice[1].split("|")), text)

        def part(match: re.Match[str]) -> str:
            if not match[2]:
                return f"<slot{current}>"
            which = {None: current, "1": 0, "2": 1, "&": -1}[match[1]]
            facts = keywords[which] if which >= 0 else self._shared(*keywords)
            return self._expand(
                self.rng.choice(self._alternatives(match[2], facts)), keywords, which
            )

        return _PART.sub(part, text)

    @staticmethod
    def _shared(first: Facts, second: Facts) -> Facts:
        """Two plain things are `plain` together, and two judged ones `judged`."""
        kinds = {"plain" if facts & {*PLAIN} else "judged" for facts in (first, second)}
        return first & second | (kinds if len(kinds) == 1 else set())
