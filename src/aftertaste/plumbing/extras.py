"""The optional parts of the install."""

from importlib.util import find_spec

from aftertaste.errors import AftertasteError

_MODULES = {
    "ray": ("ray", "aiohttp", "pandas"),
    "train": ("torch", "transformers", "torchmetrics", "sklearn", "sacrebleu", "rouge_score"),
    "word2vec": ("gensim",),
}


def need_extra(extra: str, purpose: str) -> None:
    if not all(map(find_spec, _MODULES[extra])):
        raise AftertasteError(
            f'{purpose} needs an extra. In the checkout, run: pip install ".[{extra}]"'
        )
