"""Centroids, and the spread of points about them. Nothing here looks at pairs of points."""

from functools import partial
from typing import Any

import numpy as np

from paperlib._engine.checks import Floats, Ints, Undefined
from paperlib._engine.labels import Codes, members, rows_by_cluster
from paperlib._engine.points import TILE, Points
from paperlib._engine.runtime import in_threads, kernel, lazy, spans

ROUNDING = 1e-13  # centroids this close, beside their clusters' spread, are equal
MOST_PIECES, LEAST_PIECE = 16, 2**18  # how the values of X are divided among threads
LEAST_WORK = 2**22  # differences of coordinates that repay a hand-over to a thread


class Centroids:
    """One partition's centroids.

    Each is kept as a point of its cluster (the anchor) plus an offset. Distance from the origin
    then costs no accuracy, and a cluster of equal points has a scatter of exactly zero.
    """

    def __init__(self, points: Points, labels: Codes, sizes: Ints) -> None:
        self.points, self.labels, self.sizes = points, labels, sizes
        X = points.X
        self.anchors: Floats = X[_first_rows(labels, len(sizes))]
        # The pieces depend on the data alone, so sums do not depend on the thread count.
        pieces = spans(len(X), max(len(X) // MOST_PIECES, LEAST_PIECE // X.shape[1]) + 1)
        offsets = in_threads(lambda s: _offsets(X[s], labels[s], self.anchors), pieces)
        self.offsets: Floats = sum(offsets) / sizes[:, None]

        #: by point, the distance to its centroid
        self.radii: Floats = np.empty(len(X))

        def spread_of(rows: slice) -> Floats:
            return _spread(X[rows], labels[rows], self.anchors, self.offsets, self.radii[rows])

        spread = sum(in_threads(spread_of, pieces), np.zeros(()))
        #: by cluster and feature, the sum of squared deviations from the centroid
        self.squares: Floats = spread[:, :-1]
        #: by cluster, S_k: the mean distance to the centroid
        self.mean_radius: Floats = spread[:, -1] / sizes
        #: SSW
        self.within = self.squares.sum()

    @lazy
    def deviations(self) -> Floats:
        """By cluster, the centroid less the overall mean."""
        positions = self.anchors - self.anchors[0] + self.offsets
        return np.asarray(positions - np.dot(self.sizes, positions) / self.points.n)

    @lazy
    def between_by_feature(self) -> Floats:
        """The diagonal of the between-cluster scatter matrix."""
        squares: Floats = np.dot(self.sizes, self.deviations**2)
        return squares

    @lazy
    def total_by_feature(self) -> Floats:
        """The diagonal of the total scatter matrix."""
        squares: Floats = self.between_by_feature + self.squares.sum(axis=0)
        return squares

    @lazy
    def between(self) -> np.float64:
        """SSB."""
        between = self.between_by_feature.sum()
        return between if between > ROUNDING**2 * self.within else np.float64(0)

    @lazy
    def gaps(self) -> Floats:
        """K × K distances between centroids."""
        self.points.require_square(len(self.sizes))
        return _gaps(self.anchors, self.offsets, self.mean_radius)

    @lazy
    def nearest_gap(self) -> Floats:
        """By cluster, the distance to the nearest other centroid."""
        nearest: Floats = without_diagonal(self.gaps, np.inf).min(axis=1)
        return nearest

    @lazy
    def variance_norms(self) -> Floats:
        """By cluster, the length of the vector of feature variances."""
        norms: Floats = np.linalg.norm(self.squares, axis=1) / self.sizes
        return norms

    @lazy
    def to_next_centroid(self) -> Floats:
        """By point, the distance to the nearest centroid of another cluster."""
        return self._measure_towards_others(1.0, 0.0)[0]

    def near_midpoints(self, radius: float) -> Floats:
        """K × K counts of cluster k's points within ``radius`` of the midpoint to centroid l."""
        return self._measure_towards_others(0.5, radius)[1]

    def residuals(self, rows: Ints | slice) -> Floats:
        """Points less their centroids."""
        labels = self.labels[rows]
        residuals: Floats = self.points.X[rows] - self.anchors[labels] - self.offsets[labels]
        return residuals

    def _measure_towards_others(self, fraction: float, radius: float) -> tuple[Floats, Floats]:
        """Measure each point against targets a ``fraction`` of the way to the other centroids."""
        nearest, counts = np.empty(self.points.n), np.zeros_like(self.gaps)
        work = spans(len(self.sizes), LEAST_WORK // self.points.X.size)
        rows = rows_by_cluster(self.labels, self.sizes)
        starts = np.concatenate([[0], self.sizes.cumsum()])

        def measure(clusters: slice) -> None:
            _measure_towards(
                self.points.X, rows, starts, clusters.start, clusters.stop, self.anchors,
                self.offsets, self.gaps, fraction, radius, nearest, counts,
            )  # fmt: skip

        list(in_threads(measure, work, "centroid distances"))
        return nearest, counts


class SparseCentroids(Centroids):
    """The same from sparse data, over the features that any point has. Only centroids are dense."""

    def __init__(self, points: Points, labels: Codes, sizes: Ints) -> None:
        self.points, self.labels, self.sizes = points, labels, sizes
        X: Any = points.X
        X, K = X[:, np.unique(X.indices)], len(sizes)
        P = X.shape[1]
        if points.memory < 8 * 8 * K * P:
            raise Undefined(f"{K} centroids of {P} features exceed the budget; raise memory=")
        anchors = X[_first_rows(labels, K)]
        self._shifted = X - anchors[labels]
        entries = self._shifted.tocoo()
        cells = labels[entries.row].astype(np.int64) * P + entries.col

        def by_cell(values: Floats | None) -> Any:
            return np.bincount(cells, values, K * P).reshape(K, P)

        self.anchors, self.offsets = anchors.toarray(), by_cell(entries.data) / sizes[:, None]
        offsets = self.offsets.ravel()[cells]
        squares = (entries.data - offsets) ** 2
        # Where a shifted point has no entry, it differs from the centroid by the offset.
        self.squares = by_cell(squares) + (sizes[:, None] - by_cell(None)) * self.offsets**2
        stored = np.bincount(entries.row, squares - offsets**2, points.n)
        self.radii = np.sqrt(np.maximum(stored + (self.offsets**2).sum(axis=1)[labels], 0))
        self.mean_radius = np.bincount(labels, self.radii) / sizes
        self.within = self.squares.sum()

    def _measure_towards_others(self, fraction: float, radius: float) -> tuple[Floats, Floats]:
        nearest, counts = np.empty(self.points.n), np.zeros_like(self.gaps)
        for k, cluster in enumerate(members(self.labels, self.sizes)):
            targets = fraction * (self.anchors - self.anchors[k] + (self.offsets - self.offsets[k]))
            targets = np.ascontiguousarray(targets.T * (self.gaps[k] > 0))
            lengths, shift = (fraction * self.gaps[k]) ** 2, self.offsets[k] @ targets
            for rows in (cluster[span] for span in spans(len(cluster), TILE // len(self.sizes))):
                products = self._shifted[rows] @ targets - shift
                squares = np.maximum(self.radii[rows, None] ** 2 - 2 * products + lengths, 0)
                counts[k] += (squares <= radius**2).sum(axis=0)
                squares[:, k] = np.inf
                nearest[rows] = np.sqrt(squares.min(axis=1))
        return nearest, counts


def find_centroids(points: Points, labels: Codes, sizes: Ints) -> Centroids:
    """The centroids of dense or of sparse points."""
    return (SparseCentroids if points.sparse else Centroids)(points, labels, sizes)


def without_diagonal(table: Floats, fill: float) -> Floats:
    """A copy of a K × K table in which no cluster is compared with itself."""
    table = table.copy()
    table.flat[:: len(table) + 1] = fill
    return table


@kernel
def _first_rows(labels: Codes, K: int) -> Ints:
    rows, missing = np.full(K, -1), K
    for i in range(len(labels)):
        if rows[labels[i]] < 0:
            rows[labels[i]] = i
            missing -= 1
            if missing == 0:
                break
    return rows


@kernel
def _offsets(X: Floats, labels: Codes, anchors: Floats) -> Floats:
    sums = np.zeros(anchors.shape)

    def add(P: int) -> None:
        for i in range(len(X)):
            k = np.uint32(labels[i])
            for p in range(P):
                sums[k, p] += X[i, p] - anchors[k, p]

    if X.shape[1] == 2:  # a known length halves the time in the plane
        add(2)
    else:
        add(X.shape[1])
    return sums


@partial(kernel, reorder=True)
def _spread(X: Floats, labels: Codes, anchors: Floats, offsets: Floats, radii: Floats) -> Floats:
    """By cluster, the squared deviations in each feature and, last, the sum of the radii."""
    sums = np.zeros((len(anchors), X.shape[1] + 1))

    def add(P: int) -> None:
        for i in range(len(X)):
            k, total = np.uint32(labels[i]), 0.0
            for p in range(P):
                square = _residual(X[i, p], anchors[k, p], offsets[k, p]) ** 2
                sums[k, p] += square
                total += square
            radii[i] = radius = np.sqrt(total)
            sums[k, P] += radius

    if X.shape[1] == 2:
        add(2)
    else:
        add(X.shape[1])
    return sums


@kernel
def _residual(x: float, anchor: float, offset: float) -> float:
    """Compiled apart, so that a caller's freedom to reorder sums does not reach it."""
    return x - anchor - offset


@kernel
def _gaps(anchors: Floats, offsets: Floats, mean_radius: Floats) -> Floats:
    gaps = np.zeros((len(anchors), len(anchors)))
    for k in range(len(anchors)):
        for other in range(k):
            total = 0.0
            for p in range(anchors.shape[1]):
                step = anchors[k, p] - anchors[other, p] + (offsets[k, p] - offsets[other, p])
                total += step * step
            if np.sqrt(total) > ROUNDING * (mean_radius[k] + mean_radius[other]):
                gaps[k, other] = gaps[other, k] = np.sqrt(total)
    return gaps


@kernel
def _measure_towards(
    X: Floats,
    rows: Ints,
    starts: Ints,
    first: int,
    end: int,
    anchors: Floats,
    offsets: Floats,
    gaps: Floats,
    fraction: float,
    radius: float,
    nearest: Floats,
    counts: Floats,
) -> None:
    K, P = anchors.shape
    targets, squares = np.empty((P, K)), np.empty(K)  # targets are seen from the own centroid
    for k in range(first, end):
        for other in range(K):
            for p in range(P):
                step = anchors[other, p] - anchors[k, p] + (offsets[other, p] - offsets[k, p])
                targets[p, other] = fraction * step if gaps[k, other] else 0.0
        for row in rows[starts[k] : starts[k + 1]]:
            for other in range(K):
                squares[other] = 0.0
            for p in range(P):
                residual = X[row, p] - anchors[k, p] - offsets[k, p]
                for other in range(K):
                    squares[other] += (residual - targets[p, other]) ** 2
            least = np.inf
            for other in range(K):
                counts[k, other] += squares[other] <= radius * radius
                if other != k and squares[other] < least:
                    least = squares[other]
            nearest[row] = np.sqrt(least)
