"""Vectors of features, from which FSIMILAR is drawn."""

from collections.abc import Iterator
from typing import Protocol

import numpy as np

from aftertaste.graph.edges import Edges
from aftertaste.graph.evidence import Evidence
from aftertaste.graph.matrices import (
    principal_axes,
    reciprocal,
    scaled,
    strongest,
    unit_rows,
    with_values,
)
from aftertaste.graph.neighbours import similar
from aftertaste.lang import lemmas
from aftertaste.lang.tokens import Flags, Floats, Ints
from aftertaste.schema import CATEGORIES

FEWEST_REVIEWS = 5  # the vector of a feature in fewer reviews is noise
NEIGHBOURS = 30
WIDTH = 96
CONTEXTS = 3000
MOST_REVIEWS = 300_000  # an even sample of more is as good, and bounds the memory


class Vectors(Protocol):
    def __call__(self, evidence: Evidence, written: Flags, features: Ints) -> Floats:
        """A row for each of `features`, most discussed first, from the reviews `written`."""


def cooccurrence(evidence: Evidence, written: Flags, features: Ints) -> Floats:
    """Factorise the positive pointwise mutual information of features named in one review."""
    named = evidence.mentions(np.flatnonzero(_sample(written)))[:, features]
    together = named.T.tocsr() @ named[:, :CONTEXTS]
    rows, columns = together.sum(axis=1), together.sum(axis=0)
    lift = scaled(together, reciprocal(rows), reciprocal(columns) * columns.sum())
    # One shared review proves little, however rare the two features are.
    information = np.log(lift.data).clip(0) * together.data / (together.data + 2)
    profiles = unit_rows(strongest(with_values(together, information), 200))
    return profiles @ principal_axes(profiles, WIDTH)


def word2vec(evidence: Evidence, written: Flags, features: Ints) -> Floats:
    """The paper's choice, trained on the workspace's text. A phrase is the mean of its words."""
    from gensim.models import Word2Vec

    def batches() -> Iterator[list[list[str]]]:
        sampled = iter(_sample(written))
        for batch in evidence.texts():
            yield lemmas([text for text in batch["text"].to_pylist() if next(sampled) and text])

    shared: dict[str, str] = {}  # one string a word, not one a token
    reviews = [[shared.setdefault(w, w) for w in words] for batch in batches() for words in batch]
    # One worker, because several make the result differ from run to run.
    model = Word2Vec(reviews, vector_size=WIDTH, min_count=1, epochs=2, workers=1, seed=0)
    phrases = lemmas(evidence.features["key"].take(features).to_pylist())
    return np.array([model.wv.get_mean_vector(words or [""]) for words in phrases])


def _sample(written: Flags) -> Flags:
    return written & (written.cumsum() % (written.sum() // MOST_REVIEWS + 1) == 0)


VECTORS: dict[str, Vectors] = {"cooccurrence": cooccurrence, "word2vec": word2vec}


def similar_features(
    evidence: Evidence, written: Flags, mentions: Floats, vectors: Vectors
) -> Edges:
    discussed = mentions >= FEWEST_REVIEWS
    discussed[: len(CATEGORIES)] = False
    view = np.zeros((len(discussed), WIDTH), np.float32)
    if discussed.any():
        found = vectors(evidence, written, np.flatnonzero(discussed))
        view[discussed, : found.shape[1]] = unit_rows(found)
    return similar(NEIGHBOURS, cosine=view)
