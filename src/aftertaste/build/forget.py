"""Remove a user from every file of a workspace.

The request is committed first. Whoever opens the workspace next finishes it, if this process
could not.
"""

from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.build.refresh import with_derived
from aftertaste.errors import AftertasteError
from aftertaste.plumbing.files import writing
from aftertaste.store import Part, Snapshot, Writer, open_writer


def forget(folder: Path, user: str) -> int:
    """Returns the number of reviews removed."""
    with open_writer(folder) as writer:
        before = writer.snapshot.manifest
        # An unfinished build may have stored the user where no manifest shows it.
        unfinished = before.forgetting or before.derived is None or writer.has_uncommitted_reviews()
        if not _has_user(writer.snapshot, user) and not unfinished:
            raise AftertasteError(f"{folder} has no user {user!r}, so nothing was removed.")
        writer.commit(replace(before, forgetting=(*before.forgetting, user)))
        finish_forgetting(writer)
        after = writer.snapshot.manifest
        if after.fingerprint is not None:
            writer.commit(with_derived(writer, after))
    return sum(part.rows for part in before.parts) - sum(part.rows for part in after.parts)


def finish_forgetting(writer: Writer) -> None:
    """Carry out the committed requests. This leaves the workspace without derived tables."""
    manifest = writer.snapshot.manifest
    if not manifest.forgetting:
        return
    users = pa.array(manifest.forgetting, pa.string())
    parts = [_without(writer, part, users) for part in manifest.parts]
    attributes = dict(manifest.attributes)
    if "users" in attributes:
        table = writer.snapshot.users()
        attributes["users"] = writer.put("attributes", table.filter(_others(table, users)))
    kept = tuple(part for part in parts if part)
    writer.commit(replace(manifest, parts=kept, attributes=attributes, derived=None))
    with writing(writer.problems):
        writer.problems.unlink(missing_ok=True)  # its reasons quote cells
    writer.sweep()
    writer.commit(replace(writer.snapshot.manifest, forgetting=()))


def _has_user(snapshot: Snapshot, user: str) -> bool:
    """Reads every part, so that a damaged one is named before anything changes."""
    tables = [snapshot.read(part.reviews, ["user"]) for part in snapshot.manifest.parts]
    return any(pc.any(pc.equal(table["user"], user)).as_py() for table in tables)


def _without(writer: Writer, part: Part, users: pa.Array) -> Part | None:
    snapshot = writer.snapshot
    others = _others(snapshot.read(part.reviews, ["user"]), users)
    if not (rows := pc.sum(others).as_py()):
        return None
    if rows == part.rows:
        return part
    reviews = writer.put("reviews", snapshot.read(part.reviews).filter(others))
    if not snapshot.is_intact(part.analyses):  # the next build analyses the part again
        (writer.folder / part.analyses.path).unlink(missing_ok=True)
        return Part(rows, reviews, part.analyses)
    analyses = snapshot.read(part.analyses).filter(others)
    fingerprint = snapshot.manifest.fingerprint or ""
    return Part(rows, reviews, writer.put_analyses(reviews, fingerprint, analyses))


def _others(table: pa.Table, users: pa.Array) -> pa.ChunkedArray:
    return pc.invert(pc.is_in(table["user"], users))
