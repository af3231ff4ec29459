"""The paper's k-means as an algorithm, and the random stream of each run of a study."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from zlib import crc32

import numpy as np

from paperlib._engine import Codes, Floats, Points, encode_labels
from paperlib.clustering.lloyd import STARTS, one_start_kmeans
from paperlib.clustering.problem import Algorithm, Fit, Parameters, Problem

PAPER_KMEANS = "lloyd"
PAPER_RUNS = 10


def paper_kmeans(init: str = "random") -> Algorithm:
    """k-means from a single start."""
    if init not in STARTS:
        raise ValueError(f"kmeans_init must be one of {', '.join(STARTS)}; got {init!r}.")
    return Algorithm(
        PAPER_KMEANS, partial(_fit, init), shares_work=True, euclidean_only=True, runs=PAPER_RUNS
    )


def paper_partitions(
    X: Floats, ks: list[int], run: int = 0, seed: int = 0, init: str = "random"
) -> dict[int, Codes]:
    """The partitions, by k, that the paper's k-means makes of the scaled ``X`` in one run."""
    stream = random_stream(X, run, seed)
    return {k: encode_labels(one_start_kmeans(X, k, stream(k), init)) for k in ks}


def problem_of_run(points: Points, table: Any, ks: list[int], run: int, seed: int) -> Problem:
    """What every algorithm is given in one run."""
    stream = random_stream(points.X, run, seed)
    return Problem(points, table, ks, int(stream(0).integers(2**31)), stream)


def random_stream(X: Floats, run: int, seed: int) -> Callable[[int], np.random.Generator]:
    """Randomness for each k, which no other dataset, run, algorithm or k can disturb.

    A dataset is known by the order of its first column, which renaming and scaling leave alone.
    """
    order = np.argsort(X[:, 0], kind="stable").astype("<i8")
    dataset = crc32(order.tobytes())
    return lambda k: np.random.default_rng([seed, dataset, run, k])


def _fit(init: str, problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    for each in settings:
        yield Fit(one_start_kmeans(problem.points.X, each["k"], problem.rng(each["k"]), init))
