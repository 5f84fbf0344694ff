"""The batch function: a table of reviews in, one row of analysis for each out."""

import hashlib
import json
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa

from aftertaste import lang, schema
from aftertaste.analysis.extractors import EXTRACTORS
from aftertaste.analysis.extractors.phrases import STEPS
from aftertaste.analysis.labellers import LABELLERS, NEED_STARS
from aftertaste.analysis.lexicon import read_entries
from aftertaste.analysis.reading import Reading
from aftertaste.analysis.segmenters import SEGMENTERS
from aftertaste.analysis.tables import results
from aftertaste.errors import choose
from aftertaste.lang.tokens import Floats, Ints, changes
from aftertaste.settings import LONGEST_TEXT, VARIANTS, AnalysisSettings

_CHARACTERS_AT_ONCE = 700_000  # bounds the memory of the network's states
_NOT_FOR_ANALYSIS = ("drafting", "pages", "privacy", "reasons", "scales", "wishes")  # data files
_Verdict = tuple[str | None, str, str | None]  # language, status, problem


class Analyzer:
    """Maps reviews to their segments and opinions. A row never depends on its neighbours.

    `lexicon` is a file of your own words and dish names. `preprocess` and `polarity_of` apply to
    the paper's extractors. `mentions` adds the things that a review names without an opinion.
    """

    def __init__(
        self,
        method: str = AnalysisSettings.method,
        segmenter: str = AnalysisSettings.segmenter,
        labeller: str = AnalysisSettings.labeller,
        lexicon: str | PathLike[str] | None = None,
        preprocess: str | Sequence[str] | None = None,
        polarity_of: str = AnalysisSettings.polarity_of,
        mentions: bool = False,
    ) -> None:
        if isinstance(preprocess, str):
            preprocess = [step for step in preprocess.replace(",", " ").split() if step != "none"]
        choose("method", method, EXTRACTORS)
        choose("segmenter", segmenter, SEGMENTERS)
        choose("labeller", labeller, LABELLERS)
        choose("source of polarity", polarity_of, dict.fromkeys(VARIANTS["polarity_of"]))
        for step in preprocess or ():
            choose("preprocessing step", step, STEPS)
        words = tuple(read_entries(Path(lexicon))) if lexicon else ()
        steps = None if preprocess is None else tuple(step for step in STEPS if step in preprocess)
        self.settings = AnalysisSettings(
            method, segmenter, labeller, words, steps, polarity_of, mentions
        )

    @classmethod
    def from_settings(cls, settings: AnalysisSettings) -> Self:
        """Rebuild an analyzer, also from settings that went through JSON."""
        analyzer = cls(
            **{name: value for name, value in asdict(settings).items() if name != "words"}
        )
        words = tuple((word, grade) for word, grade in settings.words)
        analyzer.settings = replace(analyzer.settings, words=words)
        return analyzer

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the settings, and with any model, word list or code behind a result."""
        digest = hashlib.sha256(json.dumps(asdict(self.settings)).encode())
        for package in (Path(lang.__file__).parent, Path(__file__).parent):
            for path in sorted(package.rglob("*.*")):
                if path.suffix != ".pyc" and path.stem not in _NOT_FOR_ANALYSIS:
                    digest.update(path.read_bytes())
        return digest.hexdigest()[:16]

    @property
    def schema(self) -> pa.Schema:
        return pa.schema(
            f for f in schema.ANALYSES if f.name != "mentions" or self.settings.mentions
        )

    def __call__(self, reviews: pa.Table | pa.RecordBatch) -> pa.Table:
        """Analyse a table with a `text` column, and perhaps `review_id` and `stars`."""
        texts, stars, verdicts = self._screen(reviews)
        result_schema = pa.schema(list(self.schema)[4:])
        blank: dict[str, list[object]] = {
            f.name: [[] if pa.types.is_list(f.type) else None] for f in result_schema
        }
        parts, source = [pa.table(blank, result_schema)], np.zeros(len(texts), np.int64)
        for rows, reading in self._readings(texts, stars, verdicts):
            source[rows] = sum(map(len, parts)) + np.arange(len(rows))
            parts.append(pa.table(results(reading), result_schema))

        ids = _column(reviews, "review_id").cast(pa.string())
        said = [pa.array([verdict[n] for verdict in verdicts], pa.string()) for n in range(3)]
        return pa.table(
            [ids, *said, *pa.concat_tables(parts).take(source).columns], schema=self.schema
        )

    def readings(self, reviews: pa.Table) -> Iterator[tuple[Ints, Reading]]:
        """The rows that can be read, a group at a time, each with its reading."""
        return self._readings(*self._screen(reviews))

    def _screen(self, reviews: pa.Table) -> tuple[list[str], Floats, list[_Verdict]]:
        texts = [text or "" for text in reviews["text"].to_pylist()]
        stars = _column(reviews, "stars").cast(pa.float64()).to_numpy(zero_copy_only=False)
        rows = zip(texts, lang.detect(texts), stars.tolist(), strict=True)
        return texts, stars, [self._verdict(*row) for row in rows]

    def _verdict(self, text: str, code: str, stars: float) -> _Verdict:
        """What can be told of a text before it is read."""
        if len(text) > LONGEST_TEXT:
            return None, "too_long", f"longer than {LONGEST_TEXT:,} characters"
        if not any(
            unicodedata.category(c)[0] == "L" or unicodedata.category(c) == "So" for c in text
        ):
            return None, "empty", "no words"
        language, settings = lang.LANGUAGES[code], self.settings
        if lacking := sorted(language.lacks & {settings.method, settings.labeller}):
            return code, "unsupported", f"{lacking[0]} has no rules for {language.name}"
        if settings.labeller in NEED_STARS and np.isnan(stars):
            return code, "unrated", f"the {settings.labeller} labeller needs stars"
        return code, "ok", None

    def _readings(
        self, texts: list[str], stars: Floats, verdicts: list[_Verdict]
    ) -> Iterator[tuple[Ints, Reading]]:
        """Read the texts language by language, and mend the verdict of those in none of ours."""
        names = " or ".join(language.name for language in lang.LANGUAGES.values())
        for code, language in lang.LANGUAGES.items():
            own = np.flatnonzero([verdict[:2] == (code, "ok") for verdict in verdicts])
            group = np.cumsum([len(texts[row]) for row in own]) // _CHARACTERS_AT_ONCE
            for rows in np.split(own, np.flatnonzero(changes(group)))[1:]:
                tokens = language.tokenize([texts[row] for row in rows])
                read = language.understands(tokens, len(rows)) & (
                    np.bincount(tokens.text, minlength=len(rows)) > 0
                )
                for row in rows[~read]:
                    verdicts[row] = None, "unsupported", f"not in {names}"
                if len(kept := rows[read]):
                    yield (
                        kept,
                        Reading(
                            language,
                            self.settings,
                            [texts[row] for row in kept],
                            stars[kept],
                            tokens.of_texts(read),
                        ),
                    )


def _column(reviews: pa.Table, name: str) -> pa.Array:
    return reviews[name] if name in reviews.schema.names else pa.nulls(reviews.num_rows)
