import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons

from paperlib import select, similarity
from paperlib._engine import Points, encode_labels
from paperlib._engine.rows import sample_rows
from paperlib.selection.summary import summarise

X, TRUTH = make_blobs([10_000, 10_000, 30], centers=[[0, 0], [10, 0], [60, 60]], random_state=0)


def test_the_users_estimator_is_fitted_on_all_rows():
    moons, _ = make_moons(8000, noise=0.05, random_state=0)
    model = DBSCAN(eps=0.06, min_samples=20)
    assert np.array_equal(select(moons, algorithms=[model]).labels, model.fit_predict(moons))


def test_the_sample_of_a_sweep_ignores_the_order_of_the_rows():
    rows = np.random.default_rng(0).permutation(len(X))
    first, second = (select(x, algorithms="ward", k=[2, 3], sample=200) for x in (X, X[rows]))
    assert sorted(rows[second.rows]) == sorted(first.rows)
    assert np.array_equal(encode_labels(first.labels[rows]), encode_labels(second.labels))


def test_a_rare_distant_cluster_is_seen():
    assert select(X, {"merged": TRUTH > 0, "truth": TRUTH}).name == "truth"


def test_a_sliver_of_a_tail_is_not_oversampled():
    sliver = np.where(X[:, 0] < np.sort(X[:, 0])[30], 3, TRUTH > 0)
    assert len(sample_rows(Points(X), 2000, [encode_labels(sliver)])) == 2000


def test_a_sample_of_equal_rows_is_blamed_on_the_sample():
    with pytest.raises(ValueError, match="all 10 sampled rows are equal"):
        select(np.r_[np.zeros(5000), 1, 2], sample=10)


@pytest.mark.parametrize("by", ["silhouette", "calinski_harabasz", "recommended"])
@pytest.mark.parametrize("distance", [0, 50])
def test_a_sample_keeps_a_cluster_of_three_rows(by, distance):
    few = np.arange(len(X)) < 3
    choice = select(X + distance * few[:, None], {"few": few}, by, sample=1000)
    assert choice.sizes.tolist() == [len(X) - 3, 3]


def topics(rng, n, count, p):
    """Groups whose sizes fall as 1/rank, so that most have a handful of rows in any sample."""
    shares = 1 / np.arange(1, count + 1)
    truth = rng.choice(count, n, p=shares / shares.sum())
    return rng.standard_normal((count, p), np.float32)[truth] + rng.normal(size=(n, p)), truth


@pytest.mark.slow
@pytest.mark.parametrize("metric", [None, "cosine"])
def test_many_small_groups_are_not_lumped_together(metric):
    X, truth = topics(np.random.default_rng(5), 40_000, 100, 128)
    choice = select(X, metric=metric)
    assert similarity(truth, choice.labels, "adjusted_rand") > 0.98
    assert 3000 < len(choice.rows) <= 8000
    assert np.array_equal(choice.predict(X[:500]), choice.labels[:500])


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "cityblock"])
def test_the_summary_has_enough_rows_of_each_small_group(metric):
    X, truth = topics(np.random.default_rng(0), 4000, 20, 60)
    points = Points(X, metric)
    drawn, grown = (np.bincount(truth[summarise(points, 500, most)]) for most in (500, 1000))
    assert drawn.min() < 8 < 16 < grown.min()
    assert grown[0] == drawn[0]
    assert len(summarise(points, 500, 520)) == 520


@pytest.mark.parametrize("kind", ["normal", "uniform", "poisson"])
@pytest.mark.parametrize("p", [3, 40])
def test_the_summary_of_one_cloud_does_not_grow(kind, p):
    points = Points(getattr(np.random.default_rng(0), kind)(size=(8000, p)))
    assert np.array_equal(summarise(points, 1000), summarise(points, 1000, 1000))


@pytest.mark.parametrize("far", [99_999, -1e9])
def test_an_unsampled_outlier_moves_no_centre(far):
    blobs, truth = make_blobs(6000, 5, centers=4, random_state=1)
    choice = select(np.r_[blobs, [[far] * 5]], sample=500)
    assert 6000 not in choice.rows
    assert similarity(truth, choice.labels[:6000], "adjusted_rand") == 1


@pytest.mark.parametrize("by", ["silhouette", "stability"])
def test_refined_clusters_are_each_described_once(by):
    cloud = np.random.default_rng(0).random((5000, 2))
    choice = select(cloud, by=by, algorithms="kmeans", k=30, sample=150)
    assert choice.clusters.index.tolist() == list(range(30))
    assert choice.clusters.notna().drop(columns="firmness").all(axis=None)
    for cluster, traits in choice.clusters["set apart by"].items():
        if "high column 0" in traits:
            assert cloud[choice.labels == cluster, 0].mean() > 0.5


@pytest.mark.parametrize("seed", range(6))
def test_a_far_group_is_sampled_even_if_it_holds_a_landmark(seed):
    blobs, truth = make_blobs([1000] * 4 + [15], centers=12 * np.eye(5, 10), random_state=seed)
    assert np.count_nonzero(truth[summarise(Points(blobs), 1000)] == 4) >= 12


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("n", [500, 4000])
def test_multiples_of_a_row_are_one_point_under_the_cosine(n, dtype):
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=n)
    rows = (rng.uniform(0.01, 1, (n, 1)) * rng.random((4, 5))[truth]).astype(dtype)
    assert similarity(truth, select(rows, metric="cosine").labels, "adjusted_rand") == 1
