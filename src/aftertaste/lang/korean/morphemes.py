"""Kiwi's morphemes, mended so that one word always gives the same lemma."""

import re
import warnings
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.korean.spelling import clean

if TYPE_CHECKING:
    from kiwipiepy import Kiwi

_DERIVED = {"XSA": "VA", "XSV": "VV"}
_ROOTS = frozenset({"NNG", "NNP", "NNB", "XR", "MAG"})
_ENDINGS = frozenset({"EC", "EF", "ETN"})
_REPEATS = re.compile(r"(.)\1{2,}")
_EMOJI_VARIANT = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")


class Morpheme(NamedTuple):
    """A lemma with its Sejong tag. Morphemes fused in one syllable overlap: 왔 is 오 and 었."""

    lemma: str
    tag: str
    start: int
    end: int
    new_sentence: bool = False  # as Kiwi sees it
    new_line: bool = False


@cache
def kiwi() -> "Kiwi":
    """Load Kiwi on first use: it takes two seconds and 330 MB."""
    from kiwipiepy import Kiwi

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)  # 0 does mean "no threads" now
        loaded = Kiwi(num_workers=0, load_multi_dict=False)
    for tag, words in word_classes("ko", "morphemes").items():
        for word in sorted(words):
            loaded.add_user_word(word, tag)
    loaded.global_config.cutoff_threshold = 6  # a narrower search than the default 8
    return loaded


@cache
def _options() -> int:
    from kiwipiepy import Match

    return int(
        Match.URL
        | Match.EMOJI
        | Match.NORMALIZING_CODA
        | Match.COMPATIBLE_JAMO
        | Match.JOIN_NOUN_PREFIX
        | Match.JOIN_ADV_SUFFIX
        | Match.JOIN_PARTICLE_YO
    )


def morphemes(text: str) -> list[Morpheme]:
    """The text's morphemes in order, with offsets into the text as it was given."""
    cleaned = clean(text)
    found: list[Morpheme] = []
    sentence = line = start = end = 0
    for token in kiwi().tokenize(cleaned.text, _options()):
        tag = token.tag
        # The coda of 좋아용 and the unspoken copula of 최고예요 add nothing.
        if tag == "Z_CODA" or not token.len:
            continue
        start = max(start, cleaned.starts[token.start])
        end = max(end, cleaned.ends[token.end - 1])
        lemma, tag = _plain(token.form, tag)
        here = token.sent_position, token.line_number
        _add(found, Morpheme(lemma, tag, start, end, here[0] != sentence, here[1] != line))
        sentence, line = here
    return found


@lru_cache(maxsize=1 << 16)
def _plain(form: str, tag: str) -> tuple[str, str]:
    tag = tag.partition("-")[0]  # VA-I: the conjugation is irregular
    if tag == "W_EMOJI" or (tag == "SW" and "\u2600" <= form[0] <= "\u27bf"):  # ❤ is ❤️
        return _EMOJI_VARIANT.sub("", form)[:1] or form, "W_EMOJI"
    if tag[0] in "SWU" and tag != "SN":
        return _REPEATS.sub(r"\1\1", form.lower()), tag
    return form, tag


def _add(found: list[Morpheme], new: Morpheme) -> None:
    """Append a morpheme, or join it to the one before where the two are one word."""
    if found:
        last = found[-1]
        tag = None
        if new.tag in _DERIVED and last.tag in _ROOTS:
            tag = _DERIVED[new.tag]
        elif last.lemma == "맛" and new.lemma in ("있", "없") and not new.new_line:
            tag = "VA"
        elif new.lemma == "데" and last.tag == "ETM" and new.start <= last.end:
            tag = "EC"  # 맛있는데 is "tasty, but"; only 맛있는 데 is "a tasty place"
        elif new.tag == "JX" and last.tag in _ENDINGS and new.start <= last.end:
            tag = last.tag  # 지는, 기도, 어요: so that a predicate's tail is all endings
        if tag:
            found[-1] = last._replace(lemma=last.lemma + new.lemma, tag=tag, end=new.end)
            return
    found.append(new)
