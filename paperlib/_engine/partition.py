"""A partition as an index sees it: shared statistics, each computed when first asked for."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from paperlib._engine.buckets import runs_that_fit
from paperlib._engine.centroids import Centroids, find_centroids
from paperlib._engine.checks import Floats, Ints, Undefined
from paperlib._engine.extremes import Extremes, Farthest, extreme_distances, farthest_distances
from paperlib._engine.graph import NeighbourGraph
from paperlib._engine.labels import NOISE, Codes, cluster_sizes
from paperlib._engine.means import Means, distance_variance, mean_distances
from paperlib._engine.minimax import Minimax, MinimaxTree
from paperlib._engine.points import Points
from paperlib._engine.ranks import Ranks, rank_pairs
from paperlib._engine.reachability import Density, Forest
from paperlib._engine.runtime import lazy
from paperlib._engine.scatter import Scatter


class Partition:
    """One candidate. ``codes`` are as given; ``labels`` have the noise reassigned or dropped."""

    batch: "Batch"
    position: int

    def __init__(self, points: Points, labels: Codes, codes: Codes, candidate: Any) -> None:
        self.dataset, self.labels, self.codes = points, labels, codes
        self.candidate = candidate  #: how the labels were made, if that is known
        self.sizes: Ints = cluster_sizes(labels)
        self.n, self.K, self.P = len(labels), len(self.sizes), points.X.shape[1]
        # Pair counts are Python integers, since their products overflow int64.
        self.n_pairs = self.n * (self.n - 1) // 2
        self.n_within = (int(self.sizes @ self.sizes) - self.n) // 2
        self.n_between = self.n_pairs - self.n_within

    @lazy
    def points(self) -> Points:
        """The points that ``labels`` cover."""
        if self.n == self.dataset.n:
            return self.dataset
        return self.dataset.subset(np.flatnonzero(self.codes != NOISE))

    @lazy
    def centroids(self) -> Centroids:
        """Centroids and the spread about them."""
        return find_centroids(self.points, self.labels, self.sizes)

    @lazy
    def scatter(self) -> Scatter:
        """Scatter matrices."""
        return Scatter(self.centroids)

    @lazy
    def means(self) -> Means:
        """Mean distances by cluster."""
        means = self.batch.means[self.position]
        if self.K > 1 and not (means.outside.any() or means.within.any()):
            raise Undefined("all points coincide")
        return means

    @lazy
    def mean_within(self) -> np.float64:
        """Mean distance over the pairs within clusters."""
        return np.float64(self.means.within @ (self.sizes * (self.sizes - 1)) / 2 / self.n_within)

    @lazy
    def mean_between(self) -> np.float64:
        """Mean distance over the pairs between clusters."""
        pairs = self.sizes * (self.n - self.sizes)
        return np.float64(self.means.outside @ pairs / 2 / self.n_between)

    @lazy
    def mean_linkage(self) -> Floats:
        """K × K mean distances between clusters."""
        if self.means.linkage.size == 0:
            raise Undefined(f"a {self.K} × {self.K} table exceeds the budget; raise memory=")
        return self.means.linkage

    @lazy
    def variance(self) -> float:
        """Variance of all distances."""
        return self.batch.variances[self.position]

    @lazy
    def extremes(self) -> Extremes:
        """Smallest and largest distances by cluster."""
        return self.batch.extremes[self.position]

    @lazy
    def farthest(self) -> Farthest:
        """Distances from points to the far end of each cluster."""
        return self.batch.farthest[self.position]

    @lazy
    def ranks(self) -> Ranks:
        """How within distances order against between distances."""
        return self.batch.ranks[self.position]

    def neighbours(self, k: int) -> tuple[NeighbourGraph, Floats]:
        """The graph of ``k`` neighbours and, by point and place, which edges leave the cluster."""
        graph = self.batch.graph(k)
        return graph, graph.cut(self.position)

    @lazy
    def minimax(self) -> Minimax:
        """Density-connectivity distances to the clusters, with noise left as noise."""
        return self.dataset.shared(MinimaxTree).measure(self.codes)

    @lazy
    def density(self) -> Density:
        """Density within and between clusters, with noise left as noise."""
        return self.batch.forest.density(self.codes)

    def release(self) -> None:
        """Forget the statistics, so that memory does not grow with the number of candidates."""
        for name in STATISTICS & vars(self).keys():
            delattr(self, name)
        del self.batch


STATISTICS = {name for name, member in vars(Partition).items() if isinstance(member, lazy)}


class Batch:
    """Partitions of the same points. The first to ask for a pass over distances runs it for all."""

    def __init__(self, partitions: list[Partition]) -> None:
        self.points, self.forest = partitions[0].points, Forest(partitions[0].dataset)
        self._graphs: dict[int, NeighbourGraph] = {}
        self._labels = [p.labels for p in partitions]
        self.sizes = [p.sizes for p in partitions]
        self.n_within = [p.n_within for p in partitions]
        for position, p in enumerate(partitions):
            p.batch, p.position = self, position

    @lazy
    def labels(self) -> Codes:
        return np.array(self._labels)

    @lazy
    def means(self) -> list[Means]:
        return mean_distances(self.points, self.labels, self.sizes)

    @lazy
    def variances(self) -> list[float]:
        return [distance_variance(self.points)] * len(self.sizes)

    @lazy
    def extremes(self) -> list[Extremes]:
        return extreme_distances(self.points, self.labels, self.sizes)

    @lazy
    def farthest(self) -> list[Farthest]:
        return farthest_distances(self.points, self.labels, self.sizes)

    @lazy
    def ranks(self) -> list[Ranks]:
        return rank_pairs(self.points, self.labels, self.n_within)

    def graph(self, k: int) -> NeighbourGraph:
        if k not in self._graphs:
            self._graphs[k] = NeighbourGraph(self.points, self.labels, k)
        return self._graphs[k]


def in_batches(points: Points, partitions: list[Partition]) -> Iterator[Partition]:
    """Hand out partitions in turn, batched as the budget allows and released once passed."""
    # Each takes its labels, widths and trees, and two K × K tables.
    costs = [(p, 32 * p.n + 16 * p.K**2) for p in partitions if p.n == points.n]
    alone = [[p] for p in partitions if p.n < points.n]  # they have dropped different noise
    for batch in runs_that_fit(costs, points.memory // 4) + alone:
        Batch(batch)
        for p in batch:
            yield p
            p.release()
