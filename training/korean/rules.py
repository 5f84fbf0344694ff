"""Label real reviews by rule, and say which clauses the rules cannot judge.

No Korean set marks opinion words, so these labels stand in. They aim at precision: the network
learns nothing from a doubtful clause, and reads such clauses by what it learned elsewhere.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from aftertaste.lang.tokens import Flags, Tokens
from training.examples import Example, Span, polarity_of
from training.korean.sayings import Saying, Token, sayings
from training.korean.topics import GRADES, Topic, adverb_score, grammar, things, topic_of

_NOUN_TAGS = ("NNG", "NNP", "SL")
_MEALS = ("food", "drinks")
_WISH, _OVERDONE = 2.35, 2.25
_FAINT_PRAISE = {"나쁘": 3.7, "맛없": 3.2}  # when negated
_NEGATED = {"superb": 2.6, "good": 2.1, "fair": 2.2, "excess": 3.1, "poor": 4.0, "awful": 3.1}


@dataclass
class _Noun:
    first: int
    stop: int
    name: str
    particle: str  # the tag of what follows, if that is a particle
    judged: bool = False

    @property
    def topic(self) -> Topic | None:
        return topic_of(self.name)

    @property
    def is_meal(self) -> bool:
        return self.topic is not None and self.topic.category in _MEALS


def _is_compound(name: str, last: Token, token: Token) -> bool:
    if token.tag == "XSN" or name + token.lemma in things():
        return True
    left, right = topic_of(name), topic_of(token.lemma)
    if token.lemma in grammar()["vague"] or name in grammar()["vague"] or name == "맛":
        return False
    if any(topic and not (topic.is_a("food") or topic.is_a("drink")) for topic in (left, right)):
        return False
    two_dishes = left is not None and left is right and left.name == "dish"
    return token.start <= last.end or (bool(left and right) and not two_dishes)


def _nouns(tokens: list[Token], said: list[Saying]) -> list[_Noun]:
    taken = {at for saying in said for at in range(saying.first, saying.stop)}
    nouns: list[_Noun] = []
    for at, token in enumerate(tokens):
        if at in taken or token.tag not in (*_NOUN_TAGS, "XSN"):
            continue
        following = tokens[at + 1].tag if at + 1 < len(tokens) else ""
        particle = following if following.startswith(("J", "VCP")) else ""
        if nouns and nouns[-1].stop == at and _is_compound(nouns[-1].name, tokens[at - 1], token):
            nouns[-1] = _Noun(nouns[-1].first, at + 1, nouns[-1].name + token.lemma, particle)
        elif token.tag != "XSN":
            nouns.append(_Noun(at, at + 1, token.lemma, particle))
    return nouns


def _fits(saying: Saying, noun: _Noun) -> bool:
    topic = noun.topic
    if saying.phrase and topic:
        category = saying.phrase[1]
        return topic.category == category or (noun.is_meal and category in ("portion", "delivery"))
    if topic:
        alone = saying.sense(None)
        of_a_dish = (
            noun.is_meal and alone is not None and alone.category in ("price", "portion", *_MEALS)
        )
        of_a_place = topic.name == "any" and alone is not None and alone.category != "food"
        return saying.sense(topic) is not None or (not noun.judged and (of_a_dish or of_a_place))
    return noun.particle in ("JKS", "JX") and saying.sense(None) is not None and not noun.judged


def _subjects(saying: Saying, nouns: list[_Noun], tokens: list[Token]) -> list[_Noun]:
    """What a saying is about: the noun that it modifies, or the nearest subjects."""
    nouns = [noun for noun in nouns if noun.name not in grammar()["vague"]]
    if tokens[saying.stop - 1].tag == "ETM":
        modified = [n for n in nouns if n.first == saying.stop and n.topic and _fits(saying, n)]
        if modified:
            return modified
    objects_too = tokens[saying.stop - 1].lemma == "게" or saying.phrase
    roles = ("", "JKS", "JX", "JKC", *(("JKO",) if objects_too else ()))
    earlier = [noun for noun in nouns if noun.stop <= saying.first]
    subjects = [noun for noun in earlier if noun.particle in roles]
    if not subjects or not _fits(saying, subjects[-1]):
        return []
    found = [subjects[-1]]
    # From an earlier clause only a dish carries over: 치킨 시켰는데 맛있어요.
    if tokens[found[0].first].clause != tokens[saying.first].clause:
        if saying.phrase:
            return found if found[0].topic.name == "delivery" else []
        word = saying.sense(found[0].topic) if found[0].topic else None
        of_the_meal = found[0].is_meal and word and word.category in _MEALS and not word.bound
        return found if of_the_meal and found[0].topic.name not in ("flavour", "flaw") else []
    for noun in reversed(earlier[: earlier.index(found[0])]):
        between = [token.lemma for token in tokens[noun.stop : found[-1].first]]
        listed = between in ([], [","], ["."], ["도"], ["도", ","]) or (
            len(between) == 1 and noun.particle == "JC"
        )
        owns = (
            len(between) == 1
            and noun.particle in ("JKS", "JX")
            and noun.is_meal
            and found[-1].is_meal
        )
        same_kind = between or noun.is_meal == found[-1].is_meal or noun.name == "맛"
        if not (noun.topic and (listed or owns) and same_kind and _fits(saying, noun)):
            break
        found.append(noun)
    return found


def _verdict(saying: Saying, topic: Topic | None, adverb: str) -> tuple[float, str] | None:
    """The score and the category, or None where the rules cannot tell."""
    if saying.unreal:
        return None
    if saying.phrase:
        return None if saying.negated or saying.wished else saying.phrase
    word = (topic and saying.sense(topic)) or saying.sense(None)
    if word is None:
        return None
    if saying.wished:
        wants_better = (GRADES[word.grade] > 3) != saying.negated
        return (_WISH, word.category) if wants_better else None
    if saying.negated:
        if word.grade == "middling":
            return None
        return _FAINT_PRAISE.get(word.stem, _NEGATED[word.grade]), word.category
    if word.grade == "excess" and adverb in grammar()["overdone"]:
        return _OVERDONE, word.category
    return adverb_score(GRADES[word.grade], adverb), word.category


def _contradicts(score: float, stars: float) -> bool:
    """A strong complaint in five stars, or high praise in one, was misread. Mild ones occur."""
    return (stars >= 5 and score < 1.7) or (stars <= 1 and score > 4.7)


def _label_sentence(
    example: Example, tokens: list[Token], stars: Mapping[str, float]
) -> list[bool]:
    """Add one sentence's labels to the example. Returns which of its tokens are in doubt."""

    def span(run: Saying | _Noun) -> Span:
        return tokens[run.first].start, tokens[run.stop - 1].end

    said = sayings(tokens)
    nouns = _nouns(tokens, said)
    doubtful = {
        token.clause
        for token, following in pairwise(tokens)
        if token.lemma in grammar()["elsewhere"] and following.lemma not in grammar()["comparing"]
    }
    explained: set[int] = set()
    for saying in said:
        clause = tokens[saying.first].clause
        subjects = _subjects(saying, nouns, tokens)
        adverb = tokens[saying.first - 1].lemma if saying.first else ""
        verdict = _verdict(saying, subjects[0].topic if subjects else None, adverb)
        rest = [token.lemma for token in tokens[saying.stop :] if token.clause == clause]
        asked_for = tokens[saying.stop - 1].lemma == "게" and any(
            word in grammar()["unreal"] for word in rest
        )
        if (
            verdict is None
            or asked_for
            or _contradicts(verdict[0], stars.get(verdict[1], stars["all"]))
        ):
            doubtful.add(clause)
            continue
        score, category = verdict
        repeats = saying.phrase and tokens[saying.first].lemma == "잘" and clause in explained
        names_a_kind = (
            score == 3
            and tokens[saying.stop - 1].tag == "ETM"
            and tokens[saying.first].lemma in ("맵", "순하", "달")
        )
        if repeats or names_a_kind:
            continue  # 맛있게 잘 먹었어요 is one opinion, and 매운 맛 is none
        explained.add(clause)
        example.opinions.append(span(saying))
        example.scores.append((span(saying), score - 0.25, score + 0.25))
        example.triplets += [(span(n), span(saying), polarity_of(score)) for n in subjects]
        if not subjects:
            example.triplets.append((None, span(saying), polarity_of(score)))
            example.categories.append((span(saying), category))
        for noun in subjects:
            noun.judged = True
            own = noun.topic.category if noun.topic and not saying.phrase else "other"
            if own != "other" or category != "other" or noun.topic:
                example.categories.append((span(noun), category if own == "other" else own))

    unclear = _unexplained(tokens, said, explained, stars["all"])
    sure = {at for run in said for at in range(run.first, run.stop)}
    unknown: set[int] = set()
    for noun in nouns:
        if noun.judged:
            sure.update(range(noun.first, noun.stop))
            example.features.append(span(noun))
        elif noun.is_meal and noun.topic.name not in ("flavour", "flaw", "merit"):
            example.features.append(span(noun))
            example.triplets.append((span(noun), None, "neutral"))
            example.categories.append((span(noun), noun.topic.category))
        elif noun.name not in grammar()["vague"] and (
            noun.particle in ("JKS", "JX") or tokens[noun.first].tag == "NNP"
        ):
            unknown.update(range(noun.first, noun.stop))
    return [
        token.clause in doubtful or at in unknown or (token.clause in unclear and at not in sure)
        for at, token in enumerate(tokens)
    ]


