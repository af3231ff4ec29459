"""Every index against its literal version, under each metric and each rule for noise."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from literal import indices as literal
from literal.compare import assert_same, scores
from literal.examples import clusterings
from scipy.spatial.distance import cdist, pdist, squareform

from paperlib import list_indices, score, score_table, silhouette_widths
from paperlib._engine import Points

CATALOGUE = list_indices()
BY_DISTANCES = list(CATALOGUE.index[CATALOGUE.needs == "distances"])
ANY_METRIC = list(CATALOGUE.index[CATALOGUE.needs != "coordinates"])

_rng = np.random.default_rng(0)
LABELS = _rng.permutation(np.repeat([0, 1, 2], [30, 33, 37]))
X = _rng.normal(np.array([[1, 1, 1], [4, 1, 0], [1, 4, 3]])[LABELS])


def test_every_index_has_a_literal_version():
    assert set(CATALOGUE.index) == set(literal.INDICES)


def test_directions():
    elbow = "rmsstd r_squared modified_hubert ball_hall det_ratio ksq_detw log_det_ratio"
    elbow += " log_ss_ratio trace_w trace_wib"
    low = "c_index h_plus g_plus g_plus_within davies_bouldin davies_bouldin_star mcclain_rao"
    low += " mcclain_rao_by_cluster xie_beni xie_beni_by_point sd sd_scat sd_dis s_dbw wb cs cop"
    low += " banfeld_raftery scott_symons negentropy connectivity cvnn"
    expected = dict.fromkeys(literal.INDICES, "max")
    expected |= dict.fromkeys(elbow.split(), "elbow") | dict.fromkeys(low.split(), "min")
    assert CATALOGUE.best.to_dict() == expected


@pytest.mark.parametrize("kind", ["continuous", "grid", "duplicates"])
@given(data=st.data())
def test_every_index(kind, data):
    X, labels = data.draw(clusterings([kind]))
    names = [name for name in literal.INDICES if (kind, name) != ("grid", "dbcv")]  # see below
    assert_same(scores(X, labels, names), literal.values(X, labels, names))


@given(clusterings(["grid"], large=False))
def test_dbcv_takes_one_of_the_trees_that_its_definition_allows(example):
    """On a grid, edges tie in plain distance too. The literal version then follows row order."""
    X, labels = example
    rng = np.random.default_rng(0)
    orders = (rng.permutation(len(X)) for _ in range(200))
    allowed = (literal.values(X[order], labels[order], ["dbcv"]) for order in orders)
    assert pytest.approx(scores(X, labels, ["dbcv"]), 1e-9, nan_ok=True) in allowed


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), max_size=5), st.integers(0, 2))
def test_degenerate_data(rows, first):
    """So few places that clusters overlap, collapse and share centroids."""
    places, labels = np.array([(first, 0), (0, 0), (1, 1), *rows]).T
    names = [name for name in literal.INDICES if name != "dbcv"]
    assert_same(
        scores(places[:, None], labels, names), literal.values(places[:, None], labels, names)
    )


@given(clusterings())
def test_values_lie_in_the_stated_range(example):
    for name, value in scores(*example).items():
        limits = CATALOGUE.range[name][1:-1].replace("∞", "inf").replace("/√K", "").split(",")
        assert not value < float(limits[0]) - 1e-12, name
        assert not value > float(limits[1]) + 1e-12, name


def test_an_index_alone_has_the_value_that_it_has_in_company():
    assert_same({name: score(X, LABELS, name) for name in CATALOGUE.index}, scores(X, LABELS))


@pytest.mark.parametrize("features", [20, 300])
def test_many_features(features):
    X = np.random.default_rng(features).normal(LABELS[:, None], 2, (len(LABELS), features))
    names = [name for name in literal.INDICES if features < 30 or name != "ksq_detw"]
    assert_same(scores(X, LABELS, names), literal.values(X, LABELS, names))


def test_many_candidates_at_once():
    rng = np.random.default_rng(1)
    candidates = [cdist(X, X[rng.choice(len(X), k, False)]).argmin(1) for k in [2, 3, 5, 9, 9]]
    expected = [literal.values(X, labels) for labels in candidates]
    alpha = (expected[-1]["sd_dis"] + expected[-2]["sd_dis"]) / 2
    terms = np.array([literal.cvnn_terms(literal.Clustering(X, labels)) for labels in candidates])
    table = score_table(X, candidates)
    for row, values in enumerate(expected):
        values["sd"] = alpha * values["sd_scat"] + values["sd_dis"]
        values["cvnn"] = (terms[row] / terms.max(axis=0)).sum()
        assert_same(table.loc[row].to_dict(), values)


class WithoutPairs(Points):
    def tile(self, *args):
        raise MemoryError("pairwise distances")

    exact_tile = nearest = tile


@pytest.mark.parametrize("name", CATALOGUE.index)
def test_only_the_indices_that_cost_n_squared_touch_pairs(name):
    if CATALOGUE.family[name] in ("centroid", "scatter") or "n²" not in CATALOGUE.cost[name]:
        assert np.isfinite(score(WithoutPairs(X), LABELS, name))
    else:
        with pytest.raises(MemoryError, match="pairwise"):
            score(WithoutPairs(X), LABELS, name)


def test_silhouette_widths():
    assert silhouette_widths(X, LABELS) == pytest.approx(
        literal.widths(literal.Clustering(X, LABELS))
    )


@pytest.mark.parametrize(
    "metric",
    ["cityblock", "chebyshev", "sqeuclidean", "cosine", "correlation", "seuclidean", "mahalanobis"],
)
def test_metrics(metric):
    expected = literal.values(X, LABELS, ANY_METRIC, metric)
    assert_same(scores(X, LABELS, metric=metric), expected)
    found = scores(squareform(pdist(X, metric)), LABELS, metric="precomputed")
    assert_same(found, {name: expected[name] for name in BY_DISTANCES})


@pytest.mark.parametrize("metric", ["hamming", "jaccard"])
def test_metrics_with_few_distinct_distances(metric):
    flags = np.random.default_rng(0).random((len(LABELS), 8)) < 0.3 + 0.2 * LABELS[:, None]
    found = scores(flags, LABELS, BY_DISTANCES, metric=metric)
    assert_same(found, literal.values(flags, LABELS, BY_DISTANCES, metric))


@settings(max_examples=20)
@given(clusterings())
def test_precomputed_distances(example):
    X, labels = example
    found = scores(squareform(pdist(X)), labels, metric="precomputed")
    assert_same(found, scores(X, labels, BY_DISTANCES))


@pytest.mark.parametrize("name", CATALOGUE.index.difference(ANY_METRIC))
def test_a_metric_is_never_ignored(name):
    with pytest.raises(ValueError, match=f"{name}.*coordinates"):
        score(X, LABELS, name, metric="cityblock")


@pytest.mark.parametrize("metric", ["euclidean", "cityblock"])
@pytest.mark.parametrize("rule", [None, "nearest", "drop", "cluster"])
def test_noise(rule, metric):
    noise = np.arange(len(X)) % 12 == 0
    noisy = np.where(noise, -1, LABELS)
    nearest = LABELS[~noise][cdist(X, X[~noise], metric).argmin(axis=1)]
    meant = {"drop": (X[~noise], LABELS[~noise]), "cluster": (X, np.where(noise, 9, LABELS))}
    found = scores(X, noisy, metric=metric, **({"noise": rule} if rule else {}))
    expected = literal.values(*meant.get(rule, (X, nearest)), list(found), metric)
    assert_same(found, expected | literal.values(X, noisy, ["dbcv", "disco"], metric))


@pytest.mark.parametrize("rule", ["nearest", "drop", "cluster"])
def test_nothing_but_noise(rule):
    found = scores(
        X, np.full(len(X), -1), CATALOGUE.index[CATALOGUE.best != "elbow"].tolist(), noise=rule
    )
    assert np.isnan(list(found.values())).all()
