"""The relations and the matrix operations under them."""

import numpy as np
import pytest
from scipy import sparse

from aftertaste.graph import neighbours
from aftertaste.graph.edges import pack, unpack
from aftertaste.graph.evidence import gather
from aftertaste.graph.matrices import embed, strongest_products, unit_rows
from aftertaste.graph.moment import Moment
from aftertaste.graph.vectors import VECTORS


def weights(edges, source, target):
    (at,) = np.flatnonzero(edges.targets_of(source) == target) + edges.offsets[source]
    return {name: float(values[at]) for name, values in edges.weights.items()}


def test_weights_count_reviews(make_town):
    graph = make_town(
        [
            ("u1", "A", 5, "+soup:hot, +soup:rich"),
            ("u2", "A", 3, "+soup:lovely, -soup:awful"),
            ("u3", "A", 1, "-soup:cold"),
            ("u3", "A", 4, "soup"),
            ("u4", "A", 5, "+soup:good"),
        ]
    ).recommender.graph
    soup = graph.feature_numbers["soup"]
    said = weights(graph.belongs_to, 0, soup)
    assert [said[name] for name in ("mentions", "opinions", "positive", "negative")] == [5, 4, 2, 1]
    assert said["polarity"] == pytest.approx(1 / 7)
    assert graph.quote(int(said["criticism"])) == ("soup was cold.", "r2")
    complainer = weights(graph.focuses_on, graph.user_numbers["u3"], soup)
    assert (complainer["mentions"], complainer["polarity"]) == (2, -1)
    assert complainer["attention"] > 0


def test_similar_users_and_items_share_a_cuisine(city):
    graph = city.recommender.graph
    for edges, nodes in ((graph.similar_users, graph.users), (graph.similar_items, graph.items)):
        cuisine = np.array([int(name[1:]) % 4 for name in nodes.column(0).to_pylist()])
        close = edges["features"] > 0.8
        assert close.sum() > len(cuisine)
        assert (cuisine[edges.source] == cuisine[edges.target])[close].all()
        assert (edges.source != edges.target).all()


@pytest.mark.parametrize("vectors", VECTORS)
def test_every_kind_of_vectors_joins_features(make_town, simulate, vectors):
    graph = make_town(*simulate(users=60, places=32, visits=3), vectors=vectors).recommender.graph
    ramen, gyoza = (graph.feature_numbers[key] for key in ("ramen", "gyoza"))
    assert 0 < weights(graph.similar_features, ramen, gyoza)["cosine"] <= 1


def test_a_moment_knows_nothing_of_later_reviews(make_town):
    town = make_town([("u1", "A", 5, "+soup:hot", 1), ("u1", "B", 5, "+pie:hot", 2)])
    past = Moment(gather(town.reviews, town.analyses, town.items, town.items[:0])[0], now=0.5)
    assert past.by_item().tolist() == [1, 0]
    assert len(past.belongs_to.targets_of(1)) == 0
    assert past.evidence.features["key"].take(past.focuses_on.target).to_pylist() == [
        "food",
        "soup",
    ]


@pytest.mark.parametrize("seed", range(5))
def test_pruned_products_keep_the_strongest_entries(seed):
    left, right = (
        sparse.random_array((40, 40), density=0.3, rng=seed + n, format="csr") for n in (0, 9)
    )
    whole, pruned = (left @ right).toarray(), strongest_products(left, right, 4, block=7).toarray()
    np.testing.assert_allclose(np.sort(pruned)[:, -4:], np.sort(whole)[:, -4:], rtol=1e-5)
    assert ((pruned != 0).sum(axis=1) <= 4).all()
    np.testing.assert_allclose(unpack(pack(left)).toarray(), left.toarray(), rtol=1e-6)
    np.testing.assert_allclose(unpack(pack(whole)), whole, rtol=1e-6)


def test_embeddings_keep_cosines():
    rows = unit_rows(sparse.random_array((20, 90), density=0.3, rng=0, format="csr"))
    vectors = embed(rows)
    np.testing.assert_allclose(vectors @ vectors.T, (rows @ rows.T).toarray(), atol=1e-3)


def test_neighbours_are_found_without_comparing_all_pairs(monkeypatch):
    random = np.random.default_rng(0)
    centres = random.normal(size=(30, 16))
    vectors = unit_rows(
        centres[random.integers(30, size=1200)] + 0.3 * random.normal(size=(1200, 16))
    )
    exact = neighbours.similar(5, cosine=vectors)
    assert (
        exact.target.reshape(-1, 5) == np.sort(np.argsort(-vectors @ vectors.T)[:, 1:6])
    ).mean() > 0.999
    monkeypatch.setattr(neighbours, "LARGEST_GROUP", 200)
    rough = neighbours.similar(5, cosine=vectors)
    assert exact.matrix(np.ones(6000)).multiply(rough.matrix(np.ones(6000))).sum() > 0.9 * 6000


def test_the_size_of_a_block_changes_no_table(make_town, simulate, village, monkeypatch):
    monkeypatch.setattr("aftertaste.graph.evidence.BATCH", 7)
    monkeypatch.setattr("aftertaste.graph.stances._REVIEWS_AT_ONCE", 5)
    monkeypatch.setattr("aftertaste.recommend.wishes.index._ROWS_AT_ONCE", 11)
    in_blocks = make_town(*simulate(users=60, places=32, visits=3))
    for name in ("texts", "remarks", "focuses_on", "belongs_to"):
        assert in_blocks.tables[name] == village.tables[name], name
    assert in_blocks.ask("u1", "tasty ramen") == village.ask("u1", "tasty ramen")
