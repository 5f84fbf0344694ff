"""Read one date, in the spellings of English and Korean sites and spreadsheets."""

import calendar
import re
import unicodedata
from datetime import date, timedelta

from aftertaste.read_options import DATE_ORDERS

EPOCH = date(1970, 1, 1)
_EXCEL_EPOCH = date(1899, 12, 30)
YEARS = range(1970, 2100)
_LONGEST = 80

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    name[:length]: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for length in (3, 4, len(name))
}
_TIME = re.compile(
    r"(?:t|,? (?:at )?)(?:오전 ?|오후 ?)?\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?(?: ?[ap]\.?m\.?)?"
    r"(?: ?(?:z|utc|gmt|kst|[ecmp][sd]t))?(?: ?[+-]\d\d(?::?\d\d)?)?| (?:오전|오후)? ?\d{1,2}시.*"
)
_NOISE = re.compile(
    r"\b(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b|(?<=\d)(?:st|nd|rd|th)\b"
    r"|\b(?:of|on|reviewed|written|posted|visited|edited)\b"
    r"|[월화수목금토일]요일|(?<=[ .(])[월화수목금토일]\)?$"
)
_TOKEN = re.compile(r"\d+|[^\W\d_]+")

_NAMED_DAYS = {"today": 0, "just now": 0, "오늘": 0, "방금": 0, "방금 전": 0, "yesterday": 1}
_NAMED_DAYS |= {"어제": 1, "그제": 2, "그저께": 2}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "last": 1, "한": 1, "두": 2, "세": 3, "일": 1}
_COUNTS |= {"지난": 1, "저번": 1, "작": 1, "하루": 1, "이틀": 2, "사흘": 3}
_DAYS = {"second": 0, "minute": 0, "min": 0, "hour": 0, "day": 1, "week": 7}
_DAYS |= {"초": 0, "분": 0, "시간": 0, "일": 1, "": 1, "주": 7, "주일": 7}
_MONTH_UNITS = {"month": 1, "year": 12, "개월": 1, "달": 1, "년": 12, "해": 12}
_RELATIVE = re.compile(
    rf"(?:edited |about |약 )?(\d{{1,4}}|{'|'.join(_COUNTS)}) ?"
    rf"({'|'.join(_DAYS | _MONTH_UNITS)})s? ?(ago|전)?"
)


def tidy(cell: str) -> str:
    """The form that the other functions here expect."""
    return " ".join(unicodedata.normalize("NFKC", cell.strip()[:_LONGEST]).lower().split())


def readings(text: str) -> dict[str, date]:
    """What the text means under each order of day, month and year in which it is a date."""
    if re.fullmatch(r"\d{5}(\.\d+)?|\d{9,19}(\.\d+)?", text):
        return _whatever_order(_from_count(float(text)))
    tokens = _TOKEN.findall(_NOISE.sub(" ", _TIME.sub("", text)))
    if len(tokens) == 1 and tokens[0].isdecimal() and len(tokens[0]) in (6, 8, 14):
        tokens = [part for part in (tokens[0][:4], tokens[0][4:6], tokens[0][6:8]) if part]
    numbers = [token for token in tokens if token.isdecimal()]
    words = [token for token in tokens if not token.isdecimal()]

    if words in (["년", "월", "일"], ["년", "월"], ["年", "月", "日"]) and len(numbers) == len(
        words
    ):
        return _whatever_order(_date(*numbers))
    if len(words) == 1 and words[0] in _MONTHS and len(numbers) in (1, 2):
        return _whatever_order(_from_month_name(_MONTHS[words[0]], numbers, text))
    if words or len(numbers) not in (2, 3):
        return {}
    if len(numbers[0]) == 4:
        return _whatever_order(_date(*numbers))
    if len(numbers) == 2:
        return _whatever_order(_date(*numbers[::-1]) if len(numbers[1]) == 4 else None)
    found = {o: _date(*(numbers[o.index(part)] for part in "ymd")) for o in DATE_ORDERS}
    return {order: day for order, day in found.items() if day}


def relative(text: str, as_of: date) -> date | None:
    """The day that "3 days ago" or "어제" means, or None for any other text."""
    if text in _NAMED_DAYS:
        return as_of - timedelta(_NAMED_DAYS[text])
    match = _RELATIVE.fullmatch(text)
    if not match or not (match[3] or match[1] in ("last", "지난", "저번", "작")):
        return None
    count = _COUNTS.get(match[1]) or int(match[1])
    if match[2] in _DAYS:
        return as_of - timedelta(count * _DAYS[match[2]])
    year, month = divmod(as_of.year * 12 + as_of.month - 1 - count * _MONTH_UNITS[match[2]], 12)
    if year not in YEARS:
        return None
    return date(year, month + 1, min(as_of.day, calendar.monthrange(year, month + 1)[1]))


def _whatever_order(day: date | None) -> dict[str, date]:
    return dict.fromkeys(DATE_ORDERS, day) if day else {}


def _from_count(count: float) -> date | None:
    """Excel counts days from 1900, and Unix counts seconds, or their thousandths, from 1970."""
    if count < 100_000:
        day = _EXCEL_EPOCH + timedelta(int(count))
    else:
        while count >= 1e11:
            count /= 1000
        day = EPOCH + timedelta(count // 86_400)
    return day if day.year in YEARS else None


def _from_month_name(month: int, numbers: list[str], text: str) -> date | None:
    if len(numbers) == 1:  # Excel shows a month as "Mar-21", but "Mar 21" is a day with no year
        is_year = len(numbers[0]) == 4 or re.fullmatch(r"[a-z]+(-| ')\d\d", text)
        return _date(numbers[0], str(month)) if is_year else None
    day, year = numbers[::-1] if len(numbers[0]) == 4 else numbers
    return _date(year, str(month), day)


def _date(year: str, month: str, day: str = "1") -> date | None:
    if len(year) not in (2, 4) or len(month) > 2 or len(day) > 2:
        return None
    full_year = int(year) if len(year) == 4 else int(year) + (1900 if int(year) >= 90 else 2000)
    # Nobody reviews in the future, which often tells a two-digit year from a day.
    if full_year not in YEARS or (len(year) == 2 and full_year > date.today().year):
        return None
    try:
        return date(full_year, int(month), int(day))
    except ValueError:
        return None
