"""The small network that ships: dilated convolutions over packed tokens, in any language."""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aftertaste.analysis.tagger import CLUES, DILATIONS, EDGE, Vocabulary, encoder_inputs
from aftertaste.lang.language import Language
from aftertaste.lang.tokens import Floats, Ints
from aftertaste.schema import CATEGORIES
from training.examples import Targets
from training.fit import PRECISION, batches_of, fit
from training.heads import Outputs, PairHead, loss_of


def vocabulary_of(
    language: Language,
    rows: Sequence[Targets],
    words: Sequence[str] = (),
    tags: Sequence[str] = ("X",),
    entities: Sequence[str] = ("O",),
) -> tuple[Vocabulary, int]:
    """The clues frequent enough to learn, then the other `words`; and where those begin."""
    clues: Counter[str] = Counter()
    for form, count in Counter(form for row in rows for form in row.forms).items():
        clues.update({f"{n}{clue}": count for n, clue in enumerate(language.spelling(form))})
    known = {f"0{word}" for word in words}
    learned = [key for key, count in clues.most_common() if count >= (4 if key in known else 12)]
    keys = learned + sorted(known - set(learned))
    content = {"keys": keys, "tags": list(tags), "entities": list(entities)}
    return Vocabulary(language, content), EDGE + 1 + len(learned)


class Student(nn.Module):
    """A key's embedding is its projected pretrained vector plus, if frequent, one of its own."""

    pretrained: Tensor

    def __init__(
        self,
        vocabulary: Vocabulary,
        learned: int,
        vectors_of: Callable[[list[str]], Floats],
        width: int = 128,
        dilations: Sequence[int] = (1, 2, 4, 8, 1),
        dropout: float = 0.1,
    ) -> None:
        super().__init__()
        self.vocabulary, self.dropout = vocabulary, dropout
        self.windows = [DILATIONS.index(step) for step in dilations]
        words = {
            row: key[1:]
            for row, key in enumerate(vocabulary.content["keys"], EDGE + 1)
            if key[0] == "0"
        }
        vectors = torch.from_numpy(vectors_of(list(words.values()))).float()
        self.register_buffer("pretrained", torch.zeros(vocabulary.size, vectors.shape[1]))
        self.pretrained[list(words)] = vectors
        self.project = nn.Linear(vectors.shape[1], width, bias=False)
        self.own = nn.Parameter(0.02 * torch.randn(learned, width))
        self.layers = nn.ModuleList(nn.Linear(3 * width, width) for _ in dilations)
        self.sizes = [
            6,
            len(CATEGORIES),
            len(vocabulary.content["tags"]),
            len(vocabulary.content["entities"]),
            2,
        ]
        self.heads = nn.Linear(width, sum(self.sizes))
        self.pair_head = PairHead(width, 96)

    def embeddings(self, keys: Tensor) -> Tensor:
        own = functional.embedding(keys.clamp(max=len(self.own) - 1), self.own)
        return self.project(self.pretrained[keys]) + own * (keys < len(self.own))[:, None]

    def encode(self, states: Tensor, windows: Tensor) -> Tensor:
        for layer, window in zip(self.layers, self.windows, strict=True):
            states = states + layer(functional.embedding(windows[window], states).flatten(1)).relu()
        return states

    def keys_of(self, batch: Sequence[Targets]) -> tuple[Ints, Ints]:
        """The batch's keys and its running sentence numbers."""
        keys = self.vocabulary.keys([form for row in batch for form in row.forms])
        sentence = np.concatenate(
            [row.sentence.astype(np.int64) + (n << 16) for n, row in enumerate(batch)]
        )
        return keys, sentence

    def forward(self, batch: Sequence[Targets]) -> Tensor:
        keys, sentence = self.keys_of(batch)
        # Hidden clues teach it to read unknown words, and any capitals, by their context.
        hidden = np.random.random(keys.shape) < [0.03, 0.1, 0.1, 0.1]
        keys = np.where(hidden, np.arange(CLUES), keys)
        keys, windows = map(torch.from_numpy, encoder_inputs(keys, sentence))
        distinct, place = keys.unique(return_inverse=True)
        table = functional.dropout(self.embeddings(distinct).float(), self.dropout)
        states = functional.embedding_bag(place, table, mode="sum").to(PRECISION)
        states = self.encode(states, windows)[:-1]
        spans, *labels, evidence = self.heads(states).split(self.sizes, 1)
        return loss_of(
            batch, states, Outputs(spans.view(-1, 2, 3), labels, evidence), self.pair_head
        )


def train_student(
    student: Student,
    epochs: Sequence[Sequence[Targets]],
    checkpoint: Path,
    report: Callable[[], str] = str,
    rate: float = 3e-3,
) -> None:
    batches = [batch for seed, rows in enumerate(epochs) for batch in batches_of(rows, 1500, seed)]
    optimizer = torch.optim.AdamW(
        student.parameters(), rate, betas=(0.9, 0.98), weight_decay=0.03, fused=True
    )
    fit(student, optimizer, batches, checkpoint, report)
