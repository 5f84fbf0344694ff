"""Tell whether two rows are the same review.

Workspaces store these hashes, so the way that they are computed must never change.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]


def digests(
    user: pa.Array, item: pa.Array, stars: pa.Array, text: pa.Array, day: pa.Array
) -> Hashes:
    """A hash of each review's content, the same in every format and with any line ends."""
    thousandths = pc.round(pc.multiply(stars, 1000)).cast(pa.int32())
    fields = [user, item, thousandths.cast(pa.string()), day.cast(pa.int32()).cast(pa.string())]
    facts = pc.binary_join_element_wise(*fields, "\x1f", null_handling="replace")
    texts = [content.replace(b"\r", b"").strip() for content in _as_bytes(text)]
    hashes = map(xxh3_64_intdigest, texts, _hashes(facts).tolist())  # seeded with the facts
    return np.fromiter(hashes, np.uint64, len(text))


def content_ids(digest: Hashes, repeat: NDArray[np.int64]) -> pa.Array:
    """Ids for rows that have none. `repeat` counts the identical rows before each."""
    if not repeat.any():
        return _hexadecimal(digest)
    suffix = pa.array(repeat + 1, mask=repeat == 0).cast(pa.string())
    return pc.binary_join_element_wise(_hexadecimal(digest), suffix, "-", null_handling="skip")


class HashCounter:
    """Counts hashes in eight bytes each: sorted runs, merged as they grow."""

    def __init__(self) -> None:
        self._runs: list[Hashes] = []

    def add(self, hashes: Hashes) -> NDArray[np.int64]:
        """Add the hashes in order, and say how often each had been added before."""
        order = np.argsort(hashes, kind="stable")
        run = hashes[order]
        earlier = np.arange(len(run)) - np.searchsorted(run, run)
        for old in self._runs:
            first = np.searchsorted(old, run)
            found = np.flatnonzero(old[np.minimum(first, len(old) - 1)] == run)
            earlier[found] += np.searchsorted(old, run[found], "right") - first[found]
        while self._runs and len(self._runs[-1]) <= 2 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort()
        self._runs += [run] * bool(len(run))
        counts = np.empty_like(earlier)
        counts[order] = earlier
        return counts


class KnownReviews:
    """The reviews seen so far, in a workspace and in the files being added to it."""

    def __init__(self) -> None:
        self._ids = HashCounter()
        self._ids_with_content = HashCounter()
        self.renamed = 0

    def remember(self, stored: pa.Table) -> None:
        """Know a workspace's reviews both as they were read and as they are exported.

        The two differ where a relative date was resolved.
        """
        ids, as_read = _hashes(stored["review_id"]), stored["digest"].to_numpy()
        fields = (stored[name] for name in ("user", "item", "stars", "text", "date"))
        as_exported = digests(*fields)
        self._ids.add(ids)
        self._ids_with_content.add(np.union1d(ids + as_read, ids + as_exported))

    def admit(self, reviews: pa.Table) -> pa.Table:
        """Drop the rows that are known, and remember the others.

        A different review under a known id is kept, since two files often both count from 1.
        Its id gains a suffix made from its content.
        """
        ids, digest = _hashes(reviews["review_id"]), reviews["digest"].to_numpy()
        is_new = self._ids_with_content.add(ids + digest) == 0
        clashes = np.zeros(len(reviews), bool)
        clashes[is_new] = self._ids.add(ids[is_new]) > 0
        if clashes.any():
            own = reviews["review_id"].combine_chunks()
            longer = pc.binary_join_element_wise(own, _hexadecimal(digest), "~")
            reviews = reviews.set_column(0, reviews.field(0), pc.if_else(clashes, longer, own))
            is_new[clashes] = self._ids_with_content.add((_hashes(longer) + digest)[clashes]) == 0
            self._ids.add(_hashes(longer)[clashes])
            self.renamed += int((clashes & is_new).sum())
        return reviews if is_new.all() else reviews.filter(is_new)


def _hashes(cells: pa.Array) -> Hashes:
    return np.fromiter(map(xxh3_64_intdigest, _as_bytes(cells)), np.uint64, len(cells))


def _as_bytes(cells: pa.Array) -> NDArray[np.object_]:
    contents = cells.cast(pa.binary()).to_numpy(zero_copy_only=False)
    contents[cells.is_null().to_numpy(zero_copy_only=False)] = b""
    return contents


def _hexadecimal(hashes: Hashes) -> pa.Array:
    digits = pa.py_buffer(hashes.astype(">u8").tobytes().hex().encode())
    offsets = pa.py_buffer(np.arange(0, 16 * len(hashes) + 1, 16, dtype=np.int32))
    return pa.StringArray.from_buffers(len(hashes), offsets, digits)
