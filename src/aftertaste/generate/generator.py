"""A trained generator's folder, decoded by CTranslate2."""

import json
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import ctranslate2
import numpy as np
from tokenizers import Tokenizer

from aftertaste.errors import AftertasteError
from aftertaste.generate.prompts import END, Prompt
from aftertaste.plumbing.files import replacing

FORMAT = 1
CARD, TOKENIZER, COPIES = "generator.json", "tokenizer.json", "runs.npy"
LONGEST_SEGMENT = 64  # tokens
SAMPLING = {"sampling_topk": 40, "sampling_topp": 0.9, "sampling_temperature": 0.9}
_SEEDING = threading.Lock()

Sampler = Callable[[Sequence[Prompt]], list[str | None]]


@dataclass(frozen=True)
class Card:
    languages: list[str]
    reads_words: bool  # whether its prompts hold the keywords' words
    encoder_decoder: bool
    format: int = FORMAT

    def write(self, folder: Path) -> None:
        with replacing(folder / CARD) as file:
            file.write(json.dumps(asdict(self)).encode() + b"\n")

    @classmethod
    def read(cls, folder: Path) -> Self:
        content = json.loads((folder / CARD).read_bytes())
        if content["format"] > FORMAT:
            raise AftertasteError(f"{folder} was trained by a later release. Upgrade aftertaste.")
        return cls(**content)


def shipped(code: str) -> Path:
    return Path(__file__).with_name("models") / code


class Generator:
    def __init__(self, folder: Path) -> None:
        if not (folder / CARD).is_file():
            raise AftertasteError(f"{folder} holds no generator. Make one with: aftertaste train")
        self.folder = folder
        try:
            self.card = Card.read(folder)
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
            self.known_runs = np.load(folder / COPIES, mmap_mode="r")
            self._engine()
        except AftertasteError:
            raise
        except Exception as error:  # the tokenizers library raises nothing narrower
            raise AftertasteError(f"The generator in {folder} is damaged: {error}") from error

    @contextmanager
    def sampler(self, seed: int) -> Iterator[Sampler]:
        """Gives a function from prompts to slotted texts; None for one that did not end."""
        # CTranslate2 seeds each thread once, from a global. So a seed needs an engine of its own.
        with _SEEDING:
            ctranslate2.set_random_seed(seed % (2**32 - 1))
            engine = self._engine()
            yield lambda prompts: self._sample(engine, prompts)

    def perplexity(self, prompts: Sequence[Prompt], slotted: Sequence[str]) -> float:
        """Of the texts' tokens, given their prompts."""
        engine, sources = self._engine(), self._sources(prompts)
        targets = [self._tokens(text) for text in slotted]
        if self.card.encoder_decoder:
            results = engine.score_batch(sources, targets, max_batch_size=32)
        else:
            whole = [
                [*source, *target, END] for source, target in zip(sources, targets, strict=True)
            ]
            results = engine.score_batch(whole, max_batch_size=32)
        pairs = zip(results, targets, strict=True)
        scores = [p for result, target in pairs for p in result.log_probs[-len(target) - 1 :]]
        return math.exp(-np.mean(scores))

    def _engine(self) -> Any:
        kind = ctranslate2.Translator if self.card.encoder_decoder else ctranslate2.Generator
        return kind(str(self.folder), compute_type="int8", intra_threads=1)

    def _tokens(self, text: str) -> list[str]:
        # Not the encoding's own `tokens`, in which a slot holds the space before it.
        ids = self.tokenizer.encode(text, add_special_tokens=False).ids
        return [self.tokenizer.id_to_token(number) or END for number in ids]

    def _sources(self, prompts: Sequence[Prompt]) -> list[list[str]]:
        return [self._tokens(prompt.text(self.card.reads_words)) for prompt in prompts]

    def _sample(self, engine: Any, prompts: Sequence[Prompt]) -> list[str | None]:
        sources = self._sources(prompts)
        options = SAMPLING | {"beam_size": 1, "end_token": END, "return_end_token": True}
        if self.card.encoder_decoder:
            results = engine.translate_batch(
                sources, max_decoding_length=LONGEST_SEGMENT, max_batch_size=64, **options
            )
            written = [result.hypotheses[0] for result in results]
        else:
            results = engine.generate_batch(
                sources,
                max_length=LONGEST_SEGMENT + max(map(len, sources)),
                max_batch_size=64,
                **options,
            )
            pairs = zip(results, sources, strict=True)
            written = [result.sequences[0][len(source) :] for result, source in pairs]
        return [self._text(tokens[:-1]) if tokens[-1:] == [END] else None for tokens in written]

    def _text(self, tokens: list[str]) -> str:
        ids = [self.tokenizer.token_to_id(token) or 0 for token in tokens]
        return " ".join(self.tokenizer.decode(ids, skip_special_tokens=False).split())
