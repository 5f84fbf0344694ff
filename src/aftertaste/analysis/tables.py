"""Turn a reading into rows of `schema.ANALYSES`: offsets, quotes, keys and intensities."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste import schema
from aftertaste.analysis.categories import categories
from aftertaste.analysis.extractors import EXTRACTORS
from aftertaste.analysis.labellers import LABELLERS, intensity, polarity
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.analysis.segmenters import SEGMENTERS
from aftertaste.lang.tokens import Floats, Ints, Spans


def results(reading: Reading) -> dict[str, pa.Array]:
    """The columns that only a review that was read has."""
    settings = reading.settings
    label = LABELLERS[settings.labeller]
    segments = SEGMENTERS[settings.segmenter](reading)
    found = EXTRACTORS[settings.method](reading)
    segment_fields = {"span": _offsets(reading, segments), **_graded(label(reading, segments))}
    columns = {
        **_graded(label(reading, reading.reviews)),
        "segments": _by_review(reading, segments.first, segment_fields, schema.SEGMENT),
        "opinions": _opinions(reading, found),
    }
    return (
        columns | {"mentions": _mentions(reading, found.mentions)} if settings.mentions else columns
    )


def _opinions(reading: Reading, found: Findings) -> pa.Array:
    fields = {
        "feature": pa.array(found.key, pa.string()),
        "category": pa.array(schema.CATEGORIES).take(categories(reading, found)),
        "feature_span": _offsets(reading, found.feature),
        "opinion_span": _offsets(reading, found.opinion),
        **_graded(found.score),
        "polarity": pa.array(schema.POLARITIES).take(polarity(found.score)),
        "quote": pa.array(reading.strings(reading.trimmed(found.quote)), pa.string()),
        "descriptor": _descriptors(reading, found.opinion),
    }
    return _by_review(reading, found.quote.first, fields, schema.OPINION)


def _mentions(reading: Reading, mentions: Spans) -> pa.Array:
    """Each thing once a review, where it is first named."""
    mentions = mentions[np.argsort(mentions.first)]
    keys = map(reading.language.feature_key, reading.strings(mentions))
    first: dict[tuple[int, str], int] = {}
    for row, (text, key) in enumerate(
        zip(reading.tokens.text[mentions.first].tolist(), keys, strict=True)
    ):
        if key:
            first.setdefault((text, key), row)
    mentions = mentions[np.array(list(first.values()), np.int64)]
    fields = {
        "feature": pa.array([key for _, key in first], pa.string()),
        "quote_span": _offsets(reading, reading.trimmed(reading.clauses_around(mentions))),
    }
    return _by_review(reading, mentions.first, fields, schema.MENTION)


def _descriptors(reading: Reading, opinions: Spans) -> pa.Array:
    """The opinion's lemmas, after "not" if a negator is among or beside them."""
    negators = reading.role("negator")
    words = reading.phrases(
        opinions, ["" if lemma in negators else lemma for lemma in reading.lemmas]
    )
    is_negator = np.array([lemma in negators for lemma in reading.lemmas], bool)[
        reading.tokens.form
    ]
    beside = Spans(opinions.first, np.maximum(opinions.stop, opinions.first + 1))
    negated = reading.clauses_around(beside, reading.language.negation_reach).sum(is_negator) > 0
    signed = pc.if_else(negated, pc.binary_join_element_wise("not", words, " "), words)
    return pc.if_else(pc.equal(words, ""), None, signed)


def _graded(scores: Floats) -> dict[str, pa.Array]:
    scores = scores.astype(np.float64)
    return {"score": pa.array(scores.round(2)), "intensity": pa.array(intensity(scores))}


def _offsets(reading: Reading, spans: Spans) -> pa.Array:
    given = spans[spans.present]
    bounds = np.stack([reading.tokens.start[given.first], reading.tokens.end[given.last]], 1)
    offsets = np.append(0, np.cumsum(2 * spans.present)).astype(np.int32)
    return pa.ListArray.from_arrays(
        offsets, bounds.astype(np.int32).ravel(), mask=pa.array(~spans.present)
    )


def _by_review(
    reading: Reading, token: Ints, fields: dict[str, pa.Array], kind: pa.StructType
) -> pa.Array:
    """Group records, given in order with a token of each, into one list a review."""
    records = pa.StructArray.from_arrays([fields[field.name] for field in kind], fields=list(kind))
    offsets = np.searchsorted(reading.tokens.text[token], np.arange(len(reading.texts) + 1))
    return pa.ListArray.from_arrays(offsets.astype(np.int32), records)
