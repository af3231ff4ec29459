"""The edges of the neighbour graph that a partition cuts."""

import numpy as np

from paperlib._engine.blockwise import BLOCKS_IN_MEMORY
from paperlib._engine.checks import Floats, Ints, Undefined
from paperlib._engine.labels import Codes
from paperlib._engine.neighbours import TIED
from paperlib._engine.points import Points
from paperlib._engine.runtime import in_threads, kernel, spans

MOST_ROWS = 128  # of distances, searched for ties at a time


class NeighbourGraph:
    """Edges from each point to its ``k`` nearest, for many partitions, a row of ``labels`` each.

    Points that tie for the last places share them equally, so that row order never decides.
    """

    def __init__(self, points: Points, labels: Codes, k: int) -> None:
        if points.n <= k:
            raise Undefined(f"there are too few points for {k} neighbours each")
        lengths, ends = points.nearest(min(k + 1, points.n - 1))
        self.labels = labels
        self.lengths, self.ends = lengths[:, :k], ends[:, :k]
        radius = self.lengths[:, -1:]
        #: the points whose last places tie with a point that is not listed
        self.tied: Ints = np.flatnonzero(lengths[:, k:] <= radius * (1 + TIED))
        #: for each of them, which places are shared
        self.shared = self.lengths[self.tied] >= radius[self.tied] * (1 - TIED)
        #: for each of them and each partition, the share of the tied points in other clusters
        self._outside = np.zeros((len(self.tied), len(labels)))
        by_point, n_shared = np.ascontiguousarray(labels.T), self.shared.sum(axis=1)

        def share(span: slice) -> Floats:
            rows = self.tied[span]
            tile, outside = points.tile(rows, points.ids), self._outside[span]
            return _share_places(tile, rows, radius[rows, 0], n_shared[span], by_point, outside)

        whole = np.ones(self.ends.shape)
        whole[self.tied] = ~self.shared
        #: by point, the number of edges that end there
        self.in_degrees = np.bincount(self.ends.ravel(), whole.ravel(), points.n).astype(float)
        height = min(MOST_ROWS, points.memory // (BLOCKS_IN_MEMORY * 8 * points.n))
        for degrees in in_threads(share, spans(len(self.tied), height), "tied neighbours"):
            self.in_degrees += degrees

    def cut(self, partition: int) -> Floats:
        """By point and place, 1 if the edge leaves the cluster; in a shared place, their share."""
        labels = self.labels[partition]
        cut: Floats = (labels[self.ends] != labels[:, None]).astype(np.float64)
        cut[self.tied] = np.where(self.shared, self._outside[:, [partition]], cut[self.tied])
        return cut

    def mean_over_ties(self, by_place: Floats) -> Floats:
        """Values by point and place, averaged over each point's equally near neighbours."""
        starts_group = np.ones(self.lengths.shape, dtype=bool)
        starts_group[:, 1:] = self.lengths[:, 1:] > self.lengths[:, :-1] * (1 + TIED)
        groups = starts_group.cumsum() - 1
        means = np.bincount(groups, by_place.ravel()) / np.bincount(groups)
        return np.reshape(means[groups], by_place.shape)


@kernel
def _share_places(
    tile: Floats, rows: Ints, radius: Floats, n_shared: Ints, by_point: Codes, outside: Floats
) -> Floats:
    """Fill ``outside``, and return each point's shares of the places that it ties for."""
    degrees, tied = np.zeros(tile.shape[1]), np.empty(tile.shape[1], np.int64)
    for j, row in enumerate(rows):
        count = 0
        for i in range(tile.shape[1]):
            if abs(tile[j, i] - radius[j]) <= TIED * radius[j] and i != row:
                tied[count] = i
                count += 1
        for i in tied[:count]:
            degrees[i] += n_shared[j] / count
            for c in range(by_point.shape[1]):
                outside[j, c] += by_point[row, c] != by_point[i, c]
        for c in range(by_point.shape[1]):
            outside[j, c] /= count
    return degrees
