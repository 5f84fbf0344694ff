"""Time the shipped generators' decoding beside transformers' `generate`.

python -m benchmarks.drafts en runs/drafts-en

RUN is the folder that `training.drafts.train` left, with the same weights before conversion.
"""

import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import torch
import typer

from aftertaste import Drafter
from aftertaste.generate.generator import LONGEST_SEGMENT, SAMPLING
from aftertaste.generate.networks import Network
from aftertaste.generate.planning import Request
from aftertaste.generate.training import CHECKPOINT, resume
from benchmarks.features import KEYWORDS

CANDIDATES, ROUNDS = 16, 40


def median_ms(work: Callable[[int], object]) -> float:
    def timed(seed: int) -> float:
        started = time.process_time()
        work(seed)
        return 1000 * (time.process_time() - started)

    work(0)
    return statistics.median(map(timed, range(ROUNDS)))


def main(code: str, run: Path) -> None:
    torch.set_num_threads(1)
    drafter, keywords = Drafter(), KEYWORDS[code]
    generator = drafter.generator(code)
    network = Network.new("gpt2", generator.tokenizer)
    resume(torch.optim.AdamW(network.model.parameters()), run / CHECKPOINT)
    plans = [
        Request.read(keywords[n % 4], n % 5 + 1, "long").plan(random.Random(n))
        for n in range(ROUNDS)
    ]

    def theirs(n: int) -> object:
        ids = torch.tensor([generator.tokenizer.encode(plans[n][1].text(False)).ids] * CANDIDATES)
        return network.model.eval().generate(
            ids,
            attention_mask=torch.ones_like(ids),
            do_sample=True,
            max_new_tokens=LONGEST_SEGMENT,
            top_k=SAMPLING["sampling_topk"],
            top_p=SAMPLING["sampling_topp"],
            temperature=SAMPLING["sampling_temperature"],
        )

    with generator.sampler(0) as sample:
        ours = median_ms(lambda n: sample([plans[n][1]] * CANDIDATES))
    peer = median_ms(theirs)
    print(
        f"{CANDIDATES} candidates: {ours:.0f} ms; transformers {peer:.0f} ms ({peer / ours:.1f}x)"
    )


if __name__ == "__main__":
    typer.run(main)
