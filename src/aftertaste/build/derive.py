"""Derive the graph and the recommender's models from reviews and their analyses.

Together the tables are several times the size of the text, so each is handed on as soon as it is
made, and what only it needed is let go.
"""

import logging
import mmap
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import chain
from multiprocessing.pool import ThreadPool
from tempfile import TemporaryFile
from threading import Event
from typing import TYPE_CHECKING

import pyarrow as pa
import scipy.linalg  # noqa: F401  # so that its BLAS is there to be limited
from loky import cpu_count
from threadpoolctl import threadpool_limits

from aftertaste.errors import choose
from aftertaste.graph.archive import archive_tables
from aftertaste.graph.evidence import gather
from aftertaste.graph.moment import Moment
from aftertaste.graph.stored import graph_tables, quoted_belongs_to
from aftertaste.graph.vectors import VECTORS
from aftertaste.plumbing.extras import need_extra
from aftertaste.recommend.model import signal_tables, strategy_tables
from aftertaste.recommend.training import choose_strategy
from aftertaste.recommend.wishes.index import index_tables

if TYPE_CHECKING:
    from pyarrow.dataset import Dataset

_log = logging.getLogger(__name__)
Keep = Callable[[str, pa.RecordBatchReader], object]


@dataclass(frozen=True)
class DeriveSettings:
    vectors: str = "cooccurrence"

    def __post_init__(self) -> None:
        choose("kind of vectors", self.vectors, VECTORS)
        if self.vectors == "word2vec":
            need_extra("word2vec", "--vectors word2vec")


@dataclass(frozen=True)
class Derivable:
    """`analyses` has a row for each of `reviews`, in the same order."""

    reviews: "Dataset"
    analyses: "Dataset"
    items: pa.Table
    users: pa.Table
    settings: DeriveSettings = DeriveSettings()

    def tables(self) -> dict[str, pa.Table]:
        """Mapped from a nameless file, so they neither fill memory nor outlive the process."""
        starts = {}
        with TemporaryFile() as file:

            def append(name: str, batches: pa.RecordBatchReader) -> None:
                starts[name] = file.tell()
                with pa.ipc.new_stream(file, batches.schema) as writer:
                    for batch in batches:
                        writer.write_batch(batch)

            self.derive(append)
            file.flush()
            content = pa.py_buffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return {name: pa.ipc.open_stream(content[at:]).read_all() for name, at in starts.items()}

    def derive(self, keep: Keep) -> None:
        """Give each table to `keep`, one after another but not all from the same thread."""
        stopped = Event()

        def keep_all(tables: Iterable[tuple[str, pa.Table]]) -> None:
            for name, table in tables:
                if stopped.is_set():  # a thread outlives Ctrl-C, and must write nothing after it
                    return
                keep(name, table.combine_chunks().to_reader())  # readers want one piece
                del table

        evidence, remarks = gather(self.reviews, self.analyses, self.items, self.users)
        keep("texts", evidence.texts())
        keep_all(archive_tables(evidence, remarks).items())
        if not (evidence.item >= 0).any():
            _log.info("The reviews name no items, so there is nothing to recommend.")
            return
        keep_all(index_tables(evidence, remarks))
        keep_all([("belongs_to", quoted_belongs_to(Moment(evidence), remarks).to_table())])
        del remarks
        pa.default_memory_pool().release_unused()

        def keep_present() -> None:
            present = Moment(evidence, vectors=VECTORS[self.settings.vectors])
            keep_all(chain(graph_tables(present), signal_tables(present)))

        # The moments are fitted apart, mostly in SciPy. Two at once is what memory allows.
        with threadpool_limits(1), ThreadPool(min(2, cpu_count())) as pool:
            kept = pool.apply_async(keep_present)
            try:
                strategy, network, note = choose_strategy(evidence, pool)
                kept.get()
            except BaseException:
                stopped.set()
                raise
        keep_all(strategy_tables(strategy, network))
        _log.info("%s", note)
