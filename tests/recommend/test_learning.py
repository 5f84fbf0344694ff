"""The ranker, the choice of strategy, and the evaluation."""

import numpy as np
import pytest
from scipy import sparse, stats

from aftertaste.build.derive import Derivable
from aftertaste.evaluate.recommend import score_methods
from aftertaste.evaluate.split import Split
from aftertaste.recommend import network, training
from aftertaste.recommend.standardising import standardised
from aftertaste.recommend.trial import Trial, ndcg


def derived_before_the_cut(town):
    split = Split(town.reviews, town.analyses)
    return split, Derivable(*split.earlier(), town.items, town.items[:0].select([])).tables()


def test_build_says_what_hybrid_does(village, city, caplog):
    caplog.set_level("INFO", "aftertaste")
    for town in (village, city):
        derived_before_the_cut(town)
    assert "Too few users" in caplog.messages[0]
    assert "NDCG@20 on held-out reviews: ranker" in caplog.messages[1]


def test_a_baseline_must_win_by_more_than_chance():
    noise = np.random.default_rng(0).random((7, 400))
    results = dict(
        zip(["ranker", "blend", "popular", "item-knn", "ease", "als"], noise, strict=False)
    )
    results["blend"] = results["blend"] + 0.2
    results["als"] = noise[6] - noise[6].mean() + results["blend"].mean() + 0.001
    assert training.winner(results) == "blend"
    assert training.winner(results | {"als": results["als"] + 0.1}) == "als"
    assert training.winner(results | {"ranker": results["blend"] + 0.01}) == "ranker"


def test_the_network_learns_what_no_linear_model_can():
    inputs = np.random.default_rng(0).normal(size=(3000, 10, 2)).astype(np.float32)
    wanted = (inputs[..., 0] * inputs[..., 1]).argmax(axis=1)
    learned = network.fit(inputs, np.eye(10, dtype=np.float32)[wanted])
    assert (learned(inputs).argmax(axis=1) == wanted).mean() > 0.7


def test_ndcg():
    targets = sparse.csr_array([[1.0, 0, 1, 0], [0, 0, 0, 1]])
    expected = [(1 / np.log2(3) + 1 / 2) / (1 + 1 / np.log2(3)), 0]
    assert ndcg(np.array([[1, 0, 2], [0, -1, -1]]), targets) == pytest.approx(expected)


def test_targets_are_known_items_that_are_new_to_a_known_user_and_liked():
    seen, known = sparse.csr_array([[1.0, 0, 0, 0], [0, 0, 0, 0]]), np.array([1, 1, 1, 0], bool)
    later = [
        (0, 0, 5),
        (0, 1, 4),
        (0, 1, 5),
        (0, 2, 3),
        (0, 3, 5),
        (1, 1, 5),
        (-1, 1, 5),
        (0, -1, 5),
    ]
    trial = Trial.of(seen, known, *np.array(later).T)
    assert trial.users.tolist() == [0]
    assert trial.targets.toarray().tolist() == [[0, 1, 0, 0]]


def test_personal_methods_beat_popularity(city):
    results = dict(
        score_methods(*derived_before_the_cut(city), ["hybrid", "graph", "popular", "wish"], 20)
    )
    for name in ("hybrid", "graph", "wish"):
        lowest, highest = results[name]["ndcg_interval"]
        assert results["popular"]["ndcg_interval"][1] < lowest < results[name]["ndcg"] < highest


@pytest.mark.parametrize("dated", [True, False])
def test_held_out_reviews_never_reach_the_model(make_town, simulate, dated):
    rows, items = simulate(users=60, places=32, visits=3)
    rows = [row if dated else row[:4] for row in rows]
    _, tables = derived_before_the_cut(make_town(rows, items))
    kept = set(tables["texts"]["review_id"].to_pylist())
    assert 0.88 * len(rows) <= len(kept) <= 0.9 * len(rows)

    rewritten = [
        row if f"r{n}" in kept else ("spy", "hideout", 1, "+secret:hidden", *row[4:])
        for n, row in enumerate(rows)
    ]
    _, again = derived_before_the_cut(make_town(rewritten, items))
    assert [name for name in tables if not tables[name].equals(again[name])] == []


@pytest.mark.parametrize("seed", range(5))
def test_sparse_and_dense_signals_are_standardised_alike(seed):
    scores = sparse.random_array((6, 80), density=0.3, rng=seed, format="csr", dtype="f4") * 40
    share, dense = np.full(80, 1 / 80, "f4"), scores.toarray()
    wanted = np.arcsinh(stats.zscore(dense, axis=1))
    for given in (scores, dense):
        np.testing.assert_allclose(standardised(given, share), wanted, atol=0.01)
    assert np.ptp(standardised(np.full((1, 80), 7, "f4"), share)) == 0