def _unexplained(
    tokens: list[Token], said: list[Saying], explained: set[int], stars: float
) -> set[int]:
    """Clauses with a word that may be an opinion unknown to the rules."""
    taken = {at for saying in said for at in range(saying.first, saying.stop)}
    doubtful = set()
    for at, token in enumerate(tokens):
        judged = token.clause in explained
        unknown = at not in taken and token.lemma not in grammar()["plain"]
        telling = token.tag in ("VA", "XR", "VCN") or (
            token.tag in ("VV", "VCP", "IC") and not judged
        )
        if unknown and (telling or token.lemma in ("안", "못", "않") or (stars < 3 and not judged)):
            doubtful.add(token.clause)
    return doubtful


def label(text: str, tokens: Tokens, stars: Mapping[str, float]) -> tuple[Example, Flags]:
    """Label one review, given its stars for "all" and perhaps for some categories.

    Returns the example, and which tokens are in doubt.
    """
    columns = (tokens.form, tokens.start, tokens.end, tokens.clause, tokens.sentence)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    example = Example(text, "rules", features=[], opinions=[])
    doubtful: list[bool] = []
    for _, sentence in groupby(rows, key=lambda row: row[-1]):
        words = [Token(*tokens.forms[form].rsplit("/", 1), *place) for form, *place, _ in sentence]
        doubtful += _label_sentence(example, words, stars)
    return example, np.array(doubtful, bool)
