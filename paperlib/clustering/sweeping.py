"""Candidates from many algorithms and settings."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any

from numpy.typing import NDArray

from paperlib._engine import Points
from paperlib.clustering.algorithms import ALGORITHMS, default_algorithms
from paperlib.clustering.candidate import Candidate, Labels
from paperlib.clustering.problem import Algorithm, Problem, cluster_counts
from paperlib.clustering.running import quietly, run_algorithms, unused_name
from paperlib.preparation import Preparation
from paperlib.preparation.tables import as_table


def sweep(
    X: Any,
    algorithms: Any = None,
    k: int | Iterable[int] | None = None,
    seed: int = 0,
    *,
    metric: str | None = None,
) -> dict[str, NDArray[Any]]:
    """Cluster the data with several algorithms and settings.

    Parameters
    ----------
    X : array-like of shape (n, d)
        The data, or their distances if ``metric="precomputed"``. They are not scaled. A sparse
        matrix is reduced to 100 components.
    algorithms : list or dict, optional
        Each is one of ``"kmeans"``, ``"ward"``, ``"average"``, ``"complete"``, ``"single"``,
        ``"gmm"``, ``"spectral"``, ``"hdbscan"`` and ``"leiden"``; an estimator with
        ``fit_predict`` and ``set_params``, whose ``n_clusters`` or ``n_components`` is set to
        each ``k``; or a pair
        ``(estimator, grid)``, whose grid is crossed with ``k`` unless it sets that number. A dict
        names them. A function ``f(X, k)`` can stand for an estimator. It returns labels, or soft
        memberships with a column per cluster, and gets the seed if it has a parameter ``seed``.
        A grid may be a function of the points, which returns the grid for them.
        A pipeline gets ``X`` as it was given, with any gaps and text.
        The default is all nine up to 10,000 rows, then k-means and mixtures.
    k : int or iterable of int, optional
        Numbers of clusters; by default 2 to min(25, √n). Those above the number of distinct rows
        are skipped. HDBSCAN and Leiden find their own.
    seed : int
        The same seed gives the same candidates on any number of cores.
    metric : str, optional
        As in :func:`score_table`, for the built-in algorithms. k-means, Ward and
        mixtures are Euclidean only.

    Returns
    -------
    dict
        Labels by name. Noise is labelled -1, and the built-in algorithms number their clusters
        from the largest down. You may rename them: each array remembers its algorithm.

    Examples
    --------
    >>> from sklearn.cluster import DBSCAN
    >>> from paperlib import sweep
    >>> X = [[0], [1], [10], [11], [30]]
    >>> candidates = sweep(X, ["ward", (DBSCAN(min_samples=2), {"eps": [2]})], k=[2, 3])
    >>> list(candidates)
    ['ward k=2', 'ward k=3', 'DBSCAN eps=2']
    >>> candidates["DBSCAN eps=2"].tolist()
    [0, 0, 1, 1, -1]
    """
    check_seed(seed)
    chosen = None if algorithms is None else as_algorithms(algorithms)
    only_pipelines = chosen is not None and all(each.prepares_itself for each in chosen)
    prepared = only_pipelines or hasattr(X, "tocsr")  # built-in algorithms need dense points
    points = Points(Preparation("raw", metric).fit_transform(X) if prepared else X, metric)
    problem = Problem(points, as_table(X), cluster_counts(points, k), seed)
    return {str(each.name): Labels.of(each) for each in make_candidates(problem, chosen)}


def make_candidates(problem: Problem, algorithms: list[Algorithm] | None) -> list[Candidate]:
    """Run the algorithms, by default the built-in ones that suit, on all cores."""
    points = problem.points
    algorithms = algorithms or as_algorithms(default_algorithms(points.n, points.metric))
    with quietly():
        return run_algorithms(problem, algorithms)


def as_algorithms(given: Any, known: Mapping[str, Algorithm] = ALGORITHMS) -> list[Algorithm]:
    """One algorithm, a list or a dict of them, in any form that `sweep` takes, named apart."""
    if isinstance(given, Mapping):
        items = [("_".join(str(name).split()), item) for name, item in given.items()]
    else:
        alone = _has_grid(given) or isinstance(given, str) or not isinstance(given, Iterable)
        items = [("", item) for item in ([given] if alone or hasattr(given, "fit") else given)]
    if not items:
        raise ValueError("No algorithms were given.")
    algorithms: dict[str, Algorithm] = {}
    for name, item in items:
        if not isinstance(item, str):
            from paperlib.clustering.estimators import from_estimator  # slow to import

            algorithm = from_estimator(*item) if isinstance(item, tuple) else from_estimator(item)
        elif item in known:
            algorithm = known[item]
        else:
            raise ValueError(f"Unknown algorithm {item!r}. Choose from {', '.join(known)}.")
        name = unused_name(name or algorithm.name, algorithms)
        algorithms[name] = replace(algorithm, name=name)
    return list(algorithms.values())


def _has_grid(given: Any) -> bool:
    """Whether this is an algorithm with its grid, and not two algorithms."""
    if not isinstance(given, tuple) or len(given) != 2:
        return False
    first, second = given
    return isinstance(second, Mapping | list) or (hasattr(first, "fit") and callable(second))


def check_seed(seed: Any) -> None:
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**32):
        raise ValueError(f"The seed must be a whole number from 0 to 2**32 - 1; got {seed!r}.")
