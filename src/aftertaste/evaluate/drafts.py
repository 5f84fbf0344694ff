"""Score generators on a workspace's held-out reviews: their raw text, then their checked drafts."""

import logging
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from aftertaste.corpus.recipes import RECIPES, Recipe, splits
from aftertaste.errors import AftertasteError
from aftertaste.evaluate import Figures
from aftertaste.evaluate.questionnaire import KEY, write_questionnaire
from aftertaste.evaluate.similarity import bertscore, bleu, rouge
from aftertaste.generate.copying import copies
from aftertaste.generate.drafter import Drafter
from aftertaste.generate.generator import Generator
from aftertaste.generate.prompts import Prompt, slotted_text
from aftertaste.plumbing.extras import need_extra
from aftertaste.records import Drafts
from aftertaste.store import Snapshot

SHIPPED = "shipped"
_log = logging.getLogger(__name__)
_SENTENCES = Recipe(RECIPES["default"].cleaner, "simple", "learned")
_MOST_REVIEWS, _MOST_TEST_REVIEWS, _JUDGE_REVIEWS_A_STAR = 300_000, 2000, 4000
_LONGEST_REFERENCE = 100  # characters


@dataclass(frozen=True)
class Bench:
    """Sentences of the test split, and the rated reviews that the judge learns from."""

    lang: str
    rows: list[dict[str, Any]]
    rated: pa.Table

    @classmethod
    def of(cls, snapshot: Snapshot, count: int) -> Self:
        """In the workspace's main language, with as many sentences of each intensity."""
        total = sum(part.rows for part in snapshot.manifest.parts)
        sample = np.arange(0, total, total // _MOST_REVIEWS + 1)
        reviews = snapshot.reviews().take(sample, columns=["review_id", "text", "stars"])
        languages = snapshot.analyses().take(sample, columns=["lang"])["lang"]
        reviews = reviews.append_column("lang", languages)
        codes = reviews["lang"].drop_null().value_counts().to_pylist()
        code = max(codes, key=lambda row: row["counts"], default={"values": ""})["values"]
        reviews = reviews.filter(pc.field("lang") == code)
        reviews = reviews.take(np.random.default_rng(0).permutation(len(reviews)))
        tested = pc.equal(splits(reviews["text"]), "test")
        sentences = _SENTENCES(reviews.filter(tested)[:_MOST_TEST_REVIEWS])[0].to_pylist()
        usable = [r for r in sentences if r["keywords"] and len(r["text"]) <= _LONGEST_REFERENCE]
        levels = [[row for row in usable if row["intensity"] == n] for n in range(1, 6)]
        if not usable:
            raise AftertasteError(
                "No held-out review has a keyword. Evaluating needs more reviews."
            )
        rows = [row for level in levels for row in level[: -(-count // 5)]]
        return cls(code, rows, reviews.filter(pc.invert(tested)).drop_null())

    @cached_property
    def judge(self) -> Any:
        """Character n-grams fitted to the customers' stars. It shares nothing with our tagger."""
        from sklearn.feature_extraction.text import TfidfVectorizer
        from sklearn.linear_model import Ridge
        from sklearn.pipeline import make_pipeline
        from sklearn.utils.class_weight import compute_sample_weight

        # Short reviews are the most like drafts. One bound for all stars, or it would judge length.
        length = pc.utf8_length(self.rated["text"]).to_numpy()
        rated = self.rated.filter(length <= np.quantile(np.append(length, [0]), 0.6))
        stars = rated["stars"].to_numpy().round()
        if len(set(stars)) < 2:
            raise AftertasteError("Judging intensity needs a workspace whose reviews have stars.")
        rows = np.concatenate(
            [np.flatnonzero(stars == n)[:_JUDGE_REVIEWS_A_STAR] for n in set(stars)]
        )
        judge = make_pipeline(
            TfidfVectorizer(
                analyzer="char", ngram_range=(2, 5), max_features=200_000, sublinear_tf=True
            ),
            Ridge(alpha=2),
        )
        weights = compute_sample_weight("balanced", stars[rows])
        return judge.fit(
            rated["text"].take(rows).to_pylist(), stars[rows], ridge__sample_weight=weights
        )

    def requests(self, count: int) -> list[tuple[list[str], int]]:
        """Keywords from held-out sentences. Plain ones suit any intensity, so those take turns."""
        rows = random.Random(0).sample(self.rows, min(count, len(self.rows)))
        return [
            (
                [keyword["text"] for keyword in row["keywords"]],
                n % 5 + 1
                if all(k["form"].startswith("thing") for k in row["keywords"])
                else row["intensity"],
            )
            for n, row in enumerate(rows)
        ]

    def control(self, texts: Sequence[str], asked: Sequence[int]) -> Figures:
        """The share on the asked side, 1-2 against 4-5, and the mean judged stars at each level."""
        judged, levels = self.judge.predict(texts) if texts else np.zeros(0), np.array(asked)
        sided = ((judged > 3) == (levels > 3))[levels != 3]
        return {
            "on_side": _mean(sided),
            "judged": [_mean(judged[levels == n]) for n in range(1, 6)],
        }


def evaluate_drafts(
    snapshot: Snapshot,
    models: Sequence[str],
    sentences: int,
    requests: int,
    encoder: str | None,
    questionnaire: Path | None,
) -> Iterator[Figures]:
    need_extra("train", "Evaluating drafts")
    if questionnaire and (len(set(models)) < 2 or (questionnaire / KEY).exists()):
        raise AftertasteError("A questionnaire needs two models or more, and a folder without one.")
    drafters = [Drafter(None if name == SHIPPED else name) for name in models]
    bench, drafted = Bench.of(snapshot, sentences), {}
    generators = [drafter.generator(bench.lang) for drafter in drafters]
    comparable = len({generator.tokenizer.to_str() for generator in generators}) == 1
    if not comparable:
        _log.warning("The tokenizers differ, so perplexity is left out. See train --tokenizer.")
    for name, drafter, generator in zip(models, drafters, generators, strict=True):
        drafted[name] = [
            _answer(drafter, *asked, n) for n, asked in enumerate(bench.requests(requests))
        ]
        raw = _raw_figures(bench, generator, comparable, encoder)
        yield {"method": name, **raw, **_draft_figures(bench, generator, drafted[name])}
    if questionnaire:
        write_questionnaire(drafted, questionnaire)


def _answer(drafter: Drafter, keywords: list[str], intensity: int, seed: int) -> Drafts:
    try:
        return drafter.draft(keywords, intensity, seed=seed)
    except AftertasteError as error:  # a keyword that is too long, or in another language
        return Drafts(keywords, intensity, "", True, [], [str(error)])


def _raw_figures(
    bench: Bench, generator: Generator, perplexity: bool, encoder: str | None
) -> Figures:
    """One unchecked sample for each held-out sentence, as the paper scores its models."""
    prompts, references = list(map(Prompt.of_row, bench.rows)), [row["text"] for row in bench.rows]
    with generator.sampler(0) as sample:
        filled = [p.fill(text or "") for p, text in zip(prompts, sample(prompts), strict=True)]
    texts = [text for text, _ in filled]
    slotted = list(map(slotted_text, bench.rows))
    return {
        "sentences": len(texts),
        "perplexity": generator.perplexity(prompts, slotted) if perplexity else None,
        "bleu4": bleu(texts, references, bench.lang),
        **rouge(texts, references, bench.lang),
        "bertscore": bertscore(texts, references, encoder) if encoder else None,
        "raw_coverage": _mean([None not in spans for _, spans in filled]),
        "raw_on_side": bench.control(texts, [prompt.intensity for prompt in prompts])["on_side"],
    }


def _draft_figures(bench: Bench, generator: Generator, answers: list[Drafts]) -> Figures:
    drafts = [(answer, draft.text) for answer in answers for draft in answer.drafts]
    texts = [text for _, text in drafts]
    masked = [
        re.sub("|".join(map(re.escape, answer.keywords)), "_", text) for answer, text in drafts
    ]
    return {
        "requests": len(answers),
        "answered": _mean([len(answer.drafts) == 3 for answer in answers]),
        "coverage": _mean([all(word in text for word in a.keywords) for a, text in drafts]),
        **bench.control(texts, [answer.intensity for answer, _ in drafts]),
        "unique": len(set(texts)) / len(texts) if texts else None,
        "unique_masked": len(set(masked)) / len(texts) if texts else None,
        "copying": _mean([copies(text, generator.known_runs) for text in texts]),
    }


def _mean(values: Any) -> float | None:
    return round(float(np.mean(values)), 3) if len(values) else None
