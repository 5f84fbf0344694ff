"""The training loop, with checkpoints."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from training.examples import Targets

# Three times as fast as float32 on a processor that has it, and many times slower on one without.
PRECISION = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32


def batches_of(
    rows: Sequence[Targets], tokens: int, seed: int, by_length: bool = False
) -> list[list[Targets]]:
    """Shuffled batches of about `tokens` tokens; `by_length` saves a padding encoder's time."""
    rng = random.Random(seed)
    order = rng.sample(list(rows), len(rows))
    if by_length:
        order.sort(key=len)
    batches: list[list[Targets]] = []
    size = tokens
    for row in order:
        if size >= tokens:
            batches.append([])
            size = 0
        batches[-1].append(row)
        size += len(row)
    rng.shuffle(batches)
    return batches


def fit(
    model: torch.nn.Module,
    optimizer: torch.optim.Optimizer,
    batches: Sequence[Sequence[Targets]],
    checkpoint: Path,
    report: Callable[[], str] = str,
) -> None:
    """Lower `model(batch)`, a loss, over the batches. Resume from `checkpoint` if it exists."""
    steps = len(batches)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.04 * steps), 1.0, 1.6 * (1 - step / steps))
    )
    parts = (model, optimizer, schedule)
    if checkpoint.exists():
        for part, state in zip(parts, torch.load(checkpoint, weights_only=True), strict=True):
            part.load_state_dict(state)
    started, losses = time.monotonic(), []
    for step in range(schedule.last_epoch, steps):
        model.train()
        with torch.autocast("cpu", PRECISION, enabled=torch.float32 != PRECISION):
            loss = model(batches[step])
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if (step + 1) % max(steps // 10, 1) == 0 or step + 1 == steps:
            torch.save([part.state_dict() for part in parts], checkpoint.with_suffix(".partial"))
            checkpoint.with_suffix(".partial").replace(checkpoint)
            model.eval()
            progress = f"step {step + 1}/{steps} {time.monotonic() - started:.0f} s"
            print(f"{progress} loss {sum(losses) / len(losses):.3f} {report()}", flush=True)
            losses.clear()
    model.eval()
