"""BLEU-4, ROUGE and BERTScore, on our own tokens: the libraries' defaults drop or lump Hangul."""

from collections.abc import Sequence
from types import SimpleNamespace

import numpy as np

from aftertaste.errors import AftertasteError
from aftertaste.lang import LANGUAGES


def _words(text: str, code: str) -> list[str]:
    """English words, or Korean morphemes."""
    tokens = LANGUAGES[code].tokenize([text])
    return [tokens.forms[form].lower().replace(" ", "") for form in tokens.form]


def bleu(texts: Sequence[str], references: Sequence[str], code: str) -> float:
    """From 0 to 100."""
    from sacrebleu import BLEU

    found, wanted = (
        [" ".join(_words(text, code)) for text in side] for side in (texts, references)
    )
    return BLEU(tokenize="none", force=True).corpus_score(found, [wanted]).score


def rouge(texts: Sequence[str], references: Sequence[str], code: str) -> dict[str, float]:
    """Mean F1."""
    from rouge_score.rouge_scorer import RougeScorer

    kinds = ["rouge1", "rouge2", "rougeL"]
    scorer = RougeScorer(kinds, tokenizer=SimpleNamespace(tokenize=lambda text: _words(text, code)))
    scores = list(map(scorer.score, references, texts))
    return {kind: float(np.mean([score[kind].fmeasure for score in scores])) for kind in kinds}


def bertscore(texts: Sequence[str], references: Sequence[str], encoder: str) -> float:
    """Mean F1, from the layer three quarters of the way up: the ninth of BERT's twelve."""
    from torchmetrics.functional.text import bert_score
    from transformers import AutoConfig

    try:
        layer = max(AutoConfig.from_pretrained(encoder).num_hidden_layers * 3 // 4, 1)
        scores = bert_score(list(texts), list(references), encoder, layer, batch_size=16)
    except OSError as error:
        raise AftertasteError(f"Cannot load {encoder}: {str(error).splitlines()[0]}") from error
    return float(np.nan_to_num(np.asarray(scores["f1"])).mean())
