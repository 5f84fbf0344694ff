"""Keep a workspace's derived tables whole and up to date."""

import logging
from dataclasses import replace

from aftertaste.store import DamagedFile, Derivation, Manifest, Snapshot, Writer

DERIVE_VERSION = 5  # raise it when the tables change, so that workspaces derive them again
_log = logging.getLogger(__name__)


def has_derived(snapshot: Snapshot) -> bool:
    """Whether the derived tables are intact, and of this release's making."""
    derivation = snapshot.manifest.derived
    try:
        return bool(derivation and derivation.version == DERIVE_VERSION and snapshot.derived)
    except DamagedFile:
        return False


def with_derived(writer: Writer, manifest: Manifest) -> Manifest:
    """Derive from what `manifest` names and store the tables, ready to be committed."""
    # A command that only reads should not wait for these to load.
    from aftertaste.build.derive import DeriveSettings, derive
    from aftertaste.progress import progress

    source = Snapshot(writer.folder, manifest)
    settings = DeriveSettings(**manifest.settings["derive"])
    with progress("Building the graph"):
        derived = derive(
            source.reviews(), source.analyses(), source.items(), source.users(), settings
        )
    for note in derived.notes:
        _log.info("%s", note)
    tables = {name: writer.put("derived", t, f"{name}-") for name, t in derived.tables.items()}
    return replace(manifest, derived=Derivation(DERIVE_VERSION, tables))
