"""Pretrained vectors for the student's words, so that it can read words that it never met."""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from aftertaste.lang.tokens import Floats

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def principal(vectors: torch.Tensor, width: int) -> Floats:
    """The main components, partly whitened, at about unit variance."""
    centred = vectors.float() - vectors.float().mean(0)
    variances, axes = torch.linalg.eigh(centred.T @ centred / len(centred))
    reduced = centred @ axes[:, -width:] / variances[-width:] ** 0.25
    return np.asarray(reduced / reduced.std())


def minilm_vectors(words: Sequence[str], width: int) -> Floats:
    """The mean of each word's WordPiece embeddings."""
    pieces = AutoTokenizer.from_pretrained(MINILM)(list(words), add_special_tokens=False)[
        "input_ids"
    ]
    table = AutoModel.from_pretrained(MINILM).get_input_embeddings().weight.detach()
    vectors = torch.stack([table[ids or [0]].mean(0) for ids in pieces])
    return principal(torch.nn.functional.normalize(vectors), width)
