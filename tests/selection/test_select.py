import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_blobs, make_moons
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

import paperlib
from paperlib import select, similarity, sweep

X, TRUTH = make_blobs([40, 30, 20], centers=[[0, 0], [12, 0], [0, 12]], random_state=0)
CANDIDATES = sweep(X, ["kmeans", "ward", "single"], range(2, 6))
NOT_SCALED = "The columns seem to share a unit, so they were not scaled."
CRITERIA = ["recommended", "ccr_cv", "ccr_cv_super", "mean_rank", "silhouette", "davies_bouldin"]


@pytest.mark.parametrize("convert", [np.ndarray.tolist, pd.DataFrame, pl.DataFrame])
def test_one_call_finds_the_clusters(convert):
    choice = select(convert(X))
    assert (choice.by, choice.notes) == ("recommended", [NOT_SCALED])
    assert np.array_equal(choice.labels, TRUTH)


@pytest.mark.parametrize("by", CRITERIA)
def test_the_order_of_candidates_decides_nothing(by):
    for order in (CANDIDATES, reversed(CANDIDATES)):
        choice = select(X, {name: CANDIDATES[name] for name in order}, by)
        assert choice.name == "kmeans k=3"


def test_an_exact_tie_between_different_partitions_ignores_order():
    square, sides = [[0, 0], [0, 1], [1, 0], [1, 1]], [[0, 0, 1, 1], [0, 1, 0, 1]]
    first, second = (select(square, order, "silhouette").labels for order in (sides, sides[::-1]))
    assert np.array_equal(first, second)


def test_undefined_candidates_are_never_chosen():
    line = [0, 1, 10, 11]
    choice = select(line, [[0, 0, 0, 0], [0, 0, 1, 1], [0, 1, 2, 3]], "silhouette")
    assert choice.name == 1
    assert choice.table["silhouette"].isna().tolist() == [True, False, True]
    assert list(choice.ranking().index) == [1]
    with pytest.raises(ValueError, match="only one cluster"):
        select(line, [[0, 0, 0, 0]], "silhouette")


def test_an_elbow_is_sought_within_each_algorithm():
    elbow = paperlib.list_indices().query("best == 'elbow'").index[0]
    assert select(X, CANDIDATES, elbow).n_clusters == 3


@pytest.mark.parametrize("by", [*CRITERIA, "trace_w"])
@pytest.mark.parametrize("plain", [False, True])
def test_renaming_candidates_changes_nothing(by, plain):
    named = {name: labels.tolist() if plain else labels for name, labels in CANDIDATES.items()}
    renamed = dict(zip("zyxwvutsrqpo", named.values(), strict=True))
    first, second = select(X, named, by), select(X, renamed, by)
    np.testing.assert_array_equal(first.merit, second.merit)
    assert np.array_equal(first.labels, second.labels)


@pytest.mark.parametrize("sample", [None, 45])
@pytest.mark.parametrize("library", [pd, pl])
def test_a_pipeline_gets_the_input_as_it_was_given(sample, library):
    gappy = np.where(np.arange(90) % 30 == 0, np.nan, X[:, 0] / 100)
    frame = library.DataFrame({"x": X[:, 0], "y": X[:, 1], "z": gappy, "name": ["a", "b"] * 45})
    columns = make_column_transformer((SimpleImputer(), ["x", "y", "z"]))
    choice = select(
        frame, algorithms=[make_pipeline(columns, KMeans())], k=[2, 3, 4], sample=sample
    )
    assert similarity(TRUTH, choice.labels, "rand") == 1


def test_scikit_learn_s_output_setting_changes_nothing():
    with config_context(transform_output="pandas"):
        assert np.array_equal(select(np.c_[X, X]).labels, TRUTH)


def test_ccr_cv_exposes_efficiencies_and_weights():
    choice = select(X, CANDIDATES, "ccr_cv")
    assert choice.efficiency[choice.name] == 1
    assert choice.efficiency.min() < 0.5
    assert choice.weights.shape == (len(CANDIDATES), 8)
    np.testing.assert_allclose(choice.weights.sum(axis=1), 2)
    assert not hasattr(select(X, CANDIDATES, "dunn"), "weights")


def test_the_display_has_runners_up_dissent_and_noise_and_escapes_names():
    noisy = np.where(np.arange(90) < 9, "-1", TRUTH.astype(str))
    candidates = {"<b>": noisy, "copy": noisy, "two": np.minimum(TRUTH, 1)}
    contrary = (lambda X, labels: labels.max(), "min")
    choice = select(X, candidates, "silhouette", indices=[contrary, "dunn"])
    assert (choice.n_clusters, choice.noise_share) == (3, 0.1)
    assert np.array_equal(choice.labels, noisy)
    assert list(choice.ranking().index) == ["<b>", "two"]
    assert choice.favourites()["candidate"].tolist() == ["<b>", "two", "<b>"]
    for shown in (repr(choice), choice._repr_html_()):
        assert "Noise: 10.0%" in shown
        assert "Indices that agree: silhouette, dunn" in shown
        assert "would choose otherwise" in shown
    assert "<b>" not in choice._repr_html_()


