"""One key for every way of writing an English feature."""

import re
from functools import cache, lru_cache

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.english.spelling import dictionary, mended, plain

_WORD = re.compile(r"(?:[^\W_]|')+|&")
_PLURAL = re.compile(r"(?<=ch|sh|ss)es$|(?<=[^sui'])s$")


@cache
def _variants() -> dict[str, str]:
    classes = word_classes("en", "variants")
    return {variant: usual for usual, variants in classes.items() for variant in variants}


def _singular(word: str) -> str:
    if not word.endswith("s") or word in word_classes("en", "roles")["plural-name"]:
        return word
    if word in dictionary() and dictionary()[word][1] != word:
        return dictionary()[word][1]
    singular = _PLURAL.sub("", word)
    return (
        singular
        if word not in dictionary() or (word.endswith(f"{singular}s") and singular in dictionary())
        else word
    )


@lru_cache(maxsize=1 << 17)
def feature_key(text: str) -> str | None:
    roles = word_classes("en", "roles")
    words = [word.removesuffix("'s").strip("'") for word in _WORD.findall(plain(text))]
    # A short unknown word is likelier a dish than a typo.
    words = [
        _variants().get(word) or (mended(word) if len(word) > 5 else word) for word in words if word
    ]
    content = [at for at, word in enumerate(words) if word not in roles["stopword"]]
    if not content:
        return None
    *modifiers, head = words[content[0] : content[-1] + 1]
    head = f"{head}s" if f"{head}s" in roles["plural-name"] else _singular(head)
    if roles["nameless"].issuperset([*modifiers, head]) or head == "thing" or head.isdigit():
        return None
    key = " ".join([*modifiers, _variants().get(head, head)])
    return _variants().get(key, key)
