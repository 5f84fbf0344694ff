"""Other libraries' recommenders and search, given the same reviews as our graph."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from aftertaste.graph.remarks import MENTIONED, NEUTRAL
from aftertaste.graph.stored import Graph

Score = Callable[[np.ndarray], np.ndarray]  # users to (users, items)
ASPECTS = 1000


def fit_als(visits: sparse.csr_array) -> Any:
    from implicit.cpu.als import AlternatingLeastSquares

    with threadpool_limits(1, "blas"):  # as implicit advises
        model = AlternatingLeastSquares(64, regularization=100, alpha=10, random_state=0)
        model.fit(sparse.csr_matrix(visits), show_progress=False)
    return model


def plain_als(graph: Graph) -> Score:
    model = fit_als(graph.visits.matrix(np.ones(len(graph.visits.target))))
    return lambda users: model.user_factors[users] @ model.item_factors.T


def trirank(graph: Graph) -> Iterator[tuple[str, Score]]:
    """Cornac's TriRank (He et al. 2015) on our opinions of the most discussed features."""
    from cornac.data import Dataset, SentimentModality
    from cornac.models import TriRank

    visits, remarks = graph.visits, graph.remarks
    rated = zip(
        *(a.tolist() for a in (visits.source, visits.target, visits["rating"])), strict=True
    )
    data = Dataset.from_uir(list(rated))
    rows = (
        (remarks["tone"] != MENTIONED) & (remarks["feature"] >= 0) & (remarks["feature"] < ASPECTS)
    )
    review = remarks["review"][rows]
    columns = (
        graph.reviews["user"].to_numpy()[review],
        graph.review_item[review],
        remarks["feature"][rows],
        remarks["tone"][rows] - NEUTRAL,
    )
    opinions = defaultdict(list)
    for user, item, feature, sign in zip(*(column.tolist() for column in columns), strict=True):
        opinions[user, item].append((feature, sign, sign))
    sentiment = SentimentModality(data=[(*pair, said) for pair, said in opinions.items()])
    sentiment.build(uid_map=data.uid_map, iid_map=data.iid_map, dok_matrix=data.dok_matrix)
    data.add_modalities(sentiment=sentiment)
    model = TriRank(max_iter=10, verbose=False, seed=0).fit(data)

    def score(users: np.ndarray) -> np.ndarray:
        scores = np.zeros((len(users), len(graph.items)))
        scores[:, list(data.iid_map)] = [model.score(data.uid_map[user]) for user in users]
        return scores

    for aspect_weight, restart in ((1, 1), (0.1, 1), (0.1, 10)):
        model.beta = model.gamma = aspect_weight
        model.eta_P = restart
        yield f"beta=gamma={aspect_weight}, eta_P={restart}", score


class BM25:
    """bm25s over one document a place: its name, its categories and all its reviews, stemmed."""

    def __init__(self, graph: Graph) -> None:
        parts = [
            [name or "", *kinds]
            for name, kinds in zip(graph.item_names, graph.item_categories, strict=True)
        ]
        for number, item in enumerate(graph.review_item):
            if item >= 0 and (text := graph.review(number)[1]):
                parts[item].append(text)
        self.corpus = self._tokenize([" ".join(texts) for texts in parts])

    def scores(self, wishes: list[str]) -> Iterator[tuple[str, np.ndarray]]:
        """For each of a few settings, (wishes, items)."""
        import bm25s

        queries = self._tokenize(wishes, return_ids=False)
        for k1, b in ((1.5, 0.75), (6, 0.75), (6, 1)):
            index = bm25s.BM25(k1=k1, b=b)
            index.index(self.corpus, show_progress=False)
            ids = map(index.get_tokens_ids, queries)
            yield f"k1={k1}, b={b}", np.array([index.get_scores_from_ids(words) for words in ids])

    def searcher(self) -> Callable[[str], object]:
        """With the default settings, from a wish to its ten best items."""
        import bm25s

        index, count = bm25s.BM25(), min(10, len(self.corpus.ids))
        index.index(self.corpus, show_progress=False)
        return lambda wish: index.retrieve(
            self._tokenize([wish], return_ids=False), k=count, show_progress=False
        )

    @staticmethod
    def _tokenize(texts: list[str], return_ids: bool = True) -> object:
        import bm25s
        from nltk.stem.snowball import EnglishStemmer

        stem = EnglishStemmer().stem
        return bm25s.tokenize(
            texts,
            stemmer=lambda words: list(map(stem, words)),
            return_ids=return_ids,
            show_progress=False,
        )
