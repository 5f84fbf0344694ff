"""Read the public English sets as examples."""

import ast
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree

import pyarrow.parquet as pq

from aftertaste.evaluate.opinions import parse_triplets
from training.english.written import written_examples
from training.examples import SCORE_RANGES, Example, Span

ASTE_SETS = ("14res", "15res", "16res", "14lap")
_POLARITIES = {"POS": "positive", "NEU": "neutral", "NEG": "negative"}
_GLUED_LEFT = re.compile(r"n't|'(s|m|d|ll|re|ve)|[.,!?;:)%]+", re.IGNORECASE)
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "``": '"', "''": '"'}
_CATEGORY_CUES = {
    "price": "price",
    "cleanliness": "cleanliness",
    "service": "service",
    "location": "location",
    "ambience": "ambience",
    "rooms": "ambience",
    "food": "food",
    "drinks": "drinks",
}


def detokenize(words: Sequence[str]) -> tuple[str, list[Span]]:
    """Write spaced-out tokens as a person would, and give each token's offsets."""
    text, offsets = "", []
    for word in words:
        word = _BRACKETS.get(word, word)
        if text and not _GLUED_LEFT.fullmatch(word) and text[-1] not in "($":
            text += " "
        offsets.append((len(text), len(text) + len(word)))
        text += word
    return text, offsets


def _category(label: str) -> str:
    return next((name for cue, name in _CATEGORY_CUES.items() if cue in label.lower()), "other")


def _annotated(
    words: Sequence[str],
    source: str,
    rows: Iterable[tuple[Span | None, Span | None, str, str | None]],
) -> Example:
    """An example from (feature words, opinion words, polarity, category) rows."""
    text, offsets = detokenize(words)
    example = Example(text, source)
    for feature_words, opinion_words, polarity, category in rows:
        feature, opinion = (
            run and (offsets[run[0]][0], offsets[run[1] - 1][1])
            for run in (feature_words, opinion_words)
        )
        example.triplets.append((feature, opinion, polarity))
        if category and (carrier := feature or opinion):
            example.categories.append((carrier, category))
    example.features = [feature for feature, _, _ in example.triplets if feature]
    example.opinions = [opinion for _, opinion, _ in example.triplets if opinion]
    polarities = {polarity for _, _, polarity in example.triplets}
    if len(polarities) == 1:
        example.scores.append(((0, len(text)), *SCORE_RANGES[polarities.pop()]))
    return example


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").strip().split("\n")


def aste(path: Path) -> Iterator[Example]:
    for words, triplets in map(parse_triplets, _lines(path)):
        yield _annotated(words, "aste", [(*triplet, None) for triplet in triplets])


def memd(path: Path) -> Iterator[Example]:
    def run(term: dict[str, int]) -> Span | None:
        return (term["from"], term["to"]) if 0 <= term["from"] < term["to"] else None

    restaurant = path.parent.name == "Restaurant"
    for row in json.loads(path.read_text(encoding="utf-8")):
        rows = [
            (
                run(q["aspect"]),
                run(q["opinion"]),
                _POLARITIES[q["sentiment"]],
                _category(q["category"]) if restaurant else None,
            )
            for q in row["quadruples"]
        ]
        yield _annotated(row["raw_words"].split(), "memd", rows)


def quads(path: Path, source: str) -> Iterator[Example]:
    """ASQP and OATS, which give a span as its words; a row whose words are not found is skipped."""
    for line in _lines(path):
        sentence, labels = line.split("####")
        padded = f" {' '.join(sentence.split())} "

        def run(phrase: str, padded: str = padded) -> Span | None:
            if phrase == "NULL":
                return None
            first = padded.count(" ", 0, padded.index(f" {phrase} "))
            return first, first + len(phrase.split())

        try:
            rows = [
                (run(f), run(o), polarity, _category(c))
                for f, c, polarity, o in ast.literal_eval(labels)
            ]
        except ValueError:
            continue
        if all(row[2] in SCORE_RANGES for row in rows):
            yield _annotated(sentence.split(), source, rows)


def aspect_terms(path: Path, source: str) -> Iterator[Example]:
    """SemEval-2014 and MAMS: every feature, even a neutral one, but no opinion words."""
    for sentence in ElementTree.parse(path).iter("sentence"):
        example = Example(sentence.findtext("text", ""), source, features=[])
        terms = list(sentence.iter("aspectTerm"))
        example.features = [(int(term.attrib["from"]), int(term.attrib["to"])) for term in terms]
        example.triplets = [
            (span, None, term.attrib["polarity"])
            for span, term in zip(example.features, terms, strict=True)
        ]
        if all(polarity in SCORE_RANGES for _, _, polarity in example.triplets):
            yield example


