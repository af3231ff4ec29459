"""The built-in k-means without its fitted model, for criteria that run it thousands of times.

The method is scikit-learn's: the best of a few greedy k-means++ starts, each followed by Lloyd's
steps. On a few hundred rows, most of scikit-learn's time goes to checks and threads.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from paperlib._engine import Codes, Floats
from paperlib._engine.rows import first_copies
from paperlib._engine.runtime import kernel
from paperlib.clustering.lloyd import lloyd, squared_distances
from paperlib.clustering.problem import Fit, Parameters, Problem

STARTS = 4  # of k-means++, which tries several centres at each step as well


def compiled_kmeans(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    columns = np.ascontiguousarray(problem.coordinates.T)
    distinct = np.count_nonzero(problem.points.shared(first_copies) == problem.points.ids)
    for each in settings:
        k = min(each["k"], int(distinct))
        trials = 2 + int(math.log(k))
        yield Fit(_best_start(columns, problem.rng(k).random((STARTS, k, trials))))


@kernel
def _best_start(columns: Floats, draws: Floats) -> Codes:
    """With centred data, the least squares within clusters are the most between them."""
    best, most = np.zeros(columns.shape[1], np.int32), -1.0
    for start in range(len(draws)):
        labels = lloyd(columns, _greedy_start(columns, draws[start]), True)
        sizes, sums = np.zeros(draws.shape[1]), np.zeros((draws.shape[1], len(columns)))
        for i, label in enumerate(labels):
            sizes[label] += 1
            for feature in range(len(columns)):
                sums[label, feature] += columns[feature, i]
        between = 0.0
        for cluster in range(len(sizes)):
            for total in sums[cluster]:
                between += total**2 / max(sizes[cluster], 1)
        if between > most:
            best, most = labels, between
    return best


@kernel
def _greedy_start(columns: Floats, draws: Floats) -> Floats:
    """Draw several points as k-means++ would, and keep the one that serves the data best."""
    n = columns.shape[1]
    centres = np.empty((len(draws), len(columns)))
    centres[0] = columns[:, int(draws[0, 0] * n)]
    nearest, tried, kept = np.empty(n), np.empty(n), np.empty(n)
    squared_distances(columns, centres[0], nearest)
    for j in range(1, len(draws)):
        cumulative, least = nearest.cumsum(), np.inf
        for draw in draws[j]:
            point = min(np.searchsorted(cumulative, draw * cumulative[-1], side="right"), n - 1)
            squared_distances(columns, columns[:, point].copy(), tried)
            total = _lower_to(tried, nearest)
            if total < least:
                centres[j] = columns[:, point]
                least = total
                tried, kept = kept, tried
        nearest, kept = kept, nearest
    return centres


@partial(kernel, reorder=True)
def _lower_to(squares: Floats, limits: Floats) -> float:
    """Cap each value in place, and return their sum."""
    total = 0.0
    for i in range(len(squares)):
        squares[i] = min(squares[i], limits[i])
        total += squares[i]
    return total
