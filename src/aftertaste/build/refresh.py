"""Keep a workspace's derived tables whole and up to date."""

from dataclasses import replace

from aftertaste.store import DamagedFile, Derivation, Manifest, Snapshot, Writer

DERIVE_VERSION = 7  # raise it when the tables change, so that workspaces derive them again


def has_derived(snapshot: Snapshot, *, thorough: bool = False) -> bool:
    """Whether the derived tables are of this release's making, and intact.

    If `thorough`, even the sealed files are read to the end.
    """
    derivation = snapshot.manifest.derived
    if derivation is None or derivation.version != DERIVE_VERSION:
        return False
    if thorough:
        return all(map(snapshot.is_intact, derivation.tables.values()))
    try:
        return bool(snapshot.derived)
    except DamagedFile:
        return False


def with_derived(writer: Writer, manifest: Manifest) -> Manifest:
    """Derive from what `manifest` names and store the tables, ready to be committed."""
    # A command that only reads should not wait for these to load.
    from aftertaste.build.derive import Derivable, DeriveSettings
    from aftertaste.plumbing.progress import progress

    source = Snapshot(writer.folder, manifest)
    settings = DeriveSettings(**manifest.settings["derive"])
    files = {}
    with progress("Building the graph"):
        Derivable(
            source.reviews(), source.analyses(), source.items(), source.users(), settings
        ).derive(lambda name, batches: files.update({name: writer.put_derived(name, batches)}))
    return replace(manifest, derived=Derivation(DERIVE_VERSION, dict(sorted(files.items()))))
