"""Export reviews and opinions, each as one flat table."""

from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.output import write_tables
from aftertaste.store import Snapshot

_LANG = pa.field("lang", pa.string())
_ABOUT_REVIEW = [field for field in schema.REVIEWS if field.name != "text"]
REVIEWS = schema.REVIEWS.append(_LANG)
OPINIONS = pa.schema([*_ABOUT_REVIEW, _LANG, *schema.OPINION])


def export_reviews(snapshot: Snapshot, output: Path) -> int:
    tables = (
        reviews.append_column(_LANG, analyses["lang"])
        for reviews, analyses in snapshot.parts(["lang"])
    )
    return write_tables(tables, REVIEWS, output, [snapshot.folder])


def export_opinions(snapshot: Snapshot, output: Path) -> int:
    return write_tables(_opinions(snapshot), OPINIONS, output, [snapshot.folder])


def _opinions(snapshot: Snapshot) -> Iterator[pa.Table]:
    for reviews, analyses in snapshot.parts(["lang", "opinions"]):
        opinions = analyses["opinions"].combine_chunks()
        about = reviews.drop_columns("text").append_column(_LANG, analyses["lang"])
        repeated = about.take(pc.list_parent_indices(opinions))
        said = opinions.flatten().cast(schema.OPINION).flatten()
        yield pa.table([*repeated.columns, *said], schema=OPINIONS)
