"""Turn users' files and data frames into checked tables of reviews, items and users."""

from aftertaste.ingest.batches import in_batches
from aftertaste.ingest.identity import KnownReviews
from aftertaste.ingest.inputs import Inputs, open_inputs, read_table
from aftertaste.ingest.sources import Source
from aftertaste.ingest.tally import Tally

__all__ = ["Inputs", "KnownReviews", "Source", "Tally", "in_batches", "open_inputs", "read_table"]
