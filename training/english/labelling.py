"""Let the teacher label text in the product's convention, with soft labels."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from aftertaste.analysis.pairing import candidates, spans_from_tags
from aftertaste.lang.english.tokenizer import tokenize
from aftertaste.lang.tokens import Floats, Spans, Tokens
from training.english.teacher import CONVENTIONS, Teacher
from training.examples import UNPAIRED, Example, Targets, each_tokenized, targets_of
from training.heads import pooled_scores

_POSSIBLE = 0.25  # doubtful spans are candidates too, so that the student learns to refuse them


def _states(teacher: Teacher, texts: Sequence[str], tokens: Tokens) -> Tensor:
    """Every token's state, read a sentence at a time in batches of one length."""
    sentences = Spans.of_groups(tokens.sentence)
    order = np.argsort(sentences.stop - sentences.first)
    group = np.cumsum((sentences.stop - sentences.first)[order]) // 1000
    states = torch.zeros(len(tokens), teacher.encoder.config.hidden_size)
    for rows in np.split(order, np.flatnonzero(np.diff(group)) + 1):
        batch = sentences[rows]
        bounds = list(zip(batch.first, batch.stop, strict=True))
        pieces = [texts[tokens.text[a]][tokens.start[a] : tokens.end[b - 1]] for a, b in bounds]
        starts = [tokens.start[a:b] - tokens.start[a] for a, b in bounds]
        states[batch.members()[0]] = teacher.states(pieces, starts).float()
    return states


def _decode(chances: Floats, tokens: Tokens, threshold: float) -> Spans:
    tags = (1 - chances[:, 0] > threshold) * (1 + (chances[:, 2] > chances[:, 1]))
    return spans_from_tags(tags, tokens.sentence)


def _product_spans(chances: Floats, tokens: Tokens, neutral: Floats) -> Floats:
    """ASTE's spans, plus those that it leaves out: features without opinions, and the reverse."""
    merged = chances[:, CONVENTIONS.index("aste")].copy()
    # ASTE has no sentence without an opinion, so in a neutral one another set must agree.
    seconded = 1 - chances[:, [CONVENTIONS.index(name) for name in ("oats", "written")], 1, 0].min(
        1
    )
    merged[neutral & (seconded < 0.3), 1] = (1, 0, 0)
    clauses = Spans.of_groups(tokens.clause)
    for kind, name, threshold in [(0, "semeval", 0.5), (1, "asqp", 0.75), (1, "written", 0.9)]:
        other = chances[:, CONVENTIONS.index(name), kind]
        spans = _decode(other, tokens, threshold)
        # A feature must not overlap one of ASTE's, and an opinion not share a clause with one.
        room = clauses[tokens.clause[spans.first] - tokens.clause[0]] if kind else spans
        token, _ = spans[room.sum(merged[:, kind, 0] < 0.5) == 0].members()
        merged[token, kind] = other[token]
    return merged


def _label(teacher: Teacher, example: Example, tokens: Tokens, states: Tensor) -> Targets:
    targets = targets_of(
        Example(
            example.text,
            example.source,
            scores=example.scores,
            tags=example.tags,
            entities=example.entities,
        ),
        tokens,
    )
    evidence = teacher.evidence(states)
    sentences = Spans.of_groups(tokens.sentence)
    neutral = (pooled_scores(evidence, sentences) - 3).abs().numpy() < 0.3
    by_convention = teacher.span_logits(states).softmax(-1).numpy()
    spans = _product_spans(by_convention, tokens, neutral[targets.sentence])
    features, opinions = (_decode(spans[:, kind], tokens, _POSSIBLE) for kind in (0, 1))

    found = candidates(tokens, features, opinions)
    chances = (
        teacher.pair_head(states[found.ends], torch.from_numpy(found.layout)).softmax(-1).numpy()
    )
    inside = 1 - spans[:, :, 0]
    # A candidate is as sure as its spans are; where it has both, as sure as ASTE is of them.
    aste_inside = np.minimum(inside, 1 - by_convention[:, CONVENTIONS.index("aste"), :, 0])
    explicit = (found.feature >= 0) & (found.opinion >= 0)
    for kind, index in enumerate([found.feature, found.opinion]):
        ends = found.ends[:, 2 * kind : 2 * kind + 2]
        sure = np.where(explicit, aste_inside[ends, kind].mean(1), inside[ends, kind].mean(1))
        chances[index >= 0, :UNPAIRED] *= np.sqrt(sure)[index >= 0, None]
    chances[:, UNPAIRED] = 1 - chances[:, :UNPAIRED].sum(1)

    clauses = Spans.of_groups(tokens.clause)
    partial = ~np.isin(clauses.first, sentences.first) | ~np.isin(clauses.stop, sentences.stop)
    scored = Spans.joined(sentences, clauses[partial], opinions)
    scores = pooled_scores(evidence, scored).clamp(1, 5).numpy()
    marked = inside.max(1) > _POSSIBLE
    targets.labels[marked, 0] = teacher.category(states).argmax(1).numpy()[marked]
    targets.spans = spans.astype(np.float16)
    targets.pairs = np.hstack([found.ends, found.layout]).astype(np.int16)
    targets.polarities = chances.astype(np.float16)
    targets.scored = np.vstack([targets.scored, np.stack([scored.first, scored.stop], 1)]).astype(
        np.int16
    )
    targets.score_ranges = np.vstack([targets.score_ranges, np.stack([scores, scores], 1)])
    return targets


@torch.inference_mode()
def soft_labels(teacher: Teacher, examples: Sequence[Example]) -> list[Targets]:
    """The examples keep their own scores and syntax; spans and pairs are the teacher's."""
    texts = [example.text for example in examples]
    batch = tokenize(texts)
    states = _states(teacher, texts, batch).split(
        np.bincount(batch.text, minlength=len(texts)).tolist()
    )
    rows = zip(examples, each_tokenized(texts, tokenize), states, strict=True)
    return [_label(teacher, *row) for row in rows if row[1]]


@torch.inference_mode()
def word_states(teacher: Teacher, words: Sequence[str]) -> Tensor:
    """What the teacher makes of each word alone."""
    order = np.argsort(
        [len(ids) for ids in teacher.tokenizer([f" {w}" for w in words])["input_ids"]]
    )
    states = torch.zeros(len(words), teacher.encoder.config.hidden_size)
    for rows in np.array_split(order, len(words) // 400 + 1):
        states[rows] = teacher.states(
            [words[row] for row in rows], [np.zeros(1, int)] * len(rows)
        ).float()
    return states
