"""Fine-tune RoBERTa on the pooled sets, with a pair of span taggers for each set's convention."""

import random
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import typer
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from aftertaste.lang.english.tokenizer import tokenize
from aftertaste.schema import CATEGORIES
from training.english.sets import labelled_sets
from training.examples import Example, Targets, encode
from training.fit import batches_of, fit
from training.heads import Outputs, PairHead, loss_of

BASE = "FacebookAI/roberta-base"
CONVENTIONS = ("aste", "semeval", "mams", "asqp", "memd", "oats", "written")
_FROZEN_LAYERS = 3
_LONGEST = 64  # tokens
# How many rows of each set a stage draws; a small set repeats.
_STAGES = {
    "broad": {
        "aste": 3600, "aste-laptops": 900, "semeval": 1800, "mams": 1100, "asqp": 1000,
        "memd": 2200, "memd-other": 500, "oats": 700, "dynasent": 4000, "sst": 700,
        "vader": 500, "zomato": 1200,
    },
    "focused": {
        "aste": 3600, "aste-laptops": 700, "semeval": 1000, "mams": 400, "asqp": 700, "memd": 600,
        "oats": 200, "dynasent": 2000, "zomato": 700, "written": 3000,
    },
    "polish": {
        "aste": 6000, "aste-laptops": 600, "semeval": 500, "mams": 150, "asqp": 600,
        "dynasent": 700, "zomato": 200, "written": 1800,
    },
}  # fmt: skip


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.encoder = AutoModel.from_pretrained(
            BASE, add_pooling_layer=False, attention_probs_dropout_prob=0
        )
        for frozen in (self.encoder.embeddings, *self.encoder.encoder.layer[:_FROZEN_LAYERS]):
            frozen.requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.shared_spans = nn.Linear(width, 6)
        self.own_spans = nn.Linear(width, 6 * len(CONVENTIONS))
        self.category = nn.Linear(width, len(CATEGORIES))
        self.evidence = nn.Linear(width, 2)
        self.pair_head = PairHead(width, 256)

    def states(self, texts: Sequence[str], starts: Sequence[np.ndarray]) -> Tensor:
        """The packed states of the sub-words in which our tokens start."""
        batch = self.tokenizer(
            [f" {text}" for text in texts],
            padding=True,
            truncation=True,
            return_offsets_mapping=True,
            return_tensors="np",
        )
        ends = np.maximum.accumulate(batch["offset_mapping"][:, :, 1], axis=1)
        width = ends.shape[1]
        rows = [
            np.minimum(np.searchsorted(ends[i], start + 1, "right"), width - 1) + i * width
            for i, start in enumerate(starts)
        ]
        hidden = self.encoder(
            torch.from_numpy(batch["input_ids"]), torch.from_numpy(batch["attention_mask"])
        )[0]
        return nn.functional.embedding(torch.from_numpy(np.concatenate(rows)), hidden.flatten(0, 1))

    def span_logits(self, states: Tensor) -> Tensor:
        """(tokens, conventions, 2, 3)"""
        logits: Tensor = self.shared_spans(states).view(-1, 1, 2, 3) + self.own_spans(states).view(
            len(states), -1, 2, 3
        )
        return logits

    def forward(self, batch: Sequence[Targets]) -> Tensor:
        states = self.states([row.text for row in batch], [row.offsets[:, 0] for row in batch])
        conventions = [
            CONVENTIONS.index(row.source) if row.source in CONVENTIONS else 0 for row in batch
        ]
        convention = torch.from_numpy(np.repeat(conventions, [len(row) for row in batch]))
        spans = self.span_logits(states)[torch.arange(len(states)), convention]
        return loss_of(
            batch,
            states,
            Outputs(spans, [self.category(states)], self.evidence(states)),
            self.pair_head,
        )


def _draw(examples: list[Example], count: int, rng: random.Random) -> list[Targets]:
    rows = [row for row in encode(examples, tokenize) if len(row) <= _LONGEST]
    return rows * (count // len(rows)) + rng.sample(rows, count % len(rows))


def main(data: Path, run: Path) -> None:
    """Train the teacher on DATA/en and leave it in RUN/teacher.pt."""
    run.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    sets = labelled_sets(data / "en")
    teacher = Teacher()
    for stage, counts in _STAGES.items():
        rng = random.Random(stage)
        rows = [row for name, count in counts.items() for row in _draw(sets[name], count, rng)]
        print(f"{stage}: {sum(map(len, rows)):,} tokens", flush=True)
        heads = [p for name, p in teacher.named_parameters() if not name.startswith("encoder.")]
        body = [p for p in teacher.encoder.parameters() if p.requires_grad]
        groups = [{"params": body, "lr": 5e-5}, {"params": heads, "lr": 6e-4}]
        optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        fit(
            teacher,
            optimizer,
            batches_of(rows, 450, 0, by_length=True),
            run / f"teacher-{stage}.pt",
        )
    torch.save(teacher.state_dict(), run / "teacher.pt")


if __name__ == "__main__":
    typer.run(main)
