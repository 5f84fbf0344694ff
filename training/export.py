"""Write a student as int8 ONNX with static scales, so that no result depends on its batch."""

import json
import os
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from aftertaste.analysis.tagger import CLUES, encoder_inputs
from training.examples import Targets
from training.fit import batches_of
from training.student import Student

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
from onnxruntime import quantization

Feed = dict[str, np.ndarray]


class _Encoder(nn.Module):
    """The student with one embedding table, and a head of its own (so a scale) for each output."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        table = student.embeddings(torch.arange(student.vocabulary.size))
        limit = table.abs().flatten()[::7].quantile(0.9999)
        self.table = nn.Embedding.from_pretrained(table.clamp(-limit, limit))
        self.heads = nn.ModuleList(nn.Linear(table.shape[1], size) for size in student.sizes)
        weights, biases = (part.split(student.sizes) for part in student.heads.parameters())
        for head, weight, bias in zip(self.heads, weights, biases, strict=True):
            head.load_state_dict({"weight": weight, "bias": bias})

    def forward(self, keys: Tensor, windows: Tensor) -> tuple[Tensor, ...]:
        word, *clues = (self.table(keys[:, clue]) for clue in range(CLUES))
        states = self.student.encode(sum(clues[1:], clues[0]) + word, windows)
        spans, *labels, evidence = (head(states) for head in self.heads)
        return spans.view(-1, 2, 3), *(logits.argmax(1) for logits in labels), evidence, states


class _Feeds(quantization.CalibrationDataReader):
    def __init__(self, feeds: Iterable[Feed]) -> None:
        self._feeds = iter(feeds)

    def get_next(self) -> Feed | None:
        return next(self._feeds, None)


def _write(model: nn.Module, feeds: list[Feed], outputs: list[str], path: Path) -> None:
    rows = {name: {int(name == "windows"): "rows"} for name in [*feeds[0], *outputs]}
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch) / "exact.onnx"
        example = tuple(map(torch.from_numpy, feeds[0].values()))
        torch.onnx.export(
            model,
            example,
            exact,
            input_names=list(feeds[0]),
            output_names=outputs,
            dynamic_axes=rows,
            dynamo=False,
        )
        quantization.quantize_static(
            exact,
            path,
            _Feeds(feeds),
            quant_format=quantization.QuantFormat.QDQ,
            activation_type=quantization.QuantType.QUInt8,
            per_channel=True,
            reduce_range=True,  # 7-bit weights cannot saturate on processors without VNNI
            nodes_to_exclude=["/heads.4/Gemm"],  # the evidence: 8 bits would show in the scores
        )


@torch.no_grad()
def export(student: Student, samples: Sequence[Targets], folder: Path) -> None:
    """`samples`, a few hundred typical texts with their pairs, set the scales."""
    folder.mkdir(parents=True, exist_ok=True)
    encoder = _Encoder(student.eval())
    token_feeds, pair_feeds = [], []
    for batch in batches_of(samples, 1500, seed=0):
        keys, windows = encoder_inputs(*student.keys_of(batch))
        token_feeds.append({"keys": keys, "windows": windows})
        states = encoder(torch.from_numpy(keys), torch.from_numpy(windows))[-1].numpy()
        firsts = np.cumsum([0, *map(len, batch)])
        ends = np.concatenate(
            [row.pairs[:, :4] + first for row, first in zip(batch, firsts, strict=False)]
        )
        layout = np.concatenate([row.pairs[:, 4:] for row in batch]).astype(np.int64)
        if len(ends):
            pair_feeds.append({"ends": states[ends], "layout": layout})
    outputs = ["spans", "category", "tag", "entity", "evidence", "states"]
    _write(encoder, token_feeds, outputs, folder / "encoder.onnx")
    _write(student.pair_head, pair_feeds, ["polarity"], folder / "pairs.onnx")
    content = json.dumps(student.vocabulary.content, ensure_ascii=False, separators=(",", ":"))
    (folder / "vocabulary.json").write_text(content, encoding="utf-8")
