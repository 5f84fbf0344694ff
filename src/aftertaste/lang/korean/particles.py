"""Make a particle agree with the last sound of the word before it."""

import re
import unicodedata

# After a consonant, then after a vowel. The second group may go on: 이었어요, 으로도.
_WHOLE = {"이": "가", "은": "는", "을": "를", "이나": "나", "은요": "는요"}
_LEADING = {
    "과": "와", "이랑": "랑", "으로": "로", "이에요": "예요", "이었": "였", "이라": "라",
    "이네": "네", "이지": "지", "이어서": "여서", "이죠": "죠",
}  # fmt: skip
_AFTER_VOWEL = _WHOLE | _LEADING
_AFTER_CONSONANT = {short: long for long, short in _AFTER_VOWEL.items()}
_PARTICLE = re.compile(
    f"{'|'.join([*_LEADING, *_LEADING.values()])}"
    f"|(?:{'|'.join([*_WHOLE, *_WHOLE.values()])})(?![가-힣])"
)
_DIGITS = dict(zip("0123456789", "영일이삼사오육칠팔구", strict=True))
_RIEUL = 8


def coda(word: str) -> int:
    """The number of the last syllable's final consonant; 0 if it ends in a vowel."""
    word = re.sub(r"\W", "", unicodedata.normalize("NFC", word)).lower()
    last = _DIGITS.get(word[-1:], word[-1:])
    if "가" <= last <= "힣":
        return (ord(last) - ord("가")) % 28
    # A Latin word as it is said in Korean: waffle, chicken, wrap, but not steak.
    return (
        _RIEUL
        if re.search("le?$", word)
        else int(bool(re.search("([mn]e?|ng|ck|[aeiou]p)$", word)))
    )


def attach(word: str, rest: str) -> str:
    if not (particle := _PARTICLE.match(rest)):
        return rest
    long = _AFTER_CONSONANT.get(particle[0], particle[0])
    as_vowel = coda(word) in (0, _RIEUL if long == "으로" else 0)
    return (_AFTER_VOWEL[long] if as_vowel else long) + rest[particle.end() :]
