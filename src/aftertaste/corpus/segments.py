"""Turn a reading into corpus rows: segments, each with its label and its keywords."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from aftertaste.analysis.extractors.learned import learned
from aftertaste.analysis.labellers import LABELLERS, intensity, polarity
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.analysis.segmenters import SEGMENTERS
from aftertaste.corpus.keywords import describe, tagged_words
from aftertaste.corpus.privacy import personal
from aftertaste.lang.tokens import Spans, changes

MOST_KEYWORDS = 3
ROLES = ("about", "open", "close", "despite")  # all but the first have no keywords
_KEYWORD = [("text", pa.string()), ("form", pa.string()), ("topic", pa.string())]
SEGMENTS = pa.schema(
    [
        ("review_id", pa.string()),
        ("split", pa.string()),
        ("lang", pa.string()),
        ("role", pa.string()),
        ("text", pa.string()),
        ("intensity", pa.int8()),
        ("keywords", pa.list_(pa.struct([*_KEYWORD, ("grade", pa.int8()), ("start", pa.int32())]))),
    ]
)


def segment_rows(reading: Reading) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Each segment's review, and its fields; None for one that holds personal details."""
    tokens, code = reading.tokens, reading.language.code
    label = LABELLERS[reading.settings.labeller]
    segments = reading.trimmed(SEGMENTERS[reading.settings.segmenter](reading))
    scores = label(reading, segments)
    found = learned(reading)
    words = tagged_words(reading, found)

    spans = _keyword_spans(found, segments)
    grades = intensity(label(reading, reading.clauses_around(spans))).tolist()
    keywords = describe(reading, words, spans, grades)
    own = Spans(*(np.searchsorted(spans.first, end) for end in (segments.first, segments.stop)))

    review = tokens.text[segments.first]
    role = np.where(
        changes(review), "open", np.where(changes(polarity(scores)), "despite", "close")
    )
    private = segments.sum(personal(reading, words))
    for row, (text, grade) in enumerate(
        zip(reading.strings(segments), intensity(scores), strict=True)
    ):
        first, stop = segments.first[row], segments.stop[row]
        if private[row]:
            yield review[row], None
            continue
        named = [
            vars(keywords[at]) | {"start": tokens.start[spans.first[at]] - tokens.start[first]}
            for at in range(own.first[row], own.stop[row])[:MOST_KEYWORDS]
            if spans.stop[at] <= stop
        ]
        fields = {"lang": code, "text": text, "intensity": grade, "keywords": named}
        yield review[row], fields | {"role": "about" if named else str(role[row])}


def _keyword_spans(found: Findings, segments: Spans) -> Spans:
    """The features, in order. Every other time, a keyword is given as a customer might type it:
    with the opinion before it ("soggy fries"), or as the opinion alone ("delicious")."""
    feature, opinion = found.feature, found.opinion
    owner = np.searchsorted(segments.first, feature.first, "right") - 1
    typed = (segments.stop - segments.first)[owner] % 2 == 0
    joined = typed & opinion.present & (opinion.stop == feature.first)
    first = np.where(feature.present & ~joined, feature.first, opinion.first)
    stop = np.where(feature.present, feature.stop, opinion.stop)
    wanted = np.flatnonzero(feature.present | typed & ~np.isin(owner, owner[feature.present]))
    spans = Spans(first, stop)[wanted[np.argsort(first[wanted], kind="stable")]]
    reached = np.maximum.accumulate(np.append(0, spans.stop))[:-1]
    return spans[spans.first >= reached]
