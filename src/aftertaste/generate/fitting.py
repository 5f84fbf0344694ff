"""Train a generator on a corpus, in a folder from which a stopped run resumes."""

import json
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from aftertaste.errors import AftertasteError, choose
from aftertaste.generate.generator import Generator
from aftertaste.generate.prompts import Prompt, slotted_text
from aftertaste.plumbing.extras import need_extra
from aftertaste.plumbing.files import replacing
from aftertaste.settings import ARCHITECTURES, RECIPES

FEWEST_SEGMENTS = 50
_PLAN, _CORPUS = "training.json", "corpus.parquet"


@dataclass(frozen=True)
class Plan:
    """What must stay the same for a run to resume."""

    recipe: str = "default"
    architecture: str | None = None  # from scratch; GPT-2 unless given
    base: str | None = None
    tokenizer: str | None = None  # another generator's folder

    def __post_init__(self) -> None:
        choose("recipe", self.recipe, dict.fromkeys(RECIPES))
        choose("architecture", self.architecture or "gpt2", dict.fromkeys(ARCHITECTURES))
        if self.base and (self.architecture or self.tokenizer):
            raise AftertasteError("--base brings its own architecture and tokenizer.")


def fit(
    make_corpus: Callable[[], pa.Table],
    folder: Path,
    plan: Plan,
    minutes: float,
    clock: Callable[[], float] = time.monotonic,
) -> None:
    """The corpus is made once and kept in the folder, beside the checkpoint."""
    if not 0 < minutes < 1e6:
        raise AftertasteError(f"--minutes must be above 0, not {minutes}.")
    _check_folder(folder, plan)
    need_extra("train", "Training")
    import torch

    from aftertaste.generate.networks import Network, train_tokenizer
    from aftertaste.generate.training import train

    torch.manual_seed(0)
    network = Network.load(plan.base) if plan.base else None
    tokenizer = Generator(Path(plan.tokenizer).expanduser()).tokenizer if plan.tokenizer else None
    if not (folder / _CORPUS).exists():
        _store(make_corpus().filter(pc.field("split") == "train"), folder, plan)
    rows = pq.read_table(folder / _CORPUS).to_pylist()
    examples = [(Prompt.of_row(row), slotted_text(row)) for row in rows]
    if network is None:
        tokenizer = tokenizer or train_tokenizer(text for _, text in examples)
        network = Network.new(plan.architecture or "gpt2", tokenizer)
    train(network, examples, (row["text"] for row in rows), folder, minutes, clock=clock)


def _check_folder(folder: Path, plan: Plan) -> None:
    if (folder / _PLAN).is_file():
        if (begun := (folder / _PLAN).read_text(encoding="utf-8")) != json.dumps(asdict(plan)):
            raise AftertasteError(f"{folder} was begun with {begun}. Give those, or a new folder.")
    elif folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise AftertasteError(f"{folder} is neither empty nor a training run. Give a new folder.")


def _store(corpus: pa.Table, folder: Path, plan: Plan) -> None:
    if len(corpus) < FEWEST_SEGMENTS:
        raise AftertasteError(
            f"The {plan.recipe} recipe gives {len(corpus)} segments to train on; "
            f"{FEWEST_SEGMENTS} is the least. Add reviews, or draft without --model."
        )
    with replacing(folder / _PLAN) as file:
        file.write(json.dumps(asdict(plan)).encode())
    with replacing(folder / _CORPUS) as file:
        pq.write_table(corpus, file)
