"""Make a generator's network and tokenizer, new or pretrained, and convert it for decoding."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import transformers
from ctranslate2.converters import TransformersConverter
from tokenizers import AddedToken, Tokenizer, decoders, models, pre_tokenizers, trainers

from aftertaste.errors import AftertasteError
from aftertaste.generate.generator import TOKENIZER
from aftertaste.generate.prompts import CONTROLS, END, SLOT, SLOTS, START
from aftertaste.plumbing.files import replacing

POSITIONS = 160
_WIDTH, _LAYERS, _HEADS = 128, 4, 4
_SPECIALS = [*CONTROLS, *(AddedToken(slot, lstrip=True) for slot in SLOTS)]

# Its advice is about how we call it, and nothing that a user could act on.
transformers.logging.set_verbosity_error()


def _gpt2(tokens: dict[str, Any]) -> Any:
    return transformers.GPT2Config(
        n_positions=POSITIONS,
        n_embd=_WIDTH,
        n_layer=_LAYERS,
        n_head=_HEADS,
        activation_function="relu",
        resid_pdrop=0,
        embd_pdrop=0,
        attn_pdrop=0,
        **tokens,
    )


def _bart(tokens: dict[str, Any]) -> Any:
    shape: dict[str, Any] = {
        "layers": _LAYERS // 2,
        "attention_heads": _HEADS,
        "ffn_dim": 4 * _WIDTH,
    }
    return transformers.BartConfig(
        max_position_embeddings=POSITIONS,
        d_model=_WIDTH,
        activation_function="relu",
        dropout=0,
        decoder_start_token_id=tokens["bos_token_id"],
        forced_eos_token_id=None,
        **{f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in shape.items()},
        **tokens,
    )


ARCHITECTURES = {"gpt2": _gpt2, "bart": _bart}


def train_tokenizer(slotted: Iterable[str], size: int = 3000) -> Tokenizer:
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=size,
        min_frequency=5,
        special_tokens=_SPECIALS,
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    pieces = (SLOT.sub(lambda slot: "\n" if slot[2] else "\n ", text) for text in slotted)
    tokenizer.train_from_iterator(pieces, trainer)
    return tokenizer


@dataclass(frozen=True)
class Network:
    model: Any
    tokenizer: Tokenizer
    pretrained: bool

    @classmethod
    def new(cls, architecture: str, tokenizer: Tokenizer) -> Self:
        start, end = map(tokenizer.token_to_id, (START, END))
        tokens = {"bos_token_id": start, "eos_token_id": end, "pad_token_id": start}
        config = ARCHITECTURES[architecture](tokens | {"vocab_size": tokenizer.get_vocab_size()})
        return cls(_auto_model(config).from_config(config), tokenizer, pretrained=False)

    @classmethod
    def load(cls, base: str) -> Self:
        """From a hub name or a folder. Our own tokens start and end a text, whatever the base's."""
        try:
            config = transformers.AutoConfig.from_pretrained(base)
            model = _auto_model(config).from_pretrained(base, dtype="float32")
            # Not AutoTokenizer, which would take KoGPT-2's for GPT-2's and garble it.
            tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(base).backend_tokenizer
        except (OSError, ValueError) as error:
            raise AftertasteError(f"Cannot load {base}: {str(error).splitlines()[0]}") from error
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.add_special_tokens(_SPECIALS)
        model.resize_token_embeddings(tokenizer.get_vocab_size())
        return cls(model, tokenizer, pretrained=True)

    @property
    def encoder_decoder(self) -> bool:
        return self.model.config.is_encoder_decoder

    def convert(self, folder: Path) -> None:
        """Write the int8 model and the tokenizer into `folder`."""
        wrapped = transformers.PreTrainedTokenizerFast(
            tokenizer_object=self.tokenizer,
            bos_token=START,
            eos_token=END,
            unk_token=END,
            pad_token=END,
        )
        self.model.config.normalize_before = getattr(self.model.config, "normalize_before", False)
        with tempfile.TemporaryDirectory() as scratch:
            self.model.config.save_pretrained(scratch)
            converter = TransformersConverter(scratch)
            converter.load_model = lambda *names, **options: self.model
            converter.load_tokenizer = lambda *names, **options: wrapped
            converted = Path(converter.convert(f"{scratch}/int8", quantization="int8"))
            self.tokenizer.save(str(converted / TOKENIZER), pretty=False)
            for path in converted.iterdir():
                with path.open("rb") as source, replacing(folder / path.name) as target:
                    shutil.copyfileobj(source, target)


def _auto_model(config: Any) -> Any:
    if config.is_encoder_decoder:
        return transformers.AutoModelForSeq2SeqLM
    return transformers.AutoModelForCausalLM
