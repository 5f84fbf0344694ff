"""Read one committed state of a workspace."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from aftertaste import schema
from aftertaste.errors import AftertasteError
from aftertaste.store.manifest import Manifest, StoredFile, read_manifest

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

# Derived files are dated 2000-01-01. One that still is has not been written to, so a reader can
# skip its checksum, which would cost a pass over gigabytes for one answer.
SEAL = 946_684_800
_NO_ATTRIBUTES = {"items": schema.ITEMS, "users": pa.schema([("user", pa.string())])}


class DamagedFile(AftertasteError):
    """A file of the workspace is missing, or is not what was written."""


@dataclass(frozen=True)
class Snapshot:
    """A workspace as one manifest describes it. Later builds do not change what it gives."""

    folder: Path
    manifest: Manifest

    def __reduce__(self) -> tuple[object, ...]:
        """Another process maps the files for itself."""
        return Snapshot, (self.folder.absolute(), self.manifest)

    @classmethod
    def open(cls, folder: Path) -> Snapshot:
        manifest = read_manifest(folder)
        if manifest.fingerprint is None:
            raise AftertasteError(
                f"The first build of {folder} has not finished. If it was stopped, run it again."
            )
        return cls(folder, manifest)

    @cached_property
    def derived(self) -> dict[str, pa.Table]:
        """The derived tables. They are memory-mapped, so they outlive their files."""
        files = self.manifest.derived.tables if self.manifest.derived else {}
        return {
            name: pa.ipc.open_file(self.verified(file, trust_seal=True)).read_all()
            for name, file in files.items()
        }

    def items(self) -> pa.Table:
        return self.attributes("items")

    def users(self) -> pa.Table:
        return self.attributes("users")

    def attributes(self, name: str) -> pa.Table:
        file = self.manifest.attributes.get(name)
        return self.read(file) if file else _NO_ATTRIBUTES[name].empty_table()

    def reviews(self) -> Dataset:
        return self._dataset((part.reviews for part in self.manifest.parts), schema.REVIEWS)

    def analyses(self) -> Dataset:
        """One row for each review, in the same order."""
        return self._dataset((part.analyses for part in self.manifest.parts), schema.ANALYSES)

    def parts(self, analyses: list[str]) -> Iterator[tuple[pa.Table, pa.Table]]:
        """Each part's reviews, with the named columns of their analyses."""
        for part in self.manifest.parts:
            yield self.read(part.reviews, schema.REVIEWS.names), self.read(part.analyses, analyses)

    def read(self, file: StoredFile, columns: list[str] | None = None) -> pa.Table:
        from pyarrow.parquet import ParquetFile

        return ParquetFile(self.verified(file)).read(columns)

    def verified(self, file: StoredFile, *, trust_seal: bool = False) -> pa.Buffer:
        """The file's bytes, if they are the ones that were written."""
        path = self.folder / file.path
        try:
            with pa.memory_map(str(path)) as mapped:
                content = mapped.read_buffer()
            sealed = trust_seal and path.stat().st_mtime == SEAL
        except FileNotFoundError:
            raise DamagedFile(f"{path} is missing. {self._remedy(file)}") from None
        except OSError as error:
            raise AftertasteError(f"Cannot read {path}: {error.strerror or error}.") from error
        if not sealed and xxh3_64_hexdigest(content) != file.checksum:
            raise DamagedFile(f"{path} is damaged. {self._remedy(file)}")
        return content

    def is_intact(self, file: StoredFile) -> bool:
        try:
            self.verified(file)
        except DamagedFile:
            return False
        return True

    def _remedy(self, file: StoredFile) -> str:
        if file.path.startswith(("analyses", "derived")):
            return f"Rebuild it with: aftertaste build -w {self.folder}"
        return "Restore it from a backup, or build a new workspace from your files."

    def _dataset(self, files: Iterable[StoredFile], columns: pa.Schema) -> Dataset:
        from pyarrow.dataset import dataset

        paths = []
        for file in files:
            self.verified(file)
            paths.append(str(self.folder.absolute() / file.path))
        return dataset(paths, schema=columns, format="parquet")
