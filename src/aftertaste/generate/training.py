"""One training loop for decoders (GPT-2) and encoder-decoders (BART), on a budget of time."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, islice
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from torch.nn.utils.rnn import pad_sequence

from aftertaste.errors import AftertasteError
from aftertaste.generate.copying import fingerprints
from aftertaste.generate.generator import COPIES, LONGEST_SEGMENT, Card
from aftertaste.generate.networks import POSITIONS, Network
from aftertaste.generate.prompts import END, Prompt
from aftertaste.plumbing.files import replacing
from aftertaste.plumbing.progress import progress

CHECKPOINT = "checkpoint.safetensors"
_log = logging.getLogger(__name__)
_TOKENS_A_BATCH = 1000
_SECONDS_A_CHECKPOINT = 60
_UNSCORED = -100

Example = tuple[Prompt, str]  # and its slotted text
_Encoded = tuple[list[int], list[int]]


def train(
    network: Network,
    examples: Sequence[Example],
    sources: Iterable[str],
    folder: Path,
    minutes: float,
    reads_words: bool = True,
    clock: Callable[[], float] = time.monotonic,
) -> None:
    """Train until `minutes` are spent, earlier runs' included, and leave a generator in `folder`.

    `sources` are the customers' texts, which drafts must not copy.
    """
    encoded = _encode(network, examples, reads_words)
    model = network.model.to("cuda" if torch.cuda.is_available() else "cpu").train()
    peak = 2e-4 if network.pretrained else 1e-3 if network.encoder_decoder else 3e-3
    optimizer = torch.optim.AdamW(model.parameters(), peak, betas=(0.9, 0.98), fused=True)
    step, spent = resume(optimizer, folder / CHECKPOINT)
    budget, losses = 60 * minutes, []
    with progress("Training", round(budget)) as advance:
        advance(round(spent))
        for batch in islice(_batches(encoded), step, None):
            if spent >= budget:
                break
            started, before = clock(), spent
            warmth = max((step + 1) / 50, 20 * spent / budget)  # a large model may make few steps
            rate = min(warmth, 1, 2 * (1 - spent / budget))
            optimizer.param_groups[0]["lr"] = peak * rate
            inputs = _tensors(batch, network.encoder_decoder)
            loss = model(**{name: t.to(model.device) for name, t in inputs.items()}).loss
            optimizer.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimizer.step()
            losses.append(loss.item())
            step, spent = step + 1, spent + clock() - started
            advance(round(spent) - round(before))
            if spent >= budget or spent // _SECONDS_A_CHECKPOINT > before // _SECONDS_A_CHECKPOINT:
                _save(optimizer, folder / CHECKPOINT, step, spent)
                _log.info("%.1f min, step %d, loss %.3f", spent / 60, step, np.mean(losses))
                losses.clear()

    model.cpu().eval()
    network.convert(folder)
    with replacing(folder / COPIES) as file:
        np.save(file, fingerprints(sources))
    languages = sorted({prompt.lang for prompt, _ in examples})
    Card(languages, reads_words, network.encoder_decoder).write(folder)


def _encode(network: Network, examples: Sequence[Example], reads_words: bool) -> list[_Encoded]:
    """Texts longer than a draft's segment may be are left out."""
    texts = [
        text for prompt, slotted in examples for text in (prompt.text(reads_words), slotted + END)
    ]
    ids = [
        row.ids
        for first in range(0, len(texts), 10_000)
        for row in network.tokenizer.encode_batch_fast(texts[first : first + 10_000], False, False)
    ]
    encoded = [
        (source, target)
        for source, target in zip(ids[::2], ids[1::2], strict=True)
        if len(target) <= LONGEST_SEGMENT and len(source) <= POSITIONS - LONGEST_SEGMENT
    ]
    if not encoded:
        raise AftertasteError(
            f"No segment is as short as {LONGEST_SEGMENT} tokens. Try --recipe ssln."
        )
    return encoded


def _batches(encoded: list[_Encoded]) -> Iterator[list[_Encoded]]:
    """Endless, and the same in every run. A batch's rows are of like length, to save padding."""
    lengths = np.array([len(source) + len(target) for source, target in encoded])
    for epoch in count():
        random = np.random.default_rng(epoch)
        order = np.argsort(lengths * random.uniform(1, 1.4, len(lengths)))
        cuts = np.flatnonzero(np.diff(np.cumsum(lengths[order]) // _TOKENS_A_BATCH)) + 1
        batches = np.split(order, cuts)
        for number in random.permutation(len(batches)):
            yield [encoded[row] for row in batches[number]]


def _tensors(batch: list[_Encoded], encoder_decoder: bool) -> dict[str, torch.Tensor]:
    """Only the text is scored, never its prompt."""

    def padded(rows: Iterable[list[int]], padding: int) -> torch.Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, padding)

    if encoder_decoder:
        return {
            "input_ids": padded((source for source, _ in batch), 0),
            "attention_mask": padded(([1] * len(source) for source, _ in batch), 0),
            "labels": padded((target for _, target in batch), _UNSCORED),
        }
    return {
        "input_ids": padded((source + target for source, target in batch), 0),
        "labels": padded(
            ([_UNSCORED] * len(source) + target for source, target in batch), _UNSCORED
        ),
    }


def _save(optimizer: torch.optim.Optimizer, path: Path, step: int, spent: float) -> None:
    tensors = {"progress": torch.tensor([step, spent], dtype=torch.float64)}
    for number, weight in enumerate(optimizer.param_groups[0]["params"]):
        state = {"weight": weight.data, **optimizer.state[weight]}
        tensors |= {f"{number}.{name}": tensor.contiguous() for name, tensor in state.items()}
    with replacing(path) as file:
        file.write(safetensors.torch.save(tensors))


def resume(optimizer: torch.optim.Optimizer, path: Path) -> tuple[int, float]:
    """Restore the weights and the optimizer. Gives the steps made and the seconds spent."""
    if not path.exists():
        return 0, 0
    tensors = safetensors.torch.load_file(path)
    step, spent = tensors.pop("progress").tolist()
    weights = optimizer.param_groups[0]["params"]
    for key, tensor in tensors.items():
        number, name = key.split(".")
        weight = weights[int(number)]
        if name == "weight":
            weight.data.copy_(tensor)
        else:
            optimizer.state[weight][name] = tensor.to(weight.device, copy=True)
    _log.info("Resuming after %.1f minutes.", spent / 60)
    return int(step), spent
