"""VF2E: RAKE's phrases, less those that fail three acceptance rules (Ahmad et al. 2022)."""

import numpy as np

from aftertaste.analysis.extractors.phrases import phrase_findings, preprocessed
from aftertaste.analysis.pairing import spans_from_tags
from aftertaste.analysis.reading import Findings, Reading

# The paper lists stemming too, but the keywords that it prints are whole words.
_USUAL_STEPS = ("digits", "punctuation", "contractions", "stopwords", "lemma")


def vf2e(reading: Reading) -> Findings:
    tokens = reading.tokens
    words = preprocessed(reading, _USUAL_STEPS)
    # RAKE's candidates are the runs between dropped words. VF2E keeps them whatever their rank.
    kept = np.array([bool(word) for word in words], bool)[tokens.form]
    phrases = spans_from_tags(2 * kept, tokens.sentence)

    entities, entity = reading.entities
    capitalised = np.array([form[:1].isupper() for form in tokens.forms], bool)[tokens.form]
    proper = capitalised & np.isin(entities, ("PERSON", "GPE"))[entity]
    length = phrases.stop - phrases.first
    lone_modifier = (length == 1) & reading.tagged_as("modifier")[phrases.first]
    is_name = phrases.sum(proper) == length
    has_noun = phrases.sum(reading.tagged_as("noun")) > 0
    phrases = phrases[~lone_modifier & ~is_name & has_noun]
    return phrase_findings(reading, phrases, reading.phrases(phrases, words).to_pylist())
