"""Compare the extractors' time and number of keywords, as Ahmad et al. (2022) do."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.analysis import Analyzer
from aftertaste.errors import AftertasteError
from aftertaste.ingest import Source, open_inputs
from aftertaste.read_options import ReadOptions


def sample_reviews(source: Source, count: int, seed: int, options: ReadOptions) -> pa.Table:
    """Draw reviews with text at random, in one pass and without holding the file."""
    rng = np.random.default_rng(seed)
    sample = pa.table({"text": pa.array([], pa.string()), "draw": pa.array([], pa.float64())})
    with open_inputs([source], options, every_row=True) as inputs:
        for batch in inputs.reviews():
            texts = batch["text"].drop_null()
            drawn = pa.table([texts, rng.random(len(texts))], schema=sample.schema)
            sample = pa.concat_tables([sample, drawn]).sort_by("draw")[:count]
    if not len(sample):
        raise AftertasteError(f"{source} has no review with text.")
    return sample


def evaluate_keywords(reviews: pa.Table, methods: Sequence[str]) -> Iterator[dict[str, Any]]:
    """Each method's figures on one core. An untimed first run loads models and fills caches."""
    for analyzer in [Analyzer(method) for method in methods]:
        analyzer(reviews)
        started = time.process_time()
        analyses = analyzer(reviews)
        seconds = time.process_time() - started
        keywords = pc.struct_field(pc.list_flatten(analyses["opinions"]), "feature").drop_null()
        yield {
            "method": analyzer.settings.method,
            "reviews": pc.count(analyses["score"]).as_py(),
            "keywords": len(keywords),
            "distinct": len(keywords.unique()),
            "cpu_seconds": seconds,
        }
