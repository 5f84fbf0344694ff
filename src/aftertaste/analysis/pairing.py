"""Candidate pairs of a feature and an opinion, as the network's pair head reads them."""

from dataclasses import dataclass

import numpy as np

from aftertaste.lang.tokens import Ints, Spans, Tokens

REACH = 30  # in tokens; it keeps the candidates of a run-on sentence linear in its length
_DISTANCES = np.array([1, 2, 3, 4, 5, 7, 10, 15])
_NO_OPINION, _NO_FEATURE = 18, 19
_SLOTS = np.array([0, 20, 28, 36])
LAYOUT_SIZE = 44


@dataclass(frozen=True)
class Candidates:
    """Every nearby pair in a sentence, then each feature alone, then each opinion alone."""

    feature: Ints  # index into the features, -1 for none
    opinion: Ints
    ends: Ints  # (n, 4): first and last token of both; a lone span stands in for its partner
    layout: Ints  # (n, 4): side and distance; the features, opinions and clause starts between


def spans_from_tags(tags: Ints, sentence: Ints) -> Spans:
    """Decode outside (0), begin (1) and inside (2) tags. A stray inside begins a span."""
    marked = np.flatnonzero(tags)
    begins = tags[marked] == 1
    begins[:1] = True
    begins[1:] |= (np.diff(marked) > 1) | (np.diff(sentence[marked]) > 0)
    runs = Spans.of_groups(np.cumsum(begins))
    return Spans(marked[runs.first], marked[runs.last] + 1)


def candidates(tokens: Tokens, features: Spans, opinions: Spans) -> Candidates:
    """Pair up spans, which must be in order of their first token."""
    sentence, opinion_sentence = tokens.sentence[features.first], tokens.sentence[opinions.first]
    nearby = Spans(
        np.maximum(
            np.searchsorted(opinion_sentence, sentence),
            np.searchsorted(opinions.first, features.first - REACH),
        ),
        np.minimum(
            np.searchsorted(opinion_sentence, sentence, "right"),
            np.searchsorted(opinions.first, features.stop + REACH),
        ),
    )
    opinion, feature = nearby.members()
    left = Spans.joined(features[feature], features, opinions)
    right = Spans.joined(opinions[opinion], features, opinions)

    gap_first = np.minimum(left.stop, right.stop)
    gap_stop = np.maximum(np.maximum(left.first, right.first), gap_first)
    follows = right.first > left.first
    distance = np.searchsorted(_DISTANCES, gap_stop - gap_first, "right") * 2 + follows
    distance[len(feature) :] = np.repeat([_NO_OPINION, _NO_FEATURE], [len(features), len(opinions)])
    between = [
        np.searchsorted(features.first, gap_stop) - np.searchsorted(features.first, gap_first),
        np.searchsorted(opinions.first, gap_stop) - np.searchsorted(opinions.first, gap_first),
        np.abs(tokens.clause[left.first] - tokens.clause[right.first]),
    ]
    return Candidates(
        feature=np.concatenate([feature, np.arange(len(features)), np.full(len(opinions), -1)]),
        opinion=np.concatenate([opinion, np.full(len(features), -1), np.arange(len(opinions))]),
        ends=np.stack([left.first, left.last, right.first, right.last], 1),
        layout=np.stack([distance, *(np.minimum(n, 3) * 2 + follows for n in between)], 1) + _SLOTS,
    )
