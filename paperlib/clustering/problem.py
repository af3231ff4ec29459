"""What an algorithm is given, and what it gives back."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import isqrt
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from paperlib._engine import Floats, Points
from paperlib._engine.rows import first_copies
from paperlib._engine.runtime import lazy

MAX_DEFAULT_K = 25
MAX_PAIRWISE_ROWS = 20_000  # SciPy holds all distances twice: 3.2 GB at this size

Parameters = dict[str, Any]


@dataclass(frozen=True)
class Problem:
    """What to cluster, and into how many clusters."""

    points: Points
    table: Any  #: the same rows as the user gave them, for a pipeline to prepare itself
    ks: list[int]
    seed: int = 0
    stream: Callable[[int], np.random.Generator] | None = None  #: a study's, in place of the seed

    def rng(self, k: int) -> np.random.Generator:
        """Randomness for the fit with ``k`` clusters, whatever other fits are made."""
        return self.stream(k) if self.stream else np.random.default_rng([self.seed, k])

    @lazy
    def coordinates(self) -> Floats:
        """The points without origin and unit, on which scikit-learn's tolerances depend."""
        X = self.points.X
        return np.asarray((X - X.mean(axis=0)) / (np.sqrt(X.var(axis=0).mean()) or 1.0))


class Fit(NamedTuple):
    """An algorithm's labels, and the fitted model if it has one."""

    labels: Any
    model: Any = None


def each_k(problem: Problem) -> list[Parameters]:
    return [{"k": k} for k in problem.ks]


@dataclass(frozen=True)
class Algorithm:
    """A way to cluster: ``fit`` gives a `Fit` for each of the ``settings`` that it is handed."""

    name: str
    fit: Callable[[Problem, list[Parameters]], Iterable[Fit]]
    settings: Callable[[Problem], list[Parameters]] = each_k
    shares_work: bool = False  #: between its settings, which then run together and not side by side
    random: bool = True
    euclidean_only: bool = False
    needs_all_distances: bool = False
    own: bool = False  #: the user's, whose labels are kept as they are
    prepares_itself: bool = False  #: it reads the user's table, gaps and text included
    thread_safe: bool = True
    runs: int = 1  #: how often a study runs it by default
    count: str | None = None  #: an estimator's own name for k, which a grid may use
    quick: "Algorithm | None" = None  #: the same method without models, for thousands of refits

    def title(self, parameters: Parameters) -> str:
        """What a candidate is called."""
        return " ".join([self.name, *(f"{key}={value}" for key, value in parameters.items())])

    def batches(self, problem: Problem) -> list[list[Parameters]]:
        """The settings, in groups that can run side by side."""
        settings = self.settings(problem)
        return [settings] if self.shares_work else [[each] for each in settings]

    def check(self, n: int, metric: str) -> None:
        """Refuse, before any work is done, what cannot run."""
        if metric != "euclidean" and self.euclidean_only:
            raise ValueError(
                f"{self.name} needs Euclidean coordinates, but the metric is {metric!r}."
            )
        holds_matrix = self.needs_all_distances or (metric != "euclidean" and not self.own)
        if holds_matrix and n > MAX_PAIRWISE_ROWS:
            raise ValueError(
                f"{self.name} would need {8 * n * n / 2**30:,.1f} GiB for the distances of {n:,} "
                f"rows; the limit is {MAX_PAIRWISE_ROWS:,} rows. Use kmeans or gmm, or a smaller "
                "sample."
            )


def cluster_counts(points: Points, k: int | Iterable[int] | None) -> list[int]:
    """The numbers of clusters to try."""
    if k is None:
        k = range(2, max(3, min(MAX_DEFAULT_K, isqrt(points.n))) + 1)
    wanted = list(k) if isinstance(k, Iterable) else [k]
    if not wanted or not all(isinstance(each, Integral) and each >= 1 for each in wanted):
        raise ValueError(f"k must be one or more positive whole numbers; got {k!r}.")
    distinct = len(np.unique(points.shared(first_copies)))
    if distinct < max(2, min(wanted)):
        raise ValueError(
            f"Cannot make {max(2, min(wanted))} clusters: the data have {distinct} distinct row(s)."
        )
    return sorted({int(each) for each in wanted if each <= distinct})
