"""Open a workspace for reading, first mending what an interruption or an upgrade left."""

import logging
from pathlib import Path

from aftertaste.build.forget import finish_forgetting
from aftertaste.build.refresh import has_derived, with_derived
from aftertaste.errors import Unavailable
from aftertaste.store import Snapshot, open_writer

_log = logging.getLogger(__name__)


def latest(folder: Path, *, derived: bool = True, mend: bool = True) -> Snapshot:
    """The current snapshot. Without `derived`, only its reviews and analyses are promised."""
    snapshot = Snapshot.open(folder)
    if not snapshot.manifest.forgetting and (not derived or has_derived(snapshot)):
        return snapshot
    if not mend:
        raise Unavailable(
            "The workspace's graph is not ready. If that lasts, run: aftertaste build -w DIR"
        )
    with open_writer(folder) as writer:
        finish_forgetting(writer)
        if derived and not has_derived(writer.snapshot):
            _log.warning("Rebuilding the graph of %s, which is damaged or out of date.", folder)
            writer.commit(with_derived(writer, writer.snapshot.manifest))
        return writer.snapshot
