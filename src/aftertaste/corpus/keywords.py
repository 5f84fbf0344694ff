"""Describe a keyword to the generator: its grammar, its topic and how it is judged."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from aftertaste.analysis.lexicon import full_lexicon
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.lang.datafiles import settings_of
from aftertaste.lang.tokens import Spans
from aftertaste.schema import CATEGORIES

PLAIN = ("thing", "things")  # "ramen", "fries"
JUDGED = ("judged-thing", "judged-things")  # "rich broth", "soggy fries"
# Then "crispy", 친절한, 강추 and "will be back". Each language's `drafting.toml` tells them apart.
FORMS = (*PLAIN, *JUDGED, "quality", "modifier", "verdict", "clause")
TOPICS = (
    "dish", "drink", "taste", "menu", "portion", "price", "people", "service", "wait", "delivery",
    "packaging", "place", "atmosphere", "facility", "location", "parking", "other",
)  # fmt: skip
_TOPIC_OF_THING = {"food": "dish", "drinks": "drink"}
_TOPIC_OF_QUALITY = {"food": "dish", "service": "people", "ambience": "place"}


@dataclass(frozen=True)
class Keyword:
    text: str
    form: str
    topic: str
    grade: int


def tagged_words(reading: Reading, found: Findings) -> list[str]:
    """Each token as the data files' patterns see it: `lemma/TAG`, then `!` inside an opinion."""
    (names, tags), tokens, code = reading.tags, reading.tokens, reading.language.code
    rules = settings_of(code, "drafting")
    columns = tokens.form.tolist(), tags.tolist()
    words = [
        f"{reading.lemmas[form].replace(' ', '')}/{names[tag]}"
        for form, tag in zip(*columns, strict=True)
    ]

    # Without context the network takes "clam" in "clam chowder" for an opinion, so an opinion needs
    # a word that is known to judge. The faintest praise only describes: "vegan options".
    listed, _ = full_lexicon(code, ()).find(tokens, reading.lemmas)
    judges = re.compile(rules["opinion-word"], re.VERBOSE).search
    known = np.array([bool(judges(word)) for word in words])
    known[listed.first] = True
    clear = (found.opinion.sum(known) > 0) & ((found.score < 2.5) | (found.score > 3.6))
    judging = np.zeros(len(tokens), bool)
    judging[found.opinion[clear].members()[0]] = True
    judging[found.feature.members()[0]] = False
    alone = (reading.reviews.stop - reading.reviews.first == 1)[tokens.text[listed.first]]
    judging[listed.first[alone]] = True
    judging &= ~reading.matching(re.compile(rules["no-opinion"], re.IGNORECASE | re.VERBOSE))
    return [word + "!" * mark for word, mark in zip(words, judging.tolist(), strict=True)]


def describe(reading: Reading, words: list[str], spans: Spans, grades: list[int]) -> list[Keyword]:
    """`words` are the reading's `tagged_words`."""
    code = reading.language.code
    rows = zip(reading.strings(spans), spans.first, spans.stop, grades, strict=True)
    keywords = []
    for text, first, stop, grade in rows:
        form = _form(code, text, " ".join(words[first:stop]))
        category = CATEGORIES[reading.tagged.category[stop - 1]]
        topic = "other"
        if form in PLAIN:
            head = _topic_words(code).search(reading.language.feature_key(text) or text.lower())
            topic = (head and head.lastgroup) or _TOPIC_OF_THING.get(category, topic)
        elif form == "quality":
            topic = _TOPIC_OF_QUALITY.get(category, topic)
        keywords.append(Keyword(text, form, topic, grade))
    return keywords


def _form(code: str, text: str, tagged: str) -> str:
    rules = settings_of(code, "drafting")
    form = next(form for form, pattern in rules["forms"] if re.search(pattern, tagged, re.VERBOSE))
    *before, last = text.lower().split() or [""]
    if _topic_words(code).fullmatch(last) and (not before or form == "quality"):
        form = JUDGED[0] if before and "!" in tagged else PLAIN[0]  # whatever its tag says
    return form + "s" * bool(form.endswith("thing") and re.search(rules["plural"], text.lower()))


@cache
def _topic_words(code: str) -> re.Pattern[str]:
    """Finds the listed word that a key ends in, in a group named for its topic."""
    rules = settings_of(code, "drafting")
    groups = (f"(?P<{topic}>{'|'.join(words.split())})" for topic, words in rules["topics"].items())
    return re.compile(f"{rules['head-starts']}(?:{'|'.join(groups).replace('_', ' ')})$")
