"""Score an analyzer on a labelled file: triplets, cases, polarities or stars."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from aftertaste.analysis import Analyzer
from aftertaste.errors import AftertasteError
from aftertaste.evaluate import Figures
from aftertaste.ingest import open_inputs
from aftertaste.ingest.plain_text import read_text
from aftertaste.records import Analysis, Span
from aftertaste.runner import Runner
from aftertaste.schema import POLARITIES

Triplet = tuple[Span, Span, str]
_SIGNS = dict(zip("-0+", POLARITIES, strict=True))
_POLARITY = {name[:3]: name for name in POLARITIES} | {name: name for name in POLARITIES} | _SIGNS
_LABELLED_LINE = re.compile(rf"({'|'.join(map(re.escape, _POLARITY))})\t", re.IGNORECASE)


def evaluate_opinions(path: Path, analyzer: Analyzer) -> Figures:
    """The file's first line tells which kind of labels it holds, and so which figures it gives."""
    lines = []
    if path.suffix.lower() in (".txt", ".tsv", ".jsonl"):
        lines = [line for line in re.split("\r\n?|\n", read_text(path)) if line.strip()]
    first = "".join(lines[:1])
    if "####" in first:
        return _triplets(_parsed(path, lines, parse_triplets), analyzer)
    if first.startswith("{") and '"expect"' in first:
        return _cases(_parsed(path, lines, _parse_case), analyzer)
    if _LABELLED_LINE.match(first):
        return _polarities(_parsed(path, lines, _parse_polarity), analyzer)
    return _stars(path, analyzer)


def parse_triplets(line: str) -> tuple[list[str], list[Triplet]]:
    """An ASTE-V2 line: its words, and triplets whose spans count words."""
    sentence, labels = line.split("####")
    words = sentence.split()
    triplets = [
        ((feature[0], feature[-1] + 1), (opinion[0], opinion[-1] + 1), _POLARITY[polarity.lower()])
        for feature, opinion, polarity in ast.literal_eval(labels.strip())
    ]
    if any(not 0 <= first < stop <= len(words) for row in triplets for first, stop in row[:2]):
        raise ValueError(line)
    return words, triplets


def _parse_case(line: str) -> dict[str, Any]:
    case = json.loads(line)
    lowest, highest = case.get("intensity", (1, 5))
    pairs = {
        kind: [
            (pair["feature"].lower(), _POLARITY[pair["polarity"]]) for pair in case.get(kind, [])
        ]
        for kind in ("expect", "forbid")
    }
    return {
        "id": case.get("id", case["text"]),
        "text": case["text"],
        "range": range(lowest, highest + 1),
        **pairs,
    }


def _parse_polarity(line: str) -> tuple[str, str]:
    label, text = line.split("\t", 1)
    return text, _POLARITY[label.lower()]


def _parsed(path: Path, lines: list[str], parse: Callable[[str], Any]) -> list[Any]:
    rows = []
    for line in lines:
        try:
            rows.append(parse(line))
        except (ValueError, SyntaxError, LookupError, TypeError, AttributeError) as error:
            raise AftertasteError(
                f"{path.name} has a line unlike its first: {line[:60]!r}."
            ) from error
    return rows


def _analyses(texts: Sequence[str], analyzer: Analyzer) -> list[Analysis]:
    table = analyzer(pa.table({"text": pa.array(texts, pa.string())}))
    return [Analysis.from_row(row) for row in table.to_pylist()]


def _f1(right: int, found: int, wanted: int) -> float:
    return 2 * right / max(found + wanted, 1)


def _triplets(rows: list[tuple[list[str], list[Triplet]]], analyzer: Analyzer) -> Figures:
    """Exact match of both spans and the polarity. The format has no implied sides."""
    wanted, found = set(), set()
    analyses = _analyses([" ".join(words) for words, _ in rows], analyzer)
    for row, ((words, triplets), analysis) in enumerate(zip(rows, analyses, strict=True)):
        for *spans, polarity in triplets:
            offsets = [
                (len(" ".join([*words[:a], ""])), len(" ".join(words[:b]))) for a, b in spans
            ]
            wanted.add((row, *offsets, polarity))
        explicit = [o for o in analysis.opinions if o.feature_span and o.opinion_span]
        found |= {(row, o.feature_span, o.opinion_span, o.polarity) for o in explicit}
    right = len(wanted & found)
    return {
        "sentences": len(rows),
        "precision": right / max(len(found), 1),
        "recall": right / max(len(wanted), 1),
        "triplet_f1": _f1(right, len(found), len(wanted)),
    }


def _cases(cases: list[dict[str, Any]], analyzer: Analyzer) -> Figures:
    """A case is right with every expected pair, no forbidden one, and the intensity in range."""
    totals: Counter[str] = Counter()
    wrong: dict[str, list[str]] = {}
    for case, analysis in zip(cases, _analyses([c["text"] for c in cases], analyzer), strict=True):
        said = [
            (case["text"][slice(*o.feature_span)].lower(), o.polarity)
            for o in analysis.opinions
            if o.feature_span
        ]
        expected, forbidden = (
            [
                any(word in feature and side == polarity for feature, polarity in said)
                for word, side in case[kind]
            ]
            for kind in ("expect", "forbid")
        )
        lang = analysis.lang or analysis.status
        totals[lang] += 1
        wrong.setdefault(lang, [])
        if not all(expected) or any(forbidden) or analysis.intensity not in case["range"]:
            wrong[lang].append(case["id"])
    shares = {f"right_{lang}": 1 - len(wrong[lang]) / total for lang, total in totals.items()}
    return {
        "cases": len(cases),
        **shares,
        "wrong": [name for names in wrong.values() for name in names],
    }


def macro_f1(wanted: Sequence[object], found: Sequence[object]) -> float:
    right = Counter(a for a, b in zip(wanted, found, strict=True) if a == b)
    found_counts, wanted_counts = Counter(found), Counter(wanted)
    return sum(
        _f1(right[label], found_counts[label], n) for label, n in wanted_counts.items()
    ) / len(wanted_counts)


def _polarities(rows: list[tuple[str, str]], analyzer: Analyzer) -> Figures:
    intensities = (
        analysis.intensity for analysis in _analyses([text for text, _ in rows], analyzer)
    )
    found = [n and POLARITIES[(n >= 3) + (n >= 4)] for n in intensities]
    return {"sentences": len(rows), "macro_f1": macro_f1([label for _, label in rows], found)}


def _stars(path: Path, analyzer: Analyzer) -> Figures:
    """How well the review's score follows its stars, over the reviews that have both."""
    from scipy.stats import spearmanr

    stars: list[float | None] = []

    def noted(batch: pa.Table) -> pa.Table:
        stars.extend(batch["stars"].to_pylist())
        return batch

    with open_inputs([path], every_row=True) as inputs:
        tables = Runner().map(analyzer, map(noted, inputs.reviews()))
        results = [
            row for table in tables for row in table.select(["score", "intensity"]).to_pylist()
        ]
    rows = [
        (star, row["score"], row["intensity"])
        for star, row in zip(stars, results, strict=True)
        if star and row["score"]
    ]
    if len({row[0] for row in rows}) < 2 or len({row[1] for row in rows}) < 2:
        raise AftertasteError(
            f"{path.name} has no labels to score against. "
            "It needs reviews with different stars, or one of the labelled formats."
        )
    given, scores, intensities = zip(*rows, strict=True)
    return {
        "reviews": len(rows),
        "spearman": float(spearmanr(given, scores).statistic),
        "macro_f1": macro_f1([int(star + 0.5) for star in given], intensities),
    }
