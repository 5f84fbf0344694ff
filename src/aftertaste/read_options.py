"""The options that say how to read a file. They load quickly, as `--help` needs them."""

import datetime
from typing import TypedDict

DATE_ORDERS = ("dmy", "mdy", "ymd")


class ReadOptions(TypedDict, total=False):
    """A column is given by its header, by its number from 1, or as "none"."""

    text: str | int | None
    user: str | int | None
    item: str | int | None
    stars: str | int | None
    date: str | int | None
    review_id: str | int | None
    scale: float | None  # the highest rating, where that is not 5
    date_order: str | None  # one of DATE_ORDERS
    as_of: datetime.date | str | None  # the day from which "3 days ago" counts
    item_from_filename: bool
    category: str | None  # keep only the items in this category, and their reviews
    encoding: str | None
    sheet: str | None
