"""Choose which column of a table of reviews plays which role."""

from collections.abc import Sequence

import pyarrow.compute as pc

from aftertaste.errors import AftertasteError
from aftertaste.ingest.formats import TextTable
from aftertaste.ingest.headers import best, is_known, named_columns, plain, rank
from aftertaste.read_options import ReadOptions

ROLES = ("text", "stars", "user", "item", "date", "review_id")
_MOST_LISTED = 15
_COUNT = r"^[0-9., ]*$"


class NoTextColumn(AftertasteError):
    """The table may be no table of reviews at all."""


def choose_columns(
    table: TextTable, options: ReadOptions, essential: tuple[str, ...] = ROLES
) -> dict[str, str]:
    """Map roles to headers. A tie is an error for an `essential` role, and drops any other.

    Beside ROLES there may be `item_name`, where a file has both a place's id and its name.
    """
    given = named_columns(options)
    if options.get("item_from_filename"):
        if "item" in given:
            raise AftertasteError("Give either --item or --item-from-filename, not both.")
        given["item"] = "none"
    chosen = {role: column for role in given if (column := _find(table, role, given[role]))}

    def free() -> list[str]:
        return [column for column in table.columns if column not in chosen.values()]

    for role in (role for role in ROLES if role not in given):
        found = best("review", role, _prose(table, free()) if role == "text" else free())
        if len(found) == 1:
            chosen[role] = found[0]
        elif found and role in essential:
            raise AftertasteError(
                f"{table.name} has several columns that could be the {role.replace('_', ' ')} "
                f"({', '.join(found)}). Choose one, as in {_flag(role, found[0])}."
            )
        if role == "text" and not found:
            raise _no_text(table)

    if "item" in chosen and rank("review", "item", chosen["item"]) == 0:
        names = [column for column in free() if rank("review", "item", column)]
        if names:
            chosen["item_name"] = best("review", "item", names)[0]
    if "user" in essential and (names := best("review", "name", free())):
        lacking = [role for role in ("user", "item") if role not in chosen and role not in given]
        chosen |= _place_name(table, names[0], chosen, lacking)
    return chosen


def has_text(table: TextTable, options: ReadOptions) -> bool:
    return options.get("text") in table.columns or bool(_prose(table, table.columns))


def describe(table: TextTable, chosen: dict[str, str], wanted: Sequence[str]) -> str:
    """`wanted` holds the roles whose absence is worth a word."""
    used = [f"{role} = {chosen[role]}" for role in (*ROLES, "item_name") if role in chosen]
    absent = [role for role in ROLES[:-1] if role in wanted and role not in chosen]
    unused = [column for column in table.columns if column not in chosen.values()]
    remarks = [f"; no {', '.join(absent)}"] * bool(absent)
    remarks += [f"; not used: {listed(unused)}"] * bool(unused)
    return f"{table.name} ({table.form}): {', '.join(used)}{''.join(remarks)}"


def listed(columns: list[str]) -> str:
    names = [name if len(name) <= 40 else name[:39] + "…" for name in columns[:_MOST_LISTED]]
    return ", ".join(names + ["…"] * (len(columns) > _MOST_LISTED))


def _prose(table: TextTable, columns: list[str]) -> list[str]:
    """The candidates for the text, less those such as "Reviews" that only hold numbers."""
    named = [column for column in columns if rank("review", "text", column) is not None]
    doubtful = [column for column in named if plain(column) != "text"]
    cells = table.first_cells(doubtful)
    counts = {c for c in cells if pc.all(pc.match_substring_regex(cells[c], _COUNT)).as_py()}
    blank = {c for c in counts if not pc.max(pc.binary_length(cells[c])).as_py()}
    return [column for column in named if column not in counts - blank]


def _place_name(
    table: TextTable, column: str, chosen: dict[str, str], lacking: list[str]
) -> dict[str, str]:
    """Decide whether a column called `name` is the writer's or the place's."""
    if not lacking:
        return {}
    other = chosen.get("item" if lacking == ["user"] else "user")
    if len(lacking) == 1 and not (other and _is_alias(table, column, other)):
        return {lacking[0]: column}
    raise AftertasteError(
        f"In {table.name}, the column {column} could be the place or the writer. "
        f"Say which with {_flag('item', column)} or {_flag('user', column)}"
        + (f", or leave it out with --{lacking[0]} none." if other else ".")
    )


def _is_alias(table: TextTable, column: str, other: str) -> bool:
    """Whether `column` repeats in step with `other`, as a name does with its id."""
    names, ids = (cells.to_pylist() for cells in table.first_cells([column, other]).values())
    pairs = set(zip(names, ids, strict=True))
    return len(pairs) == len(set(ids)) == len(set(names)) < len(ids)


def _find(table: TextTable, role: str, wanted: str) -> str | None:
    if wanted in table.columns:
        return wanted
    if wanted.lower() in ("none", ""):
        return None
    if wanted.isdecimal() and len(wanted) < 6 and 1 <= int(wanted) <= len(table.columns):
        return table.columns[int(wanted) - 1]
    alike = [column for column in table.columns if plain(column) == plain(wanted)]
    if len(alike) == 1:
        return alike[0]
    error = NoTextColumn if role == "text" else AftertasteError
    raise error(
        f"{table.name} has no column {wanted!r} for --{role.replace('_', '-')} "
        f"(found: {listed(table.columns)})."
    )


def _no_text(table: TextTable) -> NoTextColumn:
    if not table.columns:
        return NoTextColumn(f"{table.name} is empty.")
    cells = table.first_cells(table.columns[:100])
    spaces = {
        n: pc.sum(pc.count_substring(cells[n], " ")).as_py() for n in cells if not is_known(n)
    }
    likeliest = max(filter(spaces.get, spaces), key=spaces.__getitem__, default="COLUMN")
    advice = _flag("text", likeliest)
    if len(likeliest.split()) > 3 or likeliest.endswith((".", "!")):  # a review, not a header
        advice = f"--text {table.columns.index(likeliest) + 1}, its number, if there is no header"
    return NoTextColumn(
        f"{table.name} has no text column (found: {listed(table.columns)}). Name it with {advice}."
    )


def _flag(role: str, column: str) -> str:
    quoted = column if column.replace("_", "").isalnum() else f'"{column}"'
    return f"--{role.replace('_', '-')} {quoted}"
