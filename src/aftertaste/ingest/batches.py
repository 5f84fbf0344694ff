"""The size of a batch, which is also that of a workspace's part."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.ingest.limits import MIB

BATCH_ROWS = 2_000
_BATCH_BYTES = 16 * MIB


def in_batches(tables: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Regroup rows into batches that suit the analyzer, and are fewer if their texts are long."""
    rest = None
    for table in tables:
        rest = table if rest is None else pa.concat_tables([rest, table])
        while len(rest):
            sizes = pc.binary_length(rest["text"][:BATCH_ROWS]).fill_null(0).to_numpy()
            fitting = max(1, int(np.searchsorted(np.cumsum(sizes), _BATCH_BYTES)))
            if fitting == len(rest) < BATCH_ROWS:
                break
            # `take` copies, where a slice would send the whole block to a worker.
            yield rest.slice(0, fitting).take(np.arange(fitting))
            rest = rest.slice(fitting)
    if rest is not None and len(rest):
        yield rest.take(np.arange(len(rest)))