def dynasent(path: Path) -> Iterator[Example]:
    for row in map(json.loads, _lines(path)):
        if row["gold_label"] in SCORE_RANGES:
            text = row["sentence"]
            yield Example(
                text, "dynasent", scores=[((0, len(text)), *SCORE_RANGES[row["gold_label"]])]
            )


def _graded(span: Span, score: float) -> tuple[Span, float, float]:
    return span, score - 0.2, score + 0.2


def sst(path: Path) -> Iterator[Example]:
    """Each sentence with the grades of itself and of its two longest parts."""
    for line in _lines(path):
        words: list[str] = []
        opened: list[tuple[int, int]] = []
        phrases = []
        for grade, word in re.findall(r"\((\d) |([^() ]+)|\)", line):
            if grade:
                opened.append((len(words), int(grade) + 1))
            elif word:
                words.append(word)
            else:
                phrases.append((*opened.pop(), len(words)))
        text, offsets = detokenize(words)
        phrases.sort(key=lambda phrase: phrase[0] - phrase[2])
        parts = phrases[:1] + [p for p in phrases if 3 <= p[2] - p[0] <= 0.6 * len(words)][:2]
        scores = [
            _graded((offsets[first][0], offsets[stop - 1][1]), grade)
            for first, grade, stop in parts
        ]
        yield Example(text, "sst", scores=scores)


def vader(path: Path) -> Iterator[Example]:
    for line in _lines(path):
        _, valence, text = line.strip().split("\t")
        score = min(max(3 + 0.7 * float(valence), 1), 5)
        yield Example(text, "vader", scores=[_graded((0, len(text)), score)])


def starred(path: Path) -> Iterator[Example]:
    for row in pq.read_table(path, columns=["text", "stars"]).to_pylist():
        if row["text"] and row["stars"]:
            yield Example(
                row["text"], "stars", scores=[_graded((0, len(row["text"])), row["stars"])]
            )


def fingerprint(text: str) -> str:
    """What two copies of a sentence share, however they were tokenised."""
    return re.sub(r"-[lr]rb-|[^a-z0-9]", "", text.lower())


def held_out(data: Path) -> set[str]:
    """Every sentence that a reported figure, or the choice of a model, rests on."""
    files = [data / "aste-v2" / name / "test_triplets.txt" for name in ASTE_SETS]
    files.append(data / "aste-v2/14res/dev_triplets.txt")
    texts = [example.text for path in files for example in aste(path)]
    texts += [line.split("\t")[1] for line in _lines(data / "spot/yelp-sentences.tsv")]
    treebank = _lines(data / "ud-ewt/en_ewt-ud-test.conllu")
    texts += [line.removeprefix("# text = ") for line in treebank if line.startswith("# text = ")]
    cases = map(json.loads, _lines(data.parents[1] / "cases/opinions.jsonl"))
    texts += [case["text"] for case in cases if case["lang"] == "en"]
    return {fingerprint(text) for text in texts} - {""}


def labelled_sets(data: Path) -> dict[str, list[Example]]:
    """Each set that may train, without repeats and without held-out sentences."""

    def each(pattern: str) -> list[Path]:
        return sorted(data.glob(pattern))

    sets: dict[str, Iterable[Example]] = {
        "aste": (e for path in each("aste-v2/*res/[td][re][av]*") for e in aste(path)),
        "aste-laptops": (e for path in each("aste-v2/14lap/[td][re][av]*") for e in aste(path)),
        "semeval": aspect_terms(data / "semeval14/Restaurants_Train_v2.xml", "semeval"),
        "mams": (e for path in each("mams/*.xml") for e in aspect_terms(path, "mams")),
        "asqp": (e for path in each("asqp/*/*.txt") for e in quads(path, "asqp")),
        "memd": (e for path in each("memd-absa/Restaurant/*.json") for e in memd(path)),
        "memd-other": (e for path in each("memd-absa/[!R]*/Train.json") for e in memd(path)),
        "oats": (e for path in each("oats/*/train.txt") for e in quads(path, "oats")),
        "dynasent": (e for path in each("dynasent/*.jsonl") for e in dynasent(path)),
        "sst": sst(data / "sst/train.txt"),
        "vader": vader(data / "vader/amazon-snippets.tsv"),
        "zomato": starred(data / "zomato/reviews.parquet"),
        "written": written_examples(200_000, seed=0),
    }
    excluded = held_out(data)
    return {
        name: [
            e
            for key, e in {fingerprint(e.text): e for e in examples}.items()
            if key not in excluded
        ]
        for name, examples in sets.items()
    }


def unlabelled_reviews(folder: Path) -> list[Example]:
    """DMASTE's grocery and home reviews, as plain text: its spans follow another convention."""
    paths = [*sorted(folder.glob("grocery/*.txt")), folder / "home/train.txt"]
    return [
        Example(detokenize(line.split("####")[0].split())[0], "dmaste")
        for path in paths
        for line in _lines(path)
    ]
