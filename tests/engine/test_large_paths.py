"""The routes taken by large data, forced by a small budget, give the values of the plain route."""

import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics import silhouette_samples

import paperlib
from paperlib._engine import Points, buckets
from paperlib._engine.runtime import serial

SMALL_BUDGET = 2**20
N = 700  # 244,650 pairs: six slices or more in the small budget


def make(kind, n=N):
    rng = np.random.default_rng(0)
    return {
        "continuous": lambda: rng.normal(size=(n, 3)),
        "grid": lambda: rng.integers(0, 6, (n, 2)).astype(float),
        "decimal grid": lambda: 0.1 * rng.integers(0, 3, (n, 2)) + 0.7,
        "binary": lambda: rng.integers(0, 2, (n, 40)).astype(float),
        "two spots": lambda: rng.integers(0, 2, (n, 1)).astype(float),
        "one spot": lambda: np.ones((n, 2)),
        "far outlier": lambda: np.vstack([[1e12, 0], rng.normal(size=(n - 1, 2))]),
        "many scales": lambda: 10.0 ** rng.uniform(-30, 30, (n, 1)),
    }[kind]()


KINDS = [
    "continuous", "grid", "decimal grid", "binary", "two spots", "one spot", "far outlier",
    "many scales",
]  # fmt: skip


def candidates_for(X):
    rng = np.random.default_rng(1)
    along = np.argsort(np.argsort(X[:, 0], kind="stable"))
    return [along * 2 // len(X), along * 7 // len(X), rng.integers(0, 3, len(X))]


@pytest.mark.parametrize("memory", [SMALL_BUDGET, 2**30])
@pytest.mark.parametrize("kind", KINDS)
def test_ranks_are_exact_in_any_number_of_slices(kind, memory):
    X = make(kind)
    candidates, distances = candidates_for(X), pdist(X)
    table = paperlib.score_table(X, candidates, ["h_plus", "aucc", "c_index"], memory=memory)
    for labels, found in zip(candidates, table.itertuples(), strict=True):
        same = pdist(labels[:, None]) == 0
        within, between = distances[same], np.sort(distances[~same])
        below, up_to = (np.searchsorted(between, within, side).sum() for side in ("left", "right"))
        comparisons = within.size * between.size
        assert found.h_plus == below / comparisons
        assert found.aucc == (2 * comparisons - up_to - below) / (2 * comparisons)
        if kind != "one spot":  # there it is 0/0
            ranked = np.sort(distances)
            smallest, largest = ranked[: len(within)].sum(), ranked[-len(within) :].sum()
            expected = (within.sum() - smallest) / (largest - smallest)
            assert found.c_index == pytest.approx(expected, rel=1e-11)


def test_the_small_budget_really_slices_and_meets_a_tie_too_large_to_store():
    assert len(list(buckets.slices(Points(make("continuous"), memory=SMALL_BUDGET)))) > 5
    parts = buckets.slices(Points(make("two spots"), memory=SMALL_BUDGET))
    assert [type(part) for part in parts] == [buckets.Tie, buckets.Tie]


@pytest.mark.parametrize("kind", ["continuous", "grid", "binary"])
def test_no_index_depends_on_the_budget(kind):
    X = make(kind)
    candidates = candidates_for(X) * 5 + [np.arange(N) % k for k in range(2, 16)]
    tight = paperlib.score_table(X, candidates, memory=SMALL_BUDGET)
    np.testing.assert_allclose(tight, paperlib.score_table(X, candidates), rtol=1e-9)


@pytest.mark.parametrize("kind", ["continuous", "two spots"])
@pytest.mark.parametrize("index", ["silhouette", "dunn", "gamma", "dbcv", "wcnn"])
def test_memory_stays_far_below_a_distance_matrix(index, kind):
    X = make(kind, 3000)
    labels = [X[:, 0] > 0.5]
    paperlib.score_table(X[:300], [labels[0][:300]], index)  # loading kernels allocates too
    tracemalloc.start()
    with serial():
        paperlib.score_table(X, labels, index, memory=2**23)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**24 < 3000**2 * 8 / 4


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock", "chebyshev"])
@pytest.mark.parametrize("n_features", [3, 70])
def test_mirrored_tiles_give_every_point_its_width(n_features, metric):
    rng = np.random.default_rng(2)
    labels = rng.integers(0, 5, 1300)
    X = rng.normal(size=(1300, n_features)) + labels[:, None]
    expected = silhouette_samples(squareform(pdist(X, metric)), labels, metric="precomputed")
    widths = paperlib.silhouette_widths(X, labels, metric=metric)
    np.testing.assert_allclose(widths, expected, atol=1e-11)
    table = paperlib.score_table(X, [labels % 2, labels], "silhouette", metric=metric)
    assert table.silhouette[1] == pytest.approx(expected.mean(), abs=1e-12)


@pytest.mark.parametrize("spread", [1, 1e-3, 1e-7])
def test_matrix_products_lose_nothing_in_tight_clusters_far_from_the_origin(spread):
    rng = np.random.default_rng(3)
    X = 1e6 + 100 * rng.normal(size=(60, 64))[np.arange(600) % 60]
    X += spread * rng.normal(size=X.shape)
    points = Points(X)
    assert points.uses_blas
    for rows in (points.ids, points.ids[::60]):  # a few pairs cancel, then all of them
        np.testing.assert_allclose(points.tile(rows, rows), cdist(X[rows], X[rows]), rtol=1e-10)


@pytest.mark.parametrize("n_features", [1, 2, 5, 8, 33, 600])
@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock"])
def test_exact_tiles_keep_ties(metric, n_features):
    X = np.random.default_rng(4).integers(-9, 9, (150, n_features)).astype(float)
    points = Points(X, metric)
    np.testing.assert_array_equal(points.exact_tile(points.ids, points.ids), cdist(X, X, metric))


def test_a_table_of_cluster_pairs_beyond_the_budget_spares_the_other_indices():
    X, labels = make("continuous"), np.arange(N) // 2
    indices = ["silhouette", "dunn", "c_index", "davies_bouldin", "gdi21", "modified_hubert"]
    tight = paperlib.score_table(X, [labels], indices, memory=SMALL_BUDGET)
    np.testing.assert_allclose(tight.iloc[:, :3], paperlib.score_table(X, [labels], indices[:3]))
    assert list(tight.attrs["reasons"]) == indices[3:]
    assert "raise memory=" in tight.attrs["reasons"]["gdi21"][0]


@pytest.mark.parametrize("memory", [2, "1 GiB", None, np.inf])
def test_a_budget_that_is_not_a_byte_count_is_refused(memory):
    with pytest.raises(ValueError, match="memory is in bytes"):
        paperlib.score([0, 1, 10, 11], [0, 0, 1, 1], "dunn", memory=memory)
