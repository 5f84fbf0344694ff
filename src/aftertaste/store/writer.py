"""Change a workspace: one writer at a time, and nothing shows until the manifest is replaced."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

import pyarrow as pa
from xxhash import xxh3_64, xxh3_64_hexdigest

from aftertaste.errors import AftertasteError
from aftertaste.plumbing.files import UNFINISHED, replacing, sync_folder, writing
from aftertaste.store.manifest import (
    FOLDERS,
    MANIFEST,
    PROBLEMS,
    Manifest,
    StoredFile,
    read_manifest,
    write_manifest,
)
from aftertaste.store.snapshot import SEAL, Snapshot

_LOCK = "lock"
_DESKTOP_LITTER = (".DS_Store", "Thumbs.db", "desktop.ini")


class Busy(AftertasteError):
    """Another process is writing to the workspace."""


class Writer:
    """Adds files to a locked workspace and commits manifests that name them.

    A file is named by its checksum, so a rerun writes the same names and finds earlier work.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._is_new = not (folder / MANIFEST).exists()
        if self._is_new:  # from here on the folder is known as ours, whenever the build stops
            write_manifest(folder, Manifest())
        self.snapshot = Snapshot(folder, read_manifest(folder))
        self.problems = folder / PROBLEMS

    def put(self, kind: str, table: pa.Table, prefix: str = "") -> StoredFile:
        """Write a table into one of the workspace's folders."""
        content = _as_parquet(table)
        checksum = xxh3_64_hexdigest(content)
        file = StoredFile(f"{kind}/{prefix}{checksum}.parquet", checksum)
        if not self.snapshot.is_intact(file):
            with replacing(self.folder / file.path) as target:
                target.write(content)
        return file

    def put_derived(self, name: str, batches: pa.RecordBatchReader) -> StoredFile:
        """Uncompressed, so that readers can use it where it lies."""
        draft = self.folder / "derived" / f"{name}{UNFINISHED}"
        with replacing(draft) as target, pa.ipc.new_file(target, batches.schema) as writer:
            for batch in batches:
                writer.write_batch(batch)
        with writing(draft):
            with draft.open("rb") as content:
                checksum = file_digest(content, xxh3_64).hexdigest()
            file = StoredFile(f"derived/{name}-{checksum}.arrow", checksum)
            path = self.folder / file.path
            # Windows cannot replace a file that a reader has mapped.
            draft.unlink() if self.snapshot.is_intact(file) else draft.replace(path)
            os.utime(path, (SEAL, SEAL))
            sync_folder(path.parent)
        return file

    def put_analyses(self, reviews: StoredFile, fingerprint: str, table: pa.Table) -> StoredFile:
        return self.put("analyses", table, _analyses_prefix(reviews, fingerprint))

    def find_analyses(self, reviews: list[StoredFile], fingerprint: str) -> dict[str, StoredFile]:
        """The intact analyses already on disk, committed or not, by their part's path."""
        wanted = {_analyses_prefix(part, fingerprint): part for part in reviews}
        found = {}
        for path in self.folder.glob("analyses/*.parquet"):
            prefix, dash, checksum = path.stem.rpartition("-")
            file = StoredFile(f"analyses/{path.name}", checksum)
            if prefix + dash in wanted and self.snapshot.is_intact(file):
                found[wanted[prefix + dash].path] = file
        return found

    def has_uncommitted_reviews(self) -> bool:
        committed = {self.folder / part.reviews.path for part in self.snapshot.manifest.parts}
        return not committed.issuperset(self.folder.glob("reviews/*"))

    def commit(self, manifest: Manifest) -> None:
        write_manifest(self.folder, manifest)
        self.snapshot = Snapshot(self.folder, manifest)

    def sweep(self, *spared: Manifest) -> None:
        """Remove every stored file that neither the current manifest nor `spared` names."""
        manifests = (self.snapshot.manifest, *spared)
        kept = {self.folder / file.path for manifest in manifests for file in manifest.files()}
        with writing(self.folder):
            for path in self.folder.glob(f".*{UNFINISHED}"):
                path.unlink()
            for folder in filter(Path.is_dir, (self.folder / name for name in FOLDERS)):
                for path in set(filter(Path.is_file, folder.iterdir())) - kept:
                    path.unlink()
                sync_folder(folder)

    @contextmanager
    def undone_on_refusal(self) -> Iterator[None]:
        """Leave no trace of a block that refuses its input, even in a workspace made for it."""
        before = set() if self._is_new else set(self.folder.rglob("*"))
        try:
            yield
        except AftertasteError:
            made = {path for name in FOLDERS for path in self.folder.glob(f"{name}/*")}
            made |= {self.folder / name for name in (*FOLDERS, MANIFEST, _LOCK)}
            for path in sorted(made - before, key=lambda path: -len(path.parts)):
                with suppress(OSError):
                    path.rmdir() if path.is_dir() else path.unlink()
            raise


@contextmanager
def open_writer(folder: Path, *, create: bool = False) -> Iterator[Writer]:
    """Lock a workspace. With `create`, a missing or empty folder becomes one."""
    from filelock import FileLock, Timeout

    with writing(folder):
        made = [path for path in (folder, *folder.parents) if not path.exists()]
        if not (create and _is_vacant(folder)):
            _check_is_workspace(folder, create)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK, blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise Busy(
                f"Another build or forget is writing to {folder}. Try again when it has finished."
            ) from None
    try:
        yield Writer(folder)
    finally:
        lock.release()
        with suppress(OSError):  # they go only if a refused build left them empty
            for path in made:
                path.rmdir()


def _is_vacant(folder: Path) -> bool:
    """Whether the folder holds nothing, or only what a build leaves before its first manifest."""
    return not folder.exists() or (
        folder.is_dir()
        and all(
            path.name in _DESKTOP_LITTER
            or path.suffix == UNFINISHED
            or (path.name == _LOCK and path.is_file() and path.stat().st_size == 0)
            for path in folder.iterdir()
        )
    )


def _check_is_workspace(folder: Path, create: bool) -> None:
    if create and not (folder / MANIFEST).exists():
        raise AftertasteError(
            f"{folder} is neither a workspace nor an empty folder. Give -w a new folder."
        )
    read_manifest(folder)


def _analyses_prefix(reviews: StoredFile, fingerprint: str) -> str:
    return f"{reviews.checksum}-{xxh3_64_hexdigest(fingerprint.encode())}-"


def _as_parquet(table: pa.Table) -> pa.Buffer:
    from pyarrow.parquet import write_table

    sink = pa.BufferOutputStream()
    write_table(table.combine_chunks(), sink, compression="zstd")
    return sink.getvalue()
