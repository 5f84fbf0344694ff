"""Cut a review into the pieces of a highlighted page. Offsets are code points, so Python cuts."""

from itertools import groupby

from aftertaste.records import Analysis

Mark = tuple[str, int] | None  # "feature" or "opinion", and the intensity


def pieces(text: str, analysis: Analysis) -> list[tuple[str, Mark]]:
    marks: list[Mark] = [None] * len(text)
    for opinion in analysis.opinions:
        # Where no words carry the opinion, its feature shows the intensity.
        said = opinion.opinion_span or opinion.feature_span
        for kind, span in (("feature", opinion.feature_span), ("opinion", said)):
            start, end = span or (0, 0)
            marks[start:end] = [(kind, opinion.intensity)] * (end - start)
    runs = groupby(zip(text, marks, strict=True), key=lambda pair: pair[1])
    return [("".join(character for character, _ in run), mark) for mark, run in runs]
