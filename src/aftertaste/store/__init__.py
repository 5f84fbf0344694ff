"""The workspace on disk: files that never change, and a manifest that names them."""

from aftertaste.store.manifest import Derivation, Manifest, Part, StoredFile
from aftertaste.store.snapshot import DamagedFile, Snapshot
from aftertaste.store.writer import Busy, Writer, open_writer

__all__ = [
    "Busy",
    "DamagedFile",
    "Derivation",
    "Manifest",
    "Part",
    "Snapshot",
    "StoredFile",
    "Writer",
    "open_writer",
]
