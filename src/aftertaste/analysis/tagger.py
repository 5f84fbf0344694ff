"""Run a language's int8 network over packed tokens."""

import json
import os
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from aftertaste.analysis.pairing import Candidates
from aftertaste.lang import LANGUAGES
from aftertaste.lang.datafiles import data_folder
from aftertaste.lang.language import Language
from aftertaste.lang.tokens import Floats, Ints, Tokens, changes
from aftertaste.plumbing.threads import spread

DILATIONS = (1, 2, 4, 8)
CLUES = 4  # the entries of `Language.spelling`
EDGE = CLUES  # the key of the row that stands for "past the sentence"; those below it, for unknown
# Small enough that a layer's input stays in the processor's cache.
_TOKENS_A_CALL = 1024
_PAIRS_A_CALL = 256


@dataclass(frozen=True)
class Tagged:
    """What the network says of each token."""

    feature_tags: Ints  # outside, begin or inside
    opinion_tags: Ints
    category: Ints
    part_of_speech: Ints
    entity: Ints
    lean: Floats  # from the middle of the scale
    weight: Floats  # how much that lean counts in a span's score
    states: Floats  # (tokens, width), for the pair head


def encoder_inputs(keys: Ints, sentence: Ints) -> tuple[Ints, Ints]:
    """Add the edge row to `keys`, and list each row's window: (dilations, rows, 3)."""
    edge = len(sentence)
    own = np.arange(edge + 1, dtype=np.int64)
    windows = np.full((len(DILATIONS), edge + 1, 3), edge, np.int64)
    windows[:, :, 1] = own
    for window, step in zip(windows, DILATIONS, strict=True):
        linked = np.flatnonzero(sentence[step:] == sentence[:-step])
        window[linked + step, 0] = linked
        window[linked, 2] = linked + step
    return np.vstack([keys, np.full((1, CLUES), EDGE)]), windows


class Vocabulary:
    """The embedding rows of a form's clues, and the names of the network's labels."""

    def __init__(self, language: Language, content: dict[str, list[str]]) -> None:
        self.content = content
        self.size = EDGE + 1 + len(content["keys"])
        rows = {key: row for row, key in enumerate(content["keys"], EDGE + 1)}

        @lru_cache(maxsize=1 << 17)
        def keys(form: str) -> tuple[int, ...]:
            return tuple(
                rows.get(f"{n}{clue}", n) for n, clue in enumerate(language.spelling(form))
            )

        self._keys = keys

    def keys(self, forms: list[str]) -> Ints:
        return np.array([self._keys(form) for form in forms], np.int64).reshape(-1, CLUES)


class Tagger:
    def __init__(self, language: Language, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the cores get whole calls, or whole batches
        self._encoder, self._pairs = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in ("encoder.onnx", "pairs.onnx")
        )
        self._width = self._pairs.get_inputs()[0].shape[-1]
        content = json.loads((folder / "vocabulary.json").read_text(encoding="utf-8"))
        self.vocabulary = Vocabulary(language, content)
        self.tags: list[str] = content["tags"]
        self.entities: list[str] = content["entities"]

    def tag(self, tokens: Tokens) -> Tagged:
        keys = self.vocabulary.keys(tokens.forms)[tokens.form]
        starts = np.flatnonzero(changes(tokens.sentence))
        cuts = [*starts[changes(starts // _TOKENS_A_CALL)], len(tokens)]
        states = np.empty((len(tokens), self._width), np.float32)

        def encode(rows: slice) -> list[Floats]:
            inputs = encoder_inputs(keys[rows], tokens.sentence[rows])
            named = dict(zip(("keys", "windows"), inputs, strict=True))
            *heads, states[rows] = (output[:-1] for output in self._encoder.run(None, named))
            return heads

        outputs = spread(encode, [slice(*bounds) for bounds in pairwise(cuts)])
        spans, category, tag, entity, evidence = map(np.concatenate, zip(*outputs, strict=True))
        feature_tags, opinion_tags = _span_tags(spans).T
        return Tagged(
            feature_tags=feature_tags,
            opinion_tags=opinion_tags,
            category=category,
            part_of_speech=tag,
            entity=entity,
            lean=2.5 * np.tanh(evidence[:, 0]),
            weight=1 / (1 + np.exp(-evidence[:, 1])) + 1e-3,
            states=states,
        )

    def judge(self, tagged: Tagged, candidates: Candidates) -> Floats:
        """Each candidate's probabilities: negative, neutral, positive, or no pair at all."""

        def pair(first: int) -> Floats:
            rows = slice(first, first + _PAIRS_A_CALL)
            ends = tagged.states.take(candidates.ends[rows], axis=0)
            inputs = {"ends": ends, "layout": candidates.layout[rows].astype(np.int64)}
            return self._pairs.run(None, inputs)[0]

        logits = spread(pair, range(0, len(candidates.ends), _PAIRS_A_CALL))
        odds = np.exp(np.concatenate([np.zeros((0, 4), np.float32), *logits]))
        return odds / odds.sum(1, keepdims=True)


def _span_tags(logits: Floats) -> Ints:
    """A doubtful token is let into a span, as the pair head can still turn the span down."""
    outside, begin, inside = np.exp(logits).transpose(2, 0, 1)
    return (1.4 * (begin + inside) > outside) * (1 + (inside > begin))


def model_folder(code: str) -> Path:
    return data_folder(code) / "model"


@cache
def tagger_for(code: str) -> Tagger:
    return Tagger(LANGUAGES[code], model_folder(code))
