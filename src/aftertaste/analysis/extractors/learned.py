"""The default extractor: decode the network's spans and pairs into opinions."""

import numpy as np

from aftertaste.analysis import labellers
from aftertaste.analysis.pairing import candidates, spans_from_tags
from aftertaste.analysis.reading import Findings, Reading
from aftertaste.analysis.tagger import tagger_for
from aftertaste.lang.tokens import Flags, Ints, Spans, changes

_NEUTRAL, _UNPAIRED = 1, 3
_REAL = 0.4  # the chance above which a pair, or an opinion alone, is kept
_SURE = 0.6  # of a polarity, before a feature with no opinion words counts as judged
_LOWEST, _HIGHEST = np.array([1, 2.6, 3.6]), np.array([2.4, 3.4, 5])  # by polarity


def learned(reading: Reading) -> Findings:
    features, opinions = _spans(reading)
    keys = [reading.language.feature_key(text) for text in reading.strings(features)]
    named = np.array([key is not None for key in keys], bool)
    opinions = opinions[opinions.sum(_telling(reading)) > 0]
    features, keys = features[named], [key for key in keys if key is not None]

    found = candidates(reading.tokens, features, opinions)
    chances = tagger_for(reading.language.code).judge(reading.tagged, found)
    polarity = chances[:, :_UNPAIRED].argmax(1)
    real = 1 - chances[:, _UNPAIRED] > _REAL
    paired = real & (found.feature >= 0) & (found.opinion >= 0)
    judged = (polarity != _NEUTRAL) & (chances[:, :_UNPAIRED].max(1) > _SURE)
    # Complaints are often told without an opinion word. Such praise needs its clause to agree.
    clause = reading.clauses_around(Spans(found.ends[:, 0], found.ends[:, 1] + 1))
    judged &= (polarity < _NEUTRAL) | (labellers.learned(reading, clause) > 3.4)
    lone_feature = (found.opinion < 0) & ~np.isin(found.feature, found.feature[paired])
    lone_opinion = (found.feature < 0) & ~np.isin(found.opinion, found.opinion[paired])
    kept = np.flatnonzero(paired | (lone_feature & judged) | (lone_opinion & real))
    kept = kept[np.lexsort((found.ends[kept, 2], found.ends[kept, 0]))]

    ends, has_feature, has_opinion = (
        found.ends[kept],
        found.feature[kept] >= 0,
        found.opinion[kept] >= 0,
    )
    quote = reading.clauses_around(Spans(ends.min(1), ends.max(1) + 1))
    # The pair head gives the side; the opinion's words, or else its clause, give the strength.
    graded = Spans(
        np.where(has_opinion, ends[:, 2], quote.first),
        np.where(has_opinion, ends[:, 3] + 1, quote.stop),
    )
    score = np.clip(
        labellers.learned(reading, graded), _LOWEST[polarity[kept]], _HIGHEST[polarity[kept]]
    )
    return Findings(
        feature=_where(has_feature, ends[:, 0], ends[:, 1]),
        opinion=_where(has_opinion, ends[:, 2], ends[:, 3]),
        quote=quote,
        key=[keys[feature] if feature >= 0 else None for feature in found.feature[kept].tolist()],
        score=score,
        mentions=Spans.joined(
            features[found.feature[lone_feature & ~judged]],
            _other_things(reading, features, opinions),
        ),
    )


def _spans(reading: Reading) -> tuple[Spans, Spans]:
    """The tagged features and opinions. The user's words are always one or the other, and whole."""
    feature_tags, opinion_tags = reading.tagged.feature_tags, reading.tagged.opinion_tags
    if reading.settings.words:
        feature_tags, opinion_tags = feature_tags.copy(), opinion_tags.copy()
        spans, grades = reading.own_words
        token, owner = spans.members()
        tag = np.where(token == spans.first[owner], 1, 2)
        feature_tags[token] = tag * (grades[owner] == 0)
        # An opinion may have begun already, with "not".
        opinion_tags[token] = np.maximum(tag, opinion_tags[token]) * (grades[owner] != 0)
    sentence = reading.tokens.sentence
    # An ending goes with its stem, so that an opinion is never part of a word.
    ending = reading.tagged_as("ending") & ~changes(sentence)
    stem = np.maximum.accumulate(np.where(ending, 0, np.arange(len(ending))))
    opinion_tags = np.where(ending, 2 * (opinion_tags[stem] > 0), opinion_tags)
    return spans_from_tags(feature_tags, sentence), spans_from_tags(opinion_tags, sentence)


def _telling(reading: Reading) -> Flags:
    """The tokens that can be an opinion on their own: no filler, bare number or empty noun."""
    empty = [lemma.isdigit() or lemma in reading.role("fragment") for lemma in reading.lemmas]
    return ~(reading.is_word("filler") | np.array(empty)[reading.tokens.form])


def _where(present: Flags, first: Ints, last: Ints) -> Spans:
    return Spans(first, np.where(present, last + 1, first))


def _other_things(reading: Reading, features: Spans, opinions: Spans) -> Spans:
    """Nouns and activities that the network did not take for features: "we went swimming"."""
    tags = 2 * reading.tagged_as("mention")
    tags[Spans.joined(features, opinions).members()[0]] = 0
    things = spans_from_tags(tags, reading.tokens.clause)
    return things[things.stop - things.first <= 4]
