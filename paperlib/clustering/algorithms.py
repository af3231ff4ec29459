"""The built-in algorithms. Each imports its own part of scikit-learn, which takes a second."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from scipy.spatial.distance import squareform

from paperlib.clustering import communities, trees
from paperlib.clustering.problem import Algorithm, Fit, Parameters, Problem
from paperlib.clustering.restarts import STARTS, compiled_kmeans

NEIGHBOURS = 10


def kmeans(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    from sklearn.cluster import KMeans

    for each in settings:
        yield _fit_model(KMeans(each["k"], n_init=STARTS, random_state=problem.seed), problem)


def mixture(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    from sklearn.mixture import GaussianMixture

    n, d = problem.coordinates.shape
    for each in settings:
        # A full covariance needs several points per dimension, and costs d² for each.
        covariance = "full" if d <= 20 and n >= 2 * each["k"] * d else "diag"
        model = GaussianMixture(
            each["k"], covariance_type=covariance, reg_covar=1e-5, random_state=problem.seed
        )
        yield _fit_model(model, problem)


def _fit_model(model: Any, problem: Problem) -> Fit:
    return Fit(model.fit_predict(problem.coordinates), model)


def cut_tree(method: str, problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    merges = problem.points.shared(trees.tree, method)
    for each in settings:
        yield Fit(trees.cut(merges, each["k"]))


def leiden(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    for each in settings:
        yield Fit(problem.points.shared(communities.leiden, each["resolution"], problem.seed))


def _resolutions(problem: Problem) -> list[Parameters]:
    return [{"resolution": each} for each in communities.RESOLUTIONS]


def spectral(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    from sklearn.cluster import KMeans
    from sklearn.manifold import spectral_embedding

    n = problem.points.n
    _, neighbours = problem.points.nearest(min(NEIGHBOURS, n // 2))
    starts = np.repeat(problem.points.ids, neighbours.shape[1])
    graph = csr_matrix((np.ones(len(starts)), (starts, neighbours.ravel())), shape=(n, n))
    embedding = spectral_embedding(
        (graph + graph.T) / 2,
        n_components=min(max(each["k"] for each in settings), n - 1),
        drop_first=False,
        random_state=problem.seed,
    )
    for each in settings:
        model = KMeans(each["k"], n_init=STARTS, random_state=problem.seed)
        yield Fit(model.fit_predict(embedding[:, : each["k"]]))


def hdbscan(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    from sklearn.cluster import HDBSCAN

    n, d = problem.points.X.shape
    wide = d > 32 and n <= 4000  # a search tree is then slower than the matrix, which still fits
    if wide or problem.points.metric != "euclidean":
        data, metric = squareform(problem.points.shared(trees.all_distances)), "precomputed"
    else:
        data, metric = problem.coordinates, "euclidean"
    for each in settings:
        size = each["min_cluster_size"]
        model = HDBSCAN(size, min_samples=min(size, NEIGHBOURS), metric=metric, copy=True)
        yield Fit(model.fit_predict(data))


def _cluster_sizes(problem: Problem) -> list[Parameters]:
    n = problem.points.n
    sizes = {max(min(5, n), n // share) for share in (200, 50, 15)}
    return [{"min_cluster_size": size} for size in sorted(sizes)]


def _linkage(method: str) -> Algorithm:
    return Algorithm(
        method,
        partial(cut_tree, method),
        shares_work=True,
        random=False,
        euclidean_only=method == "ward",
        needs_all_distances=True,
    )


_QUICK_KMEANS = Algorithm("kmeans", compiled_kmeans, shares_work=True)
#: Where several give the same partition, it goes by the name of the first.
ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm("kmeans", kmeans, euclidean_only=True, quick=_QUICK_KMEANS),
        *map(_linkage, ("ward", "average", "complete", "single")),
        Algorithm("gmm", mixture, euclidean_only=True),
        Algorithm("spectral", spectral, shares_work=True),
        Algorithm("hdbscan", hdbscan, _cluster_sizes, random=False),
        Algorithm("leiden", leiden, _resolutions),
    )
}


def default_algorithms(n: int, metric: str) -> list[str]:
    """Every algorithm that the metric allows, less those that are slow on ``n`` rows."""
    if metric != "euclidean":
        return [name for name, each in ALGORITHMS.items() if not each.euclidean_only]
    return list(ALGORITHMS) if n <= 10_000 else ["kmeans", "gmm"]
