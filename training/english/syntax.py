"""Penn tags and entity labels: the treebank's own, and spaCy's on review text."""

import gzip
from collections.abc import Iterator, Sequence
from pathlib import Path

from training.examples import Example

TAGS = (
    "CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNS", "NNP", "NNPS",
    "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG",
    "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB", ".", ",", ":", "$", "``", "''", "-LRB-",
    "-RRB-", "HYPH", "NFP", "ADD", "GW", "AFX", "XX",
)  # fmt: skip
ENTITIES = ("O", "PERSON", "GPE", "FAC", "ORG", "LOC", "PRODUCT", "EVENT")


def treebank(path: Path) -> Iterator[Example]:
    """A CoNLL-U file's sentences, each word found in the sentence's own text."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for block in content.decode().strip().split("\n\n"):
        lines = block.split("\n")
        text = next(line for line in lines if line.startswith("# text = ")).removeprefix(
            "# text = "
        )
        example, done = Example(text, "ud-ewt"), 0
        for columns in (line.split("\t") for line in lines):
            if columns[0].isdigit() and (start := text.find(columns[1], done)) >= 0:
                done = start + len(columns[1])
                example.tags.append(
                    ((start, done), TAGS.index(columns[4] if columns[4] in TAGS else "XX"))
                )
        yield example


def add_spacy_labels(examples: Sequence[Example], model: Path) -> None:
    """Give each example spaCy's entities, and its tags unless it has gold ones."""
    import spacy

    pipeline = spacy.load(model, exclude=["parser", "lemmatizer", "attribute_ruler", "senter"])
    for example, doc in zip(examples, pipeline.pipe(e.text for e in examples), strict=True):
        words = [((word.idx, word.idx + len(word)), word) for word in doc if word.tag_ in TAGS]
        example.tags = example.tags or [(span, TAGS.index(word.tag_)) for span, word in words]
        example.entities = [
            (span, ENTITIES.index(word.ent_type_) if word.ent_type_ in ENTITIES else 0)
            for span, word in words
        ]
