"""The extractors of Ahmad et al. (2022), on the paper's own examples."""

import random

import numpy as np
import pytest
from nltk import RegexpParser, Tree

from aftertaste import analyze
from aftertaste.analysis.extractors.chunking import find_chunks, grammar_patterns

EXAMPLE = "The food quality is good. The service is great. "
EXAMPLE += "Clean environment and the ambiance is incredible."


def keywords(text, method, **options):
    return [o.feature for o in analyze(text, method=method, **options).opinions]


def test_vf2e_example():
    assert keywords(EXAMPLE, "vf2e") == ["food quality", "service", "clean environment", "ambiance"]


@pytest.mark.parametrize("method", ["chunking", "chunking-printed"])
def test_chunking_example(method):
    expected = [
        "quality is good",
        "service is great",
        "clean environment",
        "ambiance is incredible",
    ]
    assert keywords(EXAMPLE, method) == expected


def test_only_the_repaired_grammar_keeps_a_negated_adjective():
    text = "The food was not very delicious"
    (chunk,) = analyze(text, method="chunking").opinions
    assert (chunk.quote, chunk.polarity) == ("food was not very delicious", "negative")
    assert keywords(text, "chunking-printed") == ["food was not very"]


def test_chunking_keeps_activities():
    assert "went swimming" in keywords("We went swimming.", "chunking")


def test_vf2e_drops_modifiers_names_and_phrases_without_a_noun():
    assert keywords(
        "Wow. It is in Chicago, and Michael was at the bar. We ate quickly.", "vf2e"
    ) == ["bar"]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (None, ["crispy waffle", "sauce"]),
        ("digits,punctuation,contractions,stopwords", ["crispy waffles", "sauces"]),
        ("digits,punctuation,contractions,stopwords,stem", ["crispi waffl", "sauc"]),
        ("punctuation,contractions,stopwords", ["2 crispy waffles", "sauces"]),
        ("digits,punctuation,contractions", ["crispy waffles", "they have the sauces"]),
        ("none", ["2 crispy waffles , they 've the sauces"]),
    ],
)
def test_each_preprocessing_step_can_be_left_out(steps, expected):
    assert keywords("2 crispy waffles, they've the sauces", "vf2e", preprocess=steps) == expected


def test_polarity_may_be_that_of_the_sentence():
    def polarity(source):
        return (
            analyze("The service is great.", method="vf2e", polarity_of=source).opinions[0].polarity
        )

    assert (polarity("chunk"), polarity("sentence")) == ("neutral", "positive")


@pytest.mark.parametrize("grammar", ["chunking", "chunking-printed"])
def test_the_chunk_engine_agrees_with_nltk(grammar):
    patterns = grammar_patterns("en", grammar)
    parser = RegexpParser("CHUNK: " + "\n".join(f"{{{pattern}}}" for pattern in patterns))
    tags = [
        "NN",
        "NNS",
        "NNP",
        "VB",
        "VBD",
        "VBG",
        "JJ",
        "JJR",
        "RB",
        "RBR",
        "UH",
        "DT",
        "PRP$",
        "ORG",
        "FAC",
        ",",
    ]
    rng = random.Random(0)
    sentences = [rng.choices(tags, k=rng.randint(1, 15)) for _ in range(1500)]

    expected, position = [], 0
    for sentence in sentences:
        for node in parser.parse([("word", tag) for tag in sentence]):
            width = len(node) if isinstance(node, Tree) else 1
            expected += [(position, position + width)] * isinstance(node, Tree)
            position += width

    kind = np.array([tags.index(tag) for sentence in sentences for tag in sentence])
    sentence = np.repeat(np.arange(len(sentences)), [len(row) for row in sentences])
    chunks = find_chunks(patterns, [[tag] for tag in tags], kind, sentence)
    assert len(expected) > 1000
    assert list(zip(chunks.first.tolist(), chunks.stop.tolist(), strict=True)) == expected
