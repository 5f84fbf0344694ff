"""The manifest: the one file of a workspace that changes."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any

from aftertaste.errors import AftertasteError
from aftertaste.plumbing.files import replacing

FORMAT = 1
MANIFEST, PROBLEMS = "manifest.json", "problems.csv"
FOLDERS = ("reviews", "analyses", "attributes", "derived")


@dataclass(frozen=True)
class StoredFile:
    path: str  # from the workspace's folder
    checksum: str


@dataclass(frozen=True)
class Part:
    """Some reviews, and their analyses in the same order."""

    rows: int
    reviews: StoredFile
    analyses: StoredFile


@dataclass(frozen=True)
class Derivation:
    """The tables computed from everything else, and the version of the code that made them."""

    version: int
    tables: dict[str, StoredFile]


@dataclass(frozen=True)
class Manifest:
    parts: tuple[Part, ...] = ()
    attributes: dict[str, StoredFile] = field(default_factory=dict)  # "items" and "users"
    settings: dict[str, dict[str, Any]] = field(default_factory=dict)  # "analysis" and "derive"
    fingerprint: str | None = None  # of the analyzer; None until a build has finished
    derived: Derivation | None = None
    forgetting: tuple[str, ...] = ()  # users whose removal has begun

    def files(self) -> list[StoredFile]:
        parts = [file for part in self.parts for file in (part.reviews, part.analyses)]
        derived = self.derived.tables.values() if self.derived else ()
        return [*parts, *self.attributes.values(), *derived]


def write_manifest(folder: Path, manifest: Manifest) -> None:
    content = {"product": "aftertaste", "format": FORMAT, **asdict(manifest)}
    with replacing(folder / MANIFEST) as file:
        file.write(json.dumps(content, ensure_ascii=False, indent=1).encode() + b"\n")


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        content = json.loads(path.read_bytes())
        if not isinstance(content, dict) or content.get("product") != "aftertaste":
            raise AftertasteError(f"{folder} is not a workspace: {MANIFEST} is another program's.")
        if content["format"] > FORMAT:
            raise AftertasteError(
                f"{folder} has workspace format {content['format']}, and this release reads up to "
                f"{FORMAT}. Upgrade aftertaste."
            )
        return _parse(content)
    except (FileNotFoundError, NotADirectoryError):
        raise AftertasteError(
            f"{folder} is not a workspace. Make one with: aftertaste build FILE -w FOLDER"
        ) from None
    except OSError as error:
        raise AftertasteError(f"Cannot read {path}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AftertasteError(f"{path} is damaged. Restore it from a backup.") from error


def _parse(content: dict[str, Any]) -> Manifest:
    derived = content["derived"]
    return Manifest(
        parts=tuple(
            Part(part["rows"], _stored(part["reviews"]), _stored(part["analyses"]))
            for part in content["parts"]
        ),
        attributes=_named(content["attributes"]),
        settings=content["settings"],
        fingerprint=content["fingerprint"],
        derived=derived and Derivation(derived["version"], _named(derived["tables"])),
        forgetting=tuple(content["forgetting"]),
    )


def _named(entries: dict[str, dict[str, str]]) -> dict[str, StoredFile]:
    return {name: _stored(entry) for name, entry in entries.items()}


def _stored(entry: dict[str, str]) -> StoredFile:
    folder, name = PurePosixPath(entry["path"]).parts
    if folder not in FOLDERS or "\\" in name:
        raise ValueError(f"{entry['path']} lies outside the workspace")
    return StoredFile(entry["path"], entry["checksum"])


def stamp(folder: Path) -> object:
    """Changes with every commit, and costs far less than reading the manifest."""
    try:
        status = (folder / MANIFEST).stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
