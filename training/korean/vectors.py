"""Kiwi's own morpheme embeddings, so that the network can read words that it never met."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch

from aftertaste.lang.korean import Korean
from aftertaste.lang.korean.morphemes import kiwi
from aftertaste.lang.tokens import Floats
from training.english.vectors import principal
from training.korean.topics import things, topics

_RANK, _WIDTH = 220, 160
_DERIVING = ("하", "되", "스럽", "시키", "롭", "받", "당하")
_MORPHEMES = 70_000  # Kiwi's language model knows about this many, the commonest first
_ANCHORS = range(300, 12_000, 36)
_OPEN_CLASSES = ("NNG", "NNP", "VA", "VV", "XR", "MAG", "IC")


@cache
def _ids() -> dict[str, int]:
    """Kiwi's id for each word, spelled as the network sees it."""
    ids: dict[str, int] = {}
    for number in range(_MORPHEMES):
        morpheme = kiwi().morpheme(number)
        ids.setdefault(
            Korean.spelling(f"{morpheme.form}/{morpheme.tag.partition('-')[0]}")[0], number
        )
    return ids


def extra_words(count: int = 12_000) -> list[str]:
    """The commonest content words, those nearest to our topics, and adjectives from their roots."""
    seeds = [f"{thing}/NNG" for thing in things()]
    seeds += [f"{word.stem}/{word.kind}" for topic in topics().values() for word in topic.words]
    numbers = set(range(count))
    for seed in {_id_of(word) for word in seeds} - {None}:
        numbers.update(near.id for near in kiwi().most_similar_morphemes(seed, 25))
    words = []
    for word, number in _ids().items():
        tag = kiwi().morpheme(number).tag
        if number in numbers and tag.startswith(_OPEN_CLASSES):
            words += [word, word.replace("/NNG", "하/VA")] if tag == "XR" else [word]
    return words


def _id_of(word: str) -> int | None:
    """A derived word reads as its root, and a compound noun as its end."""
    stem, _, tag = word.rpartition("/")
    roots = [
        stem.removesuffix(suffix) for suffix in _DERIVING if stem[1:-1] and stem.endswith(suffix)
    ]
    endings = [stem[at:] for at in range(1, len(stem) - 1)] if tag == "NNG" else []
    guesses = [
        *(f"{root}/NNG" for root in roots),
        word,
        *(f"{root}/MAG" for root in roots),
        *(f"{ending}/NNG" for ending in endings),
    ]
    return next((_ids()[guess] for guess in guesses if guess in _ids()), None)


def kiwi_vectors(words: list[str]) -> Floats:
    """Kiwi gives only cosines; those to a fixed set of anchors determine the vectors (Nyström)."""

    def cosines(numbers: Sequence[int]) -> Floats:
        similarity = kiwi().morpheme_similarity
        return np.nan_to_num(
            [[similarity(number, anchor) for anchor in _ANCHORS] for number in numbers]
        )

    ids = {row: number for row, word in enumerate(words) if (number := _id_of(word)) is not None}
    variances, axes = np.linalg.eigh(cosines(_ANCHORS))
    found = cosines(list(ids.values())) @ axes[:, -_RANK:] / np.sqrt(variances[-_RANK:])
    found = principal(torch.from_numpy(found), _WIDTH)
    vectors = np.zeros((len(words), _WIDTH))
    # Rare words lie close together; at one length, what tells them apart counts as much.
    vectors[list(ids)] = found / found.std(1, keepdims=True) * 0.5
    return vectors
