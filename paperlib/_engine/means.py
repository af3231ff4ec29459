"""Mean distances within and between clusters, and silhouette widths."""

from functools import partial
from typing import NamedTuple

import numpy as np

from paperlib._engine.blockwise import (
    BLOCKS_IN_MEMORY,
    FEW_TOTALS,
    table_of_pairs,
    totals_by_cluster,
)
from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes, rows_by_cluster
from paperlib._engine.points import Points
from paperlib._engine.runtime import in_threads, kernel

FEATURES_PER_PARTITION = 32  # a distance over so many features costs as much as one mirrored sum


class Means(NamedTuple):
    """Averages of one partition's distances. A singleton's own distance and width are 0."""

    within: Floats  #: by cluster, the mean distance between two of its points
    outside: Floats  #: by cluster, the mean distance from its points to all others
    width: Floats  #: by cluster, the mean silhouette width
    linkage: Floats  #: K × K mean distances between clusters; empty if beyond the budget
    widths: Floats  #: by point, the silhouette width


class RunningMeans:
    """One partition's means so far. A point stands for ``weights`` of its cluster's points."""

    def __init__(self, labels: Codes, sizes: Ints, weights: Floats, memory: int) -> None:
        self.labels, self.sizes, self.weights = labels, sizes, weights
        self.totals, self.linkage = np.zeros((3, len(sizes))), table_of_pairs(len(sizes), memory)
        self.widths = np.empty(len(labels))

    def add(self, block: slice, sums: Floats) -> None:
        """Take in the sums of the distances from some points to each cluster."""
        labels, weights, widths = self.labels[block], self.weights[block], self.widths[block]
        _average(sums, labels, weights, self.sizes, self.totals, self.linkage, widths)

    def result(self) -> Means:
        means = self.totals / self.sizes
        return Means(means[0], means[1], means[2], self.linkage, self.widths)


def mean_distances(points: Points, labels: Codes, sizes: list[Ints]) -> list[Means]:
    """The means of every partition, a row of ``labels`` each."""
    rows, mirror, ones = points.ids, None, np.ones(points.n)
    if _mirroring_pays(points, len(labels), sum(map(len, sizes))):
        # Sums along a row are quick when each cluster's columns lie together.
        rows, mirror = rows_by_cluster(labels[0], sizes[0]), _add_rows
        labels = labels.take(rows, axis=1)
    running = [RunningMeans(labels[c], each, ones, points.memory) for c, each in enumerate(sizes)]
    blocks = totals_by_cluster(points, rows, labels, sizes, np.zeros(()), add_up, mirror=mirror)
    for c, block, sums in blocks:
        running[c].add(block, sums)
    if mirror:
        for each in running:
            each.widths[rows] = each.widths.copy()
    return [each.result() for each in running]


def _mirroring_pays(points: Points, n_partitions: int, n_clusters: int) -> bool:
    """Each partition pays to take a distance twice, and each cluster needs a sum per point."""
    few_partitions = n_partitions <= 1 + points.X.shape[1] // FEATURES_PER_PARTITION
    many_points = points.n > (256 if points.uses_blas else 1024)
    fits = n_clusters <= FEW_TOTALS and BLOCKS_IN_MEMORY * 8 * n_clusters * points.n < points.memory
    return few_partitions and many_points and fits and points.metric != "precomputed"


def distance_variance(points: Points) -> float:
    """Variance of all pairwise distances, taken about one of them to avoid cancellation."""
    pivot = points.exact_tile(points.ids[:1], points.ids[-1:])[0, 0]

    def moments(stripe: slice) -> Floats:
        tiles = points.upper_tiles(stripe)
        total: Floats = np.sum([_moments(tile, i - j, pivot) for i, j, tile in tiles], axis=0)
        return total

    total = np.sum(list(in_threads(moments, points.stripes(), "distances")), axis=0)
    first, second = total / (points.n * (points.n - 1) / 2)
    return float(max(second - first**2, 0))


@kernel
def add_up(sums: Floats, tile: Floats, labels: Codes, first: int, offsets: Ints) -> None:
    """The fold that sums the distances to each cluster."""
    for c in range(len(labels)):
        for j in range(len(tile)):
            k = offsets[c] + labels[c, first + j]
            for i in range(tile.shape[1]):
                sums[k, i] += tile[j, i]


@partial(kernel, reorder=True)
def _add_rows(
    sums: Floats, tile: Floats, labels: Codes, first_row: int, first_column: int, offsets: Ints
) -> None:
    for c in range(len(labels)):
        columns, start = labels[c, first_column : first_column + tile.shape[1]], 0
        for end in range(1, len(columns) + 1):
            if end == len(columns) or columns[end] != columns[start]:
                for j in range(len(tile)):
                    run, total = tile[j, start:end], 0.0
                    for i in range(len(run)):
                        total += run[i]
                    sums[offsets[c] + columns[start], first_row + j] += total
                start = end


@kernel
def _average(
    sums: Floats,
    labels: Codes,
    weights: Floats,
    sizes: Ints,
    totals: Floats,
    linkage: Floats,
    widths: Floats,
) -> None:
    for i, k in enumerate(labels):
        own, share = sums[k, i] / max(sizes[k] - 1, 1), weights[i] / sizes[k]
        nearest, outside, others = np.inf, 0.0, 0
        for other in range(len(sizes)):
            if other != k:
                mean = sums[other, i] / sizes[other]
                nearest = min(nearest, mean)
                outside += mean * sizes[other]
                others += sizes[other]
                if len(linkage):
                    linkage[k, other] += share * mean
        has_width = sizes[k] > 1 and others > 0 and own != nearest
        widths[i] = (nearest - own) / max(nearest, own) if has_width else 0.0
        totals[0, k] += weights[i] * own
        totals[1, k] += weights[i] * (outside / max(others, 1))
        totals[2, k] += weights[i] * widths[i]


@partial(kernel, reorder=True)
def _moments(tile: Floats, diagonal: int, pivot: float) -> tuple[float, float]:
    first = second = 0.0
    for j in range(len(tile)):
        above = tile[j, max(diagonal + j + 1, 0) :]
        for i in range(len(above)):
            first += above[i] - pivot
            second += (above[i] - pivot) ** 2
    return first, second
