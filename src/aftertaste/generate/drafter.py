"""Write drafts: plan their segments, sample several of each, and keep those that pass."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count, repeat
from os import PathLike
from pathlib import Path
from typing import Any

from aftertaste.analysis import labellers
from aftertaste.analysis.reading import Reading
from aftertaste.errors import AftertasteError
from aftertaste.generate.checks import Segment, check, suits
from aftertaste.generate.copying import copies
from aftertaste.generate.generator import Generator, Sampler, shipped
from aftertaste.generate.planning import Request
from aftertaste.generate.prompts import Prompt
from aftertaste.lang import LANGUAGES
from aftertaste.records import Draft, Drafts
from aftertaste.runner import Remade, Runner

MOST_DRAFTS = 50
_REQUESTS_AT_ONCE = 30
_SAMPLES = 3  # of each segment in a round
_IDLE_ROUNDS = 8  # in a row without a new draft, before giving up


class Drafter:
    """Drafts a review for the customer who had the meal. `model` is a folder made by `train`."""

    def __init__(self, model: str | PathLike[str] | None = None) -> None:
        self._own = None if model is None else Generator(Path(model).expanduser())
        self._shipped: dict[str, Generator] = {}

    def generator(self, code: str) -> Generator:
        if self._own and code not in self._own.card.languages:
            raise AftertasteError(f"{self._own.folder} was not trained on {LANGUAGES[code].name}.")
        if not self._own and code not in self._shipped:
            self._shipped[code] = Generator(shipped(code))
        return self._own or self._shipped[code]

    def draft(
        self,
        keywords: str | Sequence[str],
        intensity: int,
        n: int = 3,
        *,
        length: str = "short",
        seed: int | None = None,
    ) -> Drafts:
        """`n` different drafts that hold every keyword. If there are fewer, a note says why."""
        if not 1 <= n <= MOST_DRAFTS:
            raise AftertasteError(f"Ask for 1 to {MOST_DRAFTS} drafts, not {n}.")
        request = Request.read(keywords, intensity, length)
        generator = self.generator(request.lang)
        writer = _Writer(request, generator, random.Random(seed))
        with generator.sampler(writer.rng.getrandbits(32)) as sample:
            idle = 0
            while (missing := n - len(writer.drafts)) and idle < _IDLE_ROUNDS:
                writer.write(sample, missing, _SAMPLES + 2 * idle)
                idle = idle + 1 if n - len(writer.drafts) == missing else 0

        notes = [
            f"“{word}” goes against an intensity of {intensity}. It keeps its own opinion."
            for word in request.contrary
        ]
        if missing:
            causes = ", ".join(f"{many} {why}" for why, many in writer.refused.most_common())
            notes.append(f"Only {n - missing} of {n} drafts passed. Of the candidates, {causes}.")
        drafts = list(writer.drafts.values())
        return Drafts(request.typed, request.intensity, request.lang, True, drafts, notes)

    def draft_many(
        self,
        requests: Iterable[tuple[str | Sequence[str], int]],
        n: int = 3,
        *,
        length: str = "short",
        seed: int | None = None,
        workers: int | None = None,
    ) -> Iterator[Drafts]:
        """`draft` for each pair of keywords and intensity, in order. Each has the next seed."""

        def drafting(drafter: Drafter) -> Callable[[list[Any]], list[Drafts]]:
            return lambda batch: [
                drafter.draft(keywords, intensity, n, length=length, seed=own)
                for (keywords, intensity), own in batch
            ]

        folder = self._own.folder if self._own else None
        seeded = zip(requests, repeat(None) if seed is None else count(seed), strict=False)
        function = Remade(lambda: drafting(Drafter(folder)), drafting(self))
        return Runner(workers).each(function, seeded, _REQUESTS_AT_ONCE)


class _Writer:
    """The state of one request."""

    def __init__(self, request: Request, generator: Generator, rng: random.Random) -> None:
        self.request, self.generator, self.rng = request, generator, rng
        self.drafts: dict[str, Draft] = {}
        self.refused: Counter[str] = Counter()
        self._spare: dict[Prompt, list[Segment]] = defaultdict(list)
        self._used: Counter[str] = Counter()

    def write(self, sample: Sampler, drafts: int, samples: int) -> None:
        """Try for so many more `drafts`."""
        plans = [self.request.plan(self.rng) for _ in range(drafts)]
        prompts = [prompt for plan in plans for prompt in plan for _ in range(samples)]
        for prompt, verdict in zip(prompts, check(prompts, sample(prompts)), strict=True):
            if isinstance(verdict, str):
                self.refused[verdict] += 1
            else:
                self._spare[prompt].append(verdict)
        texts = list(filter(None, map(self._assemble, plans)))
        if not texts:
            return
        reading = Reading.of(LANGUAGES[self.request.lang], texts)
        for text, score in zip(texts, labellers.learned(reading, reading.reviews), strict=True):
            if fault := self._fault(text, score):
                self.refused[fault] += 1
            else:
                self.drafts[text] = Draft(text, round(float(score), 2))

    def _assemble(self, plan: list[Prompt]) -> str | None:
        """For each prompt the segment nearest its intensity that repeats no word of the others."""
        chosen: dict[Prompt, Segment] = {}
        for prompt in sorted(plan, key=lambda prompt: not prompt.keywords):
            said = {word for segment in chosen.values() for word in segment.words}
            texts = {segment.text for segment in chosen.values()}
            fresh = [s for s in self._spare[prompt] if not s.words & said and s.text not in texts]
            if not fresh:
                self.refused["repeated themselves"] += bool(self._spare[prompt])
                return None
            chosen[prompt] = min(fresh, key=lambda s: self._used[s.text] + max(s.miss, 0.5))
        for prompt, segment in chosen.items():
            self._spare[prompt].remove(segment)
            self._used[segment.text] += 1
        return " ".join(chosen[prompt].text for prompt in plan)

    def _fault(self, text: str, score: float) -> str | None:
        request = self.request
        if text in self.drafts:
            return "repeated another draft"
        if not all(word in text for word in request.typed):
            return "lost a keyword"
        if copies(text, self.generator.known_runs):
            return "copied a training review"
        # Keywords with opinions of their own may rightly pull the whole away from the intensity.
        agreed = all(keyword.grade == request.intensity for keyword in request.keywords)
        return "missed the intensity" if agreed and not suits(score, request.intensity) else None
