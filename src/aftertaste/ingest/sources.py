"""Resolve paths, folders, archives and standard input to plain files."""

import bz2
import gzip
import lzma
import os
import shutil
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any, Protocol, TypeAlias

from aftertaste.errors import AftertasteError
from aftertaste.ingest import limits


class Frame(Protocol):
    """A pandas, Polars or Arrow table."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = str | os.PathLike[str] | Frame | list[dict[str, Any]]

_DECOMPRESSORS: dict[bytes, Callable[[Path], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh91AY": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_TABLE_SUFFIXES = {".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet"}
_TABLE_SUFFIXES |= {".xlsx", ".xlsm", ".xls", ".ods", ".gz", ".bz2", ".xz", ".tar", ".tgz", ".zip"}
_WORKSPACE_SIGNS = ("manifest.json", "lock", "analyses")
_DEEPEST_NESTING = 4  # Yelp's download is a tar in a gzip in a zip
_DAMAGE = (EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


@dataclass(frozen=True)
class File:
    name: str  # as the user knows it
    path: Path  # where its plain bytes are
    is_member: bool = False  # of a folder or an archive, which may hold other things too

    @property
    def stem(self) -> str:
        name = Path(self.name)
        while name.suffix.lower() in _TABLE_SUFFIXES:
            name = Path(name.stem)
        return name.name

    def head(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn a failure of the disk or of a decompressor into a message."""
    try:
        yield
    except FileNotFoundError:
        raise AftertasteError(f"{name} does not exist.") from None
    except _DAMAGE as error:
        raise AftertasteError(f"{name} is damaged or cut short: {error}.") from error
    except OSError as error:
        raise AftertasteError(f"Cannot read {name}: {error.strerror or error}.") from error


def plain_files(source: str | os.PathLike[str], scratch: Path) -> list[File]:
    """The files that `source` stands for. What has to be unpacked goes under `scratch`."""
    name, path = os.fspath(source), Path(source).expanduser()
    with reading(name):
        if name == "-":
            files = [File("standard input", _spool(sys.stdin.buffer, scratch))]
        elif name and path.is_dir():
            files = [File(str(member), member, is_member=True) for member in _walk(path)]
        elif path.is_file():
            files = [File(name, path)]
        else:
            with path.open("rb") as pipe:
                files = [File(name, _spool(pipe, scratch))]
        found = [plain for file in files for plain in _Unpacker(file, scratch).unpack(file)]
    if not found:
        raise AftertasteError(f"{name} holds no CSV, Excel, JSON or Parquet file.")
    return found


def is_workbook(path: Path) -> bool:
    with zipfile.ZipFile(path) as archive:
        return not {"[Content_Types].xml", "content.xml"}.isdisjoint(archive.namelist())


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.is_file() and _may_be_table(path.name):
            yield path
        elif path.is_dir() and not path.is_symlink() and not path.name.startswith("."):
            is_workspace = sum((path / name).exists() for name in _WORKSPACE_SIGNS) > 1
            yield from () if is_workspace else _walk(path)


def _may_be_table(name: str) -> bool:
    path = PurePosixPath(name)
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not hidden and path.suffix.lower() in _TABLE_SUFFIXES


def _spool(stream: IO[bytes], scratch: Path) -> Path:
    """Keep a pipe's bytes, since a file is read more than once."""
    path = scratch / os.urandom(8).hex()
    with path.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return path


class _Unpacker:
    """Unpacks one file and whatever it holds, within one allowance of bytes."""

    def __init__(self, file: File, scratch: Path) -> None:
        self._name = file.name
        self._scratch = scratch
        self._allowance = limits.unpacked_bytes(file.path.stat().st_size)
        self._bytes = self._members = 0

    def unpack(self, file: File, depth: int = 0) -> Iterator[File]:
        if depth > _DEEPEST_NESTING:
            raise AftertasteError(f"{self._name} nests archives too deeply. Unpack it first.")
        with reading(file.name):
            inner = self._contents(file)
        if inner is None:
            yield file
            return
        if depth:
            file.path.unlink()
        for member in inner:
            yield from self.unpack(member, depth + 1)

    def _contents(self, file: File) -> list[File] | None:
        head = file.head(262)
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                return [replace(file, path=self._copy(decompress(file.path)))]
        if head.startswith(b"PK\x03\x04"):
            members = self._zip_members(file)
            return None if members is None else self._extract(file, members)
        if head[257:] == b"ustar" and b"\0" in head:
            return self._extract(file, self._tar_members(file))
        return None

    def _zip_members(self, file: File) -> Iterator[tuple[str, IO[bytes]]] | None:
        with zipfile.ZipFile(file.path) as archive:
            entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        self._check(self._bytes + sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & 1 for entry in entries):
            raise AftertasteError(f"{file.name} has a password. Unpack it first.")
        if is_workbook(file.path):
            return None

        def members() -> Iterator[tuple[str, IO[bytes]]]:
            with zipfile.ZipFile(file.path) as archive:
                yield from ((entry.filename, archive.open(entry)) for entry in entries)

        return members()

    def _tar_members(self, file: File) -> Iterator[tuple[str, IO[bytes]]]:
        with tarfile.open(file.path) as archive:
            for entry in archive:
                if entry.isfile() and (stream := archive.extractfile(entry)):
                    yield entry.name, stream

    def _extract(self, archive: File, members: Iterator[tuple[str, IO[bytes]]]) -> list[File]:
        """A member's name is only ever a label, so it cannot lead out of the scratch folder."""
        files = []
        for name, stream in members:
            self._members += 1
            if self._members > limits.ARCHIVE_MEMBERS:
                raise AftertasteError(f"{self._name} holds over {limits.ARCHIVE_MEMBERS:,} files.")
            if _may_be_table(name):
                files.append(File(f"{archive.name}/{name}", self._copy(stream), is_member=True))
        return sorted(files, key=lambda file: file.name)

    def _copy(self, stream: IO[bytes]) -> Path:
        path = self._scratch / os.urandom(8).hex()
        with stream, path.open("wb") as file:
            while block := stream.read(limits.MIB):
                self._bytes += len(block)
                self._check(self._bytes)
                file.write(block)
        return path

    def _check(self, size: int) -> None:
        if size > self._allowance:
            raise AftertasteError(
                f"{self._name} unpacks to more than the limit of "
                f"{self._allowance // limits.MIB:,} MiB. Unpack it first, or save it as CSV."
            )