def test_keys_may_be_anything():
    for keys in ([0.5, 1.0], [("leiden", 1), ("leiden", 2)], [None, "a"]):
        choice = select(X, dict(zip(keys, [TRUTH, TRUTH > 0], strict=True)), "dunn")
        assert choice.name == keys[0]
        assert "3 clusters" in repr(choice)


def test_the_recommended_rule_needs_no_index_and_explains_itself():
    choice = select(X, CANDIDATES, indices=[])
    assert (choice.name, choice.table.shape) == ("kmeans k=3", (len(CANDIDATES), 0))
    assert " ".join(choice.explanation.split()) in " ".join(repr(choice).split())
    assert choice.to_dict()["favourites"] == {}


def test_the_winner_has_a_number_of_clusters_that_was_asked_for():
    assert select(X, k=iter([2, 5])).n_clusters in (2, 5)
    assert select(X, k=2, algorithms="hdbscan").n_clusters == 3


def test_distances_alone_are_enough():
    assert np.array_equal(select(cdist(X, X), metric="precomputed").labels, TRUTH)


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm", "ward"])
def test_large_data_are_sampled_openly_and_labelled_in_full(algorithm):
    many, truth = make_blobs(5000, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)
    choice = select(many, by="silhouette", algorithms=[algorithm], sample=100)
    assert similarity(truth, choice.labels, "rand") == 1
    assert f"sample of {len(choice.rows)} rows" in choice.notes[-1]
    assert len(select(many, [truth], "calinski_harabasz").rows) == 5000
    assert np.array_equal(select(many, [truth], "dunn", sample=50).labels, truth)


def notes(data):
    return " ".join(select(data, [np.arange(len(data)) % 2], "silhouette").notes)


def test_the_null_reference():
    rng = np.random.default_rng(0)
    clouds = [rng.random((200, 2)), rng.normal(size=(200, 30)) @ rng.normal(size=(30, 30))]
    assert all("null reference" in notes(cloud) for cloud in clouds)
    assert notes(make_moons(200, noise=0.05, random_state=0)[0]) == ""
    assert notes(np.c_[X, rng.normal(size=(90, 30))]) == ""


def test_a_swamping_column_is_named():
    frame = pd.DataFrame({"age": X[:, 0], "income": 1000 * X[:, 1], "one": 1})
    assert "column 'income' swamps" in notes(frame)
    assert "swamps" not in notes(frame.assign(income=X[:, 1]))


def test_a_category_that_decides_the_clusters_is_named():
    frame = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "year": np.arange(90) % 2})
    assert "follow column 'year', which has only 2 values" in notes(frame)
    assert select(frame, [TRUTH]).notes == []


def test_a_winner_at_the_end_of_the_range_is_flagged():
    five, _ = make_blobs(100, centers=20 * np.eye(5), random_state=0)
    assert "largest k" in select(five, by="silhouette", algorithms="ward", k=[2, 3, 4]).notes[-1]


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        (np.ones((9, 2)), {}, "1 distinct row"),
        (X, {"by": "silhuette"}, "did you mean 'silhouette'"),
        (X, {"by": "recomended"}, "recommended"),
        (X, {"by": "davies_bouldin", "metric": "cosine"}, "Euclidean"),
        (X, {"candidates": CANDIDATES, "k": 3}, "not both"),
        (X, {"candidates": {"short": [0, 1]}}, "'short'.*lengths differ"),
        (X, {"sample": 0}, "at least 10"),
    ],
)
def test_bad_requests(data, arguments, message):
    with pytest.raises(ValueError, match=message):
        select(data, **arguments)


def test_ambiguous_input_is_refused():
    frame = pd.DataFrame(X)
    with pytest.raises(ValueError, match="different orders"):
        select(frame, {"truth": pd.Series(TRUTH)[::-1]})
    with pytest.raises(ValueError, match="like a distance matrix"):
        select(cdist(X, X))


def test_rounding_in_a_distance_matrix_is_cleared():
    U = np.eye(3)[TRUTH] + np.random.default_rng(0).normal(0, 0.05, (90, 3))
    U /= np.linalg.norm(U, axis=1, keepdims=True)
    assert (1 - U @ U.T).min() < 0
    assert np.array_equal(select(1 - U @ U.T, metric="precomputed").labels, TRUTH)


def test_a_series_of_vectors_is_stacked():
    assert np.array_equal(select(pd.Series(list(X))).labels, TRUTH)


def test_clusters_of_one_size_are_listed_by_number():
    choice = select([0, 1, 10, 11, 20, 21, 22], [[2, 2, 1, 1, 3, 3, 3]], by="dunn")
    assert choice.clusters.index.tolist() == [3, 1, 2]
