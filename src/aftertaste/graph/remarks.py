"""Flatten analyses into remarks: one row for each opinion or plain mention."""

from itertools import compress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.graph.edges import whole
from aftertaste.schema import CATEGORIES, POLARITIES

NEGATIVE, NEUTRAL, POSITIVE, MENTIONED = range(4)  # a remark's tone; the first three as POLARITIES

_KEY = pa.dictionary(pa.int32(), pa.string())
REMARKS = pa.schema(
    [
        ("review", pa.int32()),
        ("key", _KEY),  # the feature; null where it is implied
        ("descriptor", _KEY),
        ("category", pa.int8()),  # position in CATEGORIES; -1 for a mention
        ("tone", pa.int8()),
        ("intensity", pa.int8()),  # 0 for a mention
        ("start", pa.int32()),  # of the quote in the review's text
        ("stop", pa.int32()),
        ("merit", pa.uint8()),  # how good a quote it makes
    ]
)
SPELLINGS = pa.schema([("key", pa.string()), ("spelling", pa.string()), ("uses", pa.int64())])


def flatten(
    analyses: pa.Table, texts: list[str], ratings: np.ndarray, first_review: int
) -> tuple[pa.Table, pa.Table]:
    """The REMARKS of a batch, in the order of its reviews, and the SPELLINGS of their features."""
    opinions, mentions = whole(analyses["opinions"]), whole(analyses["mentions"])
    judged, review = opinions.flatten(), pc.list_parent_indices(opinions).to_numpy()
    own_texts = [texts[row] for row in review.tolist()]
    quotes = judged.field("quote").fill_null("")
    start = np.fromiter(map(str.find, own_texts, quotes.to_pylist()), np.int32, len(review))
    length = pc.utf8_length(quotes).to_numpy()
    tone = _positions(judged.field("polarity"), POLARITIES)
    # A quote is safest where the review's stars agree with it and words carry the opinion.
    agreement = np.nan_to_num((ratings[review] - 3) * (tone - NEUTRAL))
    strength = np.nan_to_num(abs(judged.field("score").to_numpy(zero_copy_only=False) - 3))
    worded = judged.field("opinion_span").is_valid().to_numpy(zero_copy_only=False)
    merit = (
        _readability(pc.binary_length(quotes).to_numpy())
        + 40
        + 15 * np.clip(agreement, -2, 1)
        + 20 * strength
        + 30 * worded
    )
    merit -= 20 * pc.match_substring_regex(quotes, "^[a-z]").to_numpy(
        zero_copy_only=False
    )  # mid-sentence
    merit *= np.where(pc.match_substring(quotes, "?").to_numpy(zero_copy_only=False), 0.5, 1)
    from_opinions = [
        review + first_review,
        judged.field("feature").dictionary_encode(),
        judged.field("descriptor").dictionary_encode(),
        _positions(judged.field("category"), CATEGORIES),
        tone,
        judged.field("intensity"),
        start,
        start + length,
        merit.clip(0).astype(np.uint8),
    ]

    named, review = mentions.flatten(), pc.list_parent_indices(mentions).to_numpy()
    start, stop = named.field("quote_span").flatten().to_numpy().reshape(-1, 2).T
    merit = _readability(stop - start) + 20 + 10 * np.nan_to_num(ratings[review] - 3).clip(-2, 2)
    from_mentions = [
        review + first_review,
        named.field("feature").dictionary_encode(),
        pa.nulls(len(named), _KEY),
        np.full(len(named), -1),
        np.full(len(named), MENTIONED),
        np.zeros(len(named), np.int8),
        start,
        stop,
        merit.astype(np.uint8),
    ]
    parts = [pa.table(columns, schema=REMARKS) for columns in (from_opinions, from_mentions)]
    return pa.concat_tables(parts).sort_by("review"), _spellings(judged, own_texts)


def _positions(values: pa.Array, choices: tuple[str, ...]) -> np.ndarray:
    return pc.index_in(values, pa.array(choices)).fill_null(-1).to_numpy()


def _readability(length: np.ndarray) -> np.ndarray:
    """Highest for a quote that fits on a line yet says something."""
    return np.interp(length, [0, 12, 35, 80, 130, 200], [0, 45, 90, 90, 45, 0])


def _spellings(opinions: pa.StructArray, texts: list[str]) -> pa.Table:
    """Count how each key is written, so that reasons can say "fries" and not "fry"."""
    spans = opinions.field("feature_span")
    named = spans.is_valid().to_numpy(zero_copy_only=False)
    bounds = spans.flatten().to_numpy().reshape(-1, 2).T.tolist()
    written = [
        text[start:end] for text, start, end in zip(compress(texts, named), *bounds, strict=True)
    ]
    spelled = pc.binary_join(
        pc.utf8_split_whitespace(pc.utf8_lower(pa.array(written, pa.string()))), " "
    )
    uses = pa.table([opinions.field("feature").filter(named), spelled], SPELLINGS.names[:2])
    counts = uses.drop_null().group_by(uses.column_names).aggregate([([], "count_all")])
    return counts.rename_columns(SPELLINGS.names)
