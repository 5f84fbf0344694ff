"""Open everything that the user gave, and sort it into reviews, items and users."""

import logging
import os
import re
import tempfile
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.errors import AftertasteError, unknown
from aftertaste.ingest import attributes
from aftertaste.ingest.batches import in_batches
from aftertaste.ingest.columns import ROLES, NoTextColumn, choose_columns, describe, has_text
from aftertaste.ingest.formats import TextTable, open_file, open_frame
from aftertaste.ingest.headers import best
from aftertaste.ingest.reviews import ReviewReader
from aftertaste.ingest.sources import File, Source, plain_files
from aftertaste.ingest.tally import Tally
from aftertaste.read_options import ReadOptions

_MOST_DESCRIBED = 8
_ANALYSED_ROLES = ("text", "stars", "review_id")

# A table without reviews is known by the last word of its name, and a column that it must have.
_COMPANIONS = {
    "items": (r"business(es)?|items|places|restaurants|stores", None),
    "checkins": (r"checkins?", "business_id"),
    "users": (r"users?", "user_id"),
    "photos": (r"photos?", "photo_id"),
}

_log = logging.getLogger(__name__)


@contextmanager
def open_inputs(
    sources: Sequence[Source],
    options: ReadOptions | None = None,
    *,
    items: Source | None = None,
    every_row: bool = False,
) -> Iterator["Inputs"]:
    """Open files, folders, archives, "-" and data frames, and choose their columns.

    With `every_row`, a row with a faulty cell is kept, so that results line up with the input.
    """
    options = options or {}
    for name in options.keys() - ReadOptions.__annotations__.keys():
        raise unknown("option", name, ReadOptions.__annotations__)
    with tempfile.TemporaryDirectory(prefix="aftertaste-") as scratch:
        inputs = Inputs(options, Path(scratch), every_row)
        for source in sources:
            inputs.add(source)
        if items is not None:
            inputs.add_items(items)
        inputs.announce()
        yield inputs


def read_table(source: Source) -> pa.Table:
    """Read any one table whole, with every column as text."""
    with tempfile.TemporaryDirectory(prefix="aftertaste-") as scratch:
        tables = [table for _, found in _open(source, {}, Path(scratch)) for table in found]
        if len(tables) != 1:
            raise AftertasteError(f"{source} holds {len(tables)} tables, where one is needed.")
        table = tables[0]
        batches = [pa.schema([(name, pa.string()) for name in table.columns]).empty_table()]
        for rows in table.read(table.columns):
            for line, reason in rows.broken:
                raise AftertasteError(f"Line {line} of {table.name} {reason}.")
            batches.append(pa.table(rows.cells))
        return pa.concat_tables(batches)


