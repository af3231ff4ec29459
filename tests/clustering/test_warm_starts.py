"""k-means and mixtures from a given partition, against scikit-learn's from the same start."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.mixture import GaussianMixture

from paperlib._engine import encode_labels
from paperlib.clustering.centres import centres_of, kmeans_from
from paperlib.clustering.mixture import RIDGE, mixture_from

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
CASES = pytest.mark.parametrize(("p", "k", "steps"), [(1, 2, 20), (2, 6, 3), (8, 4, 20)])


def overlapping(p, k):
    rng = np.random.default_rng(p)
    X = rng.normal(size=(400, p)) + 1.5 * rng.normal(size=(k, p))[rng.integers(k, size=400)]
    slices = (np.argsort(np.argsort(X[:, 0])) * k // len(X)).astype(np.int32)
    return (X - X.mean(axis=0)) / X.var(axis=0).mean() ** 0.5, slices


@CASES
def test_kmeans(p, k, steps):
    X, start = overlapping(p, k)
    expected = KMeans(k, init=centres_of(X, start), n_init=1, max_iter=steps).fit_predict(X)
    assert np.array_equal(kmeans_from(X, start, steps), encode_labels(expected))


@CASES
def test_mixture(p, k, steps):
    X, start = overlapping(p, k)
    centres = centres_of(X, start)
    pooled = np.atleast_2d(np.cov((X - centres[start]).T, bias=True)) + RIDGE * np.eye(p)
    model = GaussianMixture(
        k,
        reg_covar=RIDGE,
        max_iter=steps,
        weights_init=np.bincount(start) / len(X),
        means_init=centres,
        precisions_init=np.array([np.linalg.inv(pooled)] * k),
    )
    assert mixture_from(X, start, steps) == pytest.approx(model.fit(X).predict_proba(X), abs=1e-8)
