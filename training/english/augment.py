"""More text from the same labels: swapped features and opinions, and the slips of real typing."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from aftertaste.analysis.pairing import spans_from_tags
from training.examples import Example, Targets

# After one of these, a word's score is not its own, so it cannot stand in for another.
TURNS = {
    "not", "n't", "n’t", "nt", "no", "never", "hardly", "wish", "if", "could", "would", "should",
    "too", "than", "less", "used", "expected",
}  # fmt: skip


def recombined(examples: Sequence[Example], count: int, seed: int) -> list[Example]:
    """Unlabelled sentences, each with features and opinions taken from others, for the teacher."""
    rng = random.Random(seed)
    features = [e.text[slice(*span)] for e in examples for span in e.features or []]
    opinions: dict[tuple[int, str], list[str]] = defaultdict(list)

    def shape(words: str) -> tuple[int, str]:
        return words.count(" "), words[-2:] if words.endswith(("ed", "ly", "st", "er")) else ""

    for words in (e.text[slice(*span)].lower() for e in examples for span in e.opinions or []):
        opinions[shape(words)].append(words)
    mixed = []
    for example in rng.choices(examples, k=count):
        text, limit = example.text, len(example.text)
        for start, end in sorted(
            {*(example.features or []), *(example.opinions or [])}, reverse=True
        ):
            if end <= limit and rng.random() < 0.7:
                is_feature = (start, end) in (example.features or [])
                choices = features if is_feature else opinions[shape(text[start:end].lower())]
                text, limit = text[:start] + rng.choice(choices) + text[end:], start
        mixed.append(Example(text, "recombined"))
    return mixed


def _slots(row: Targets) -> Iterator[tuple[int, int, tuple[object, ...]]]:
    """The spans that another of the same kind may replace without changing any label."""
    sure = row.spans.argmax(2) * (row.spans[:, :, 0] < 0.15)
    features, opinions = (spans_from_tags(sure[:, kind], row.sentence) for kind in (0, 1))
    for first, stop in zip(features.first.tolist(), features.stop.tolist(), strict=True):
        yield (
            first,
            stop,
            (stop - first, int(row.labels[stop - 1, 0]), row.forms[stop - 1].endswith("s")),
        )
    turned = row.sentence[[form.lower() in TURNS for form in row.forms]].tolist()
    scores = dict(
        zip(map(tuple, row.scored.tolist()), row.score_ranges.mean(1).tolist(), strict=True)
    )
    for first, stop in zip(opinions.first.tolist(), opinions.stop.tolist(), strict=True):
        category, tag = row.labels[first, :2].tolist()
        graded = first and row.forms[first - 1].lower().endswith(
            ("ly", "very", "so", "bit", "little")
        )
        if (
            stop == first + 1
            and (first, stop) in scores
            and tag >= 0
            and not graded
            and row.sentence[first] not in turned
        ):
            yield first, stop, ("opinion", category, tag, round(2 * scores[first, stop]))


class Noise:
    """Rewrites rows token for token, differently each time."""

    def __init__(self, rows: Sequence[Targets]) -> None:
        self._slots = {id(row): list(_slots(row)) for row in rows}
        self._fillers: dict[tuple[object, ...], list[list[str]]] = defaultdict(list)
        for row in rows:
            for first, stop, kind in self._slots[id(row)]:
                self._fillers[kind].append(row.forms[first:stop])
        self._rng = random.Random(0)

    def __call__(self, row: Targets) -> Targets:
        rng, forms = self._rng, row.forms.copy()
        for first, stop, kind in self._slots.get(id(row), []):
            if rng.random() < (0.2 if kind[0] == "opinion" else 0.3):
                forms[first:stop] = rng.choice(self._fillers[kind])
        style = rng.random()
        if style < 0.08:
            forms = [form.upper() if style < 0.03 else form.lower() for form in forms]
        elif style < 0.25:
            at = rng.randrange(len(forms))
            forms[at] = self._slip(forms[at])
        return replace(row, forms=forms)

    def _slip(self, word: str) -> str:
        at = self._rng.randrange(len(word))
        if not word.isalpha():
            return word.replace("'", "’")
        stretched = word[:at] + word[at] * self._rng.randint(3, 6) + word[at + 1 :]
        dropped = word[:at] + word[at + 1 :] if len(word) > 4 else word
        return self._rng.choice([word.upper(), word.title(), stretched, dropped])