class Inputs:
    def __init__(self, options: ReadOptions, scratch: Path, every_row: bool) -> None:
        self.tally = Tally()
        self._options = options
        self._scratch = scratch
        self._every_row = every_row
        self._roles = _ANALYSED_ROLES if every_row else ROLES
        self._readers: list[ReviewReader] = []
        self._companions: dict[str, list[TextTable]] = defaultdict(list)
        self._passed_over: list[str] = []

    def add(self, source: Source) -> None:
        """A cover sheet or a read-me is passed over, if there are reviews beside it."""
        usable, refusals = 0, []
        for file, tables in _open(source, self._options, self._scratch):
            for table in tables:
                try:
                    self._add_table(file, table)
                    usable += 1
                except NoTextColumn as refusal:
                    if len(tables) == 1 and best("review", "stars", table.columns):
                        raise  # reviews, most likely, that must not be skipped
                    refusals.append((table, refusal))
        if refusals and not usable:
            raise max(refusals, key=lambda refused: len(refused[0].columns))[1]
        if not usable:
            raise AftertasteError(f"{source} is empty.")
        self._passed_over += [table.name for table, _ in refusals]

    def add_items(self, source: Source) -> None:
        options: ReadOptions = {"encoding": self._options.get("encoding")}
        for _, tables in _open(source, options, self._scratch):
            widest = max(tables, key=lambda table: len(table.columns), default=None)
            self._companions["items"] += [widest] if widest else []

    def announce(self) -> None:
        """Say how each table will be read, once nothing is left to refuse."""
        notes = [describe(reader.table, reader.columns, self._roles) for reader in self._readers]
        for table in self._companions["items"]:
            fields = (f"{f} = {column}" for f, column in attributes.item_columns(table).items())
            notes.append(f"{table.name} ({table.form}), as places: {', '.join(fields)}")
        for kind in ("checkins", "users"):
            notes += [f"{table.name} ({table.form}), as {kind}" for table in self._companions[kind]]
        if self._options.get("category"):
            notes.append(f"Places in the category: {len(self._listed_items):,}.")
        for note in notes[:_MOST_DESCRIBED]:
            _log.info("%s", note)
        if len(notes) > _MOST_DESCRIBED:
            _log.info("And %d more tables.", len(notes) - _MOST_DESCRIBED)
        for name in self._passed_over:
            _log.warning("Passed over %s, which has no text column.", name)

    def reviews(self) -> Iterator[pa.Table]:
        """Batches of `schema.REVIEWS` and a `digest`, in input order, duplicates included."""
        return in_batches(self.blocks())

    def blocks(self) -> Iterator[pa.Table]:
        """The same rows, in pieces of whatever size their format reads fastest."""
        chosen = self._listed_items["item"] if self._options.get("category") else None
        for reader in self._readers:
            yield from reader.read(self.tally, chosen and chosen.combine_chunks())

    def items(self) -> pa.Table:
        """Call this after reading the reviews, whose files may name their places."""
        names = {key: name for r in self._readers for key, name in r.item_names.items()}
        named = pa.Table.from_pylist(
            [{"item": k, "name": n} for k, n in names.items()], schema.ITEMS
        )
        tables = [named, self._listed_items]
        for table in self._companions["checkins"]:
            checkins = attributes.read_checkins(table, self.tally)
            if self._options.get("category"):
                checkins = checkins.filter(pc.field("item").isin(self._listed_items["item"]))
            tables.append(checkins.cast(checkins.schema.set(0, schema.ITEMS.field(0))))
        return attributes.merge("item", tables)

    def users(self) -> list[pa.Table]:
        return [attributes.read_users(table, self.tally) for table in self._companions["users"]]

    @cached_property
    def _listed_items(self) -> pa.Table:
        tables = [attributes.read_items(table, self.tally) for table in self._companions["items"]]
        items = attributes.merge("item", [schema.ITEMS.empty_table(), *tables])
        if not (category := self._options.get("category")):
            return items
        known = pc.unique(pc.list_flatten(items["categories"])).to_pylist()
        if not known:
            raise AftertasteError(
                "--category needs places with categories. Give them with --items."
            )
        if not len(chosen := attributes.in_category(items, category)):
            raise unknown("category", category, known)
        return chosen

    def _add_table(self, file: File | None, table: TextTable) -> None:
        if kind := file and self._companion_kind(file, table):
            self._companions[kind].append(table)
            return
        columns = choose_columns(table, self._options, self._roles)
        if self._every_row:
            columns.pop("date", None)
        item = None
        if self._options.get("item_from_filename"):
            if file is None or file.name == "standard input":
                raise AftertasteError(f"--item-from-filename needs files, not {table.name}.")
            item = unicodedata.normalize("NFC", file.stem)  # macOS stores Hangul as its letters
        reader = ReviewReader(table, columns, self._options, item=item, every_row=self._every_row)
        self._readers.append(reader)

    def _companion_kind(self, file: File, table: TextTable) -> str | None:
        """Only a JSON file, or one in a folder, is taken for anything but reviews."""
        is_json = table.form.startswith("JSON")
        last_word = re.split(r"[\W_]+", file.stem.lower())[-1]
        for kind, (names, column) in _COMPANIONS.items():
            fits = (column in table.columns and is_json) if column else file.is_member or is_json
            if fits and re.fullmatch(names, last_word) and not has_text(table, self._options):
                return kind
        return None


def _open(
    source: Source, options: ReadOptions, scratch: Path
) -> Iterator[tuple[File | None, list[TextTable]]]:
    if isinstance(source, str | os.PathLike):
        for file in plain_files(source, scratch):
            yield file, open_file(file, options)
    else:
        yield None, [open_frame(source)]
