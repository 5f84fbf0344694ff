"""Read what is known of items and users: a table of places, and Yelp's check-ins and users."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.errors import AftertasteError
from aftertaste.ingest.cells import blank_to_null, trim
from aftertaste.ingest.columns import listed
from aftertaste.ingest.formats import TextTable
from aftertaste.ingest.headers import best, rank
from aftertaste.ingest.tally import Tally

# Names and friends are left out: nothing needs them, and they would outlive `forget`.
USERS = pa.schema(
    [
        ("user", pa.string()),
        ("review_count", pa.float64()),
        ("average_stars", pa.float64()),
        ("fans", pa.float64()),
        ("useful", pa.float64()),
        ("funny", pa.float64()),
        ("cool", pa.float64()),
        ("yelping_since", pa.string()),
    ]
)
_OPEN = dict.fromkeys(("1", "true", "yes", "y", "open", "영업", "영업중", "정상"), True)
_OPEN |= dict.fromkeys(("0", "false", "no", "n", "closed", "폐업", "휴업"), False)


def item_columns(table: TextTable) -> dict[str, str]:
    """Map the fields of an item to headers. Without an id, the name stands for the item."""
    named = [column for column in table.columns if rank("review", "item", column) is not None]
    ids = [column for column in named if rank("review", "item", column) == 0]
    plain_item = [column for column in named if column.lower() == "item"]
    names = best("item", "name", table.columns)
    names += [column for column in named if column not in ids + plain_item]
    keys = plain_item + ids + best("item", "item", table.columns) + best("review", "item", named)
    if not keys + names:
        raise AftertasteError(
            f"{table.name} has no column for the place (found: {listed(table.columns)}). "
            "Call it item."
        )
    found = {field: best("item", field, table.columns) for field in schema.ITEMS.names}
    found |= {"item": keys + names, "name": names}
    return {field: columns[0] for field, columns in found.items() if columns}


def read_items(table: TextTable, tally: Tally) -> pa.Table:
    parsers: dict[str, Callable[[str], Any]] = {
        "categories": _categories,
        "lat": lambda cell: _number(cell, 90),
        "lon": lambda cell: _number(cell, 180),
        "is_open": lambda cell: _OPEN.get(cell.lower()),
    }
    items = []
    for cells in _batches(table, item_columns(table), tally):
        for row in cells.to_pylist():
            items.append({f: c and parsers.get(f, str)(c) for f, c in row.items()})
    tally.remark(sum(not row["item"] for row in items), "of places with no id, left out.")
    return pa.Table.from_pylist([row for row in items if row["item"]], schema.ITEMS)


def read_checkins(table: TextTable, tally: Tally) -> pa.Table:
    """Each item's number of check-ins, which Yelp has spelled in three ways."""
    columns = {"item": "business_id"}
    columns |= {name: name for name in ("date", "time", "checkin_info")}
    totals: Counter[str] = Counter()
    for cells in _batches(table, columns, tally):
        for row in cells.filter(pc.field("item").is_valid()).to_pylist():
            counts = re.findall(
                r': ?(\d{1,9})(?=[,}]|"[,\]])', row["time"] or row["checkin_info"] or ""
            )
            visits = row["date"].count(",") + 1 if row["date"] else sum(map(int, counts))
            totals[row["item"]] += visits
    fields = pa.schema([("item", pa.string()), ("checkins", pa.int64())])
    return pa.table([list(totals), list(totals.values())], fields)


def read_users(table: TextTable, tally: Tally) -> pa.Table:
    columns = {name: name for name in USERS.names if name in table.columns} | {"user": "user_id"}
    batches = [USERS.empty_table()]
    for cells in _batches(table, columns, tally):
        for position, name in enumerate(cells.column_names):
            if USERS.field(name).type == pa.float64():
                valid = pc.match_substring_regex(cells[name], r"^[0-9]+(\.[0-9]+)?$")
                numbers = pc.if_else(valid, cells[name], None).cast(pa.float64())
                cells = cells.set_column(position, name, numbers)
        batches.append(cells)
    return pa.concat_tables(batches, promote_options="default")


def merge(key: str, tables: list[pa.Table]) -> pa.Table:
    """One row for each key, where a later value replaces an earlier one unless it is null."""
    rows = pa.concat_tables(tables, promote_options="default")
    numbers = pa.arange(0, len(rows))
    fields = rows.column_names
    where = {field: pc.if_else(rows[field].is_valid(), numbers, None) for field in fields}
    groups = pa.table([rows[key], *where.values()], ["key", *fields]).group_by("key")
    last = groups.aggregate([(field, "max") for field in fields]).sort_by("key")
    return pa.table([rows[field].take(last[f"{field}_max"]) for field in fields], rows.schema)


def in_category(items: pa.Table, category: str) -> pa.Table:
    categories = items["categories"].combine_chunks()
    matches = pc.equal(pc.utf8_lower(categories.flatten()), category.strip().lower())
    return items.take(pc.unique(pc.list_parent_indices(categories).filter(matches)))


def _batches(table: TextTable, columns: dict[str, str], tally: Tally) -> Iterator[pa.Table]:
    for rows in table.read(list(dict.fromkeys(columns.values()))):
        tally.list_problems(table.name, rows.broken)
        yield pa.table({f: blank_to_null(trim(rows.cells[c])) for f, c in columns.items()})


def _categories(cell: str) -> list[str]:
    """A JSON list, a list as Python prints it, or names apart."""
    try:
        names = json.loads(cell) if cell.startswith('["') else None
    except ValueError:
        names = None
    names = names or re.split(r"[,;|>]", cell.strip("[]"))
    cleaned = (str(name).strip(" '\"") for name in names)
    return list(dict.fromkeys(filter(None, cleaned)))


def _number(cell: str, largest: float) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return number if abs(number) <= largest else None
