"""One key for every way of writing a Korean feature."""

import re
from functools import cache, lru_cache

from aftertaste.lang.datafiles import word_classes
from aftertaste.lang.korean.spelling import clean

_WORD = re.compile("[가-힣]+|[a-z0-9]+(?: [a-z0-9]+)*")
_PLURAL = re.compile("(?<=.)(?<!버|산|부|핸|캔|누|번)들$")  # but 누들 is noodles
_OF_A_DISH = re.compile("(?<=..)(?<![운한은는친])(?:맛|상태)$")  # 국물 맛 is 국물; 매운맛 stays


@cache
def _variants() -> dict[str, str]:
    classes = word_classes("ko", "variants")
    return {variant: usual for usual, variants in classes.items() for variant in variants}


@cache
def _variant_endings() -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(_variants())})$")


@lru_cache(maxsize=1 << 17)
def feature_key(text: str) -> str | None:
    """Spaces are dropped, since writers put them anywhere: 양념 치킨 and 양념치킨 are one."""
    key = _PLURAL.sub("", "".join(_WORD.findall(clean(text).text.lower())))
    key = _variant_endings().sub(lambda variant: _variants()[variant.group()], key)
    if key not in word_classes("ko", "roles")["taste"]:
        key = _OF_A_DISH.sub("", key)
    nameless = not key or key.isdigit() or key in word_classes("ko", "roles")["nameless"]
    return None if nameless else key
