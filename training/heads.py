"""The heads and the loss that teacher and student share, over a batch of packed tokens."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from aftertaste.analysis.pairing import LAYOUT_SIZE
from aftertaste.lang.tokens import Spans
from training.examples import UNPAIRED, Targets


@dataclass
class Outputs:
    """The token heads' logits."""

    spans: Tensor  # (tokens, 2, 3)
    labels: list[Tensor]  # category, then part of speech and entity where the network has them
    evidence: Tensor  # (tokens, 2): a lean from the middle of the scale, and its weight


class PairHead(nn.Module):
    """Says whether a feature and an opinion belong together and, if so, with which polarity."""

    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.feature = nn.Linear(2 * width, inner)
        self.opinion = nn.Linear(2 * width, inner)
        self.layout = nn.Embedding(LAYOUT_SIZE, inner // 4)
        self.mix = nn.Linear(4 * inner, inner)
        self.polarity = nn.Linear(inner, UNPAIRED + 1)

    def forward(self, ends: Tensor, layout: Tensor) -> Tensor:
        """`ends` is (pairs, 4, width): the states of both spans' first and last tokens."""
        feature = self.feature(ends[:, :2].flatten(1)).relu()
        opinion = self.opinion(ends[:, 2:].flatten(1)).relu()
        parts = [feature, opinion, feature * opinion, self.layout(layout).flatten(1)]
        logits: Tensor = self.polarity(self.mix(torch.cat(parts, 1)).relu())
        return logits


def pooled_scores(evidence: Tensor, spans: Spans) -> Tensor:
    """Each span's score: the weighted mean of its tokens' leans, as `Reading.score` takes it."""
    token, owner = (torch.from_numpy(part) for part in spans.members())
    lean, weight = evidence.float()[token].unbind(1)
    weight = weight.sigmoid() + 1e-3
    total = torch.zeros(len(spans))
    return 3 + total.index_add(0, owner, weight * 2.5 * lean.tanh()) / total.index_add(
        0, owner, weight
    )


def loss_of(
    batch: Sequence[Targets], states: Tensor, outputs: Outputs, pair_head: PairHead
) -> Tensor:
    """The mean loss for each text, with every kind of label that the batch holds."""

    def packed(name: str) -> Tensor:
        return torch.from_numpy(np.concatenate([getattr(row, name) for row in batch]))

    firsts = np.cumsum([0, *(len(row) for row in batch[:-1])])

    def shift(name: str) -> Tensor:
        return torch.from_numpy(np.repeat(firsts, [len(getattr(row, name)) for row in batch]))[
            :, None
        ]

    loss = -(packed("spans") * outputs.spans.float().log_softmax(-1)).sum()
    labels = packed("labels").long()
    for column, (logits, weight) in enumerate(zip(outputs.labels, (0.3, 0.3, 0.1), strict=False)):
        wanted = labels[:, column]
        loss += weight * functional.cross_entropy(
            logits.float(), wanted, ignore_index=-1, reduction="sum"
        )

    pairs = packed("pairs").long()
    logits = pair_head(functional.embedding(pairs[:, :4] + shift("pairs"), states), pairs[:, 4:])
    loss -= 0.6 * (packed("polarities") * logits.float().log_softmax(-1)).sum()

    scored = (packed("scored") + shift("scored")).numpy()
    scores = pooled_scores(outputs.evidence, Spans(*scored.T))
    inside = scores.detach().clamp(*packed("score_ranges").unbind(1))
    loss += 1.2 * functional.smooth_l1_loss(scores, inside, reduction="sum", beta=0.3)
    return loss / len(batch)
