"""Density-connectivity distances: the heaviest edge on the path between two points in the tree.

With the points in the order in which Prim's algorithm joined them, that is the heaviest edge that
joined any point after the first of the two, up to the second. So no matrix is needed.
"""

from typing import NamedTuple

import numpy as np

from paperlib._engine.checks import Floats, Ints, Undefined
from paperlib._engine.labels import NOISE, Codes
from paperlib._engine.points import Points
from paperlib._engine.runtime import kernel
from paperlib._engine.spanning import spanning_tree

CORE_NEIGHBOUR = 4  # DISCO's default of five points counts the point itself


class Minimax(NamedTuple):
    """One partition's points, in an order of their own. Noise is left as noise."""

    codes: Codes
    cores: Floats  #: core distances
    own: Floats  #: the mean distance to the rest of the point's cluster
    other: Floats  #: the smallest mean distance to another cluster
    remoteness: Floats  #: the smallest ratio of the gap to a cluster to its largest core distance


class MinimaxTree:
    """The spanning tree of all points, which every partition shares."""

    def __init__(self, points: Points) -> None:
        if points.n <= CORE_NEIGHBOUR:
            raise Undefined(f"there are too few points for {CORE_NEIGHBOUR} neighbours each")
        matrix = points.tile(points.ids, points.ids) if 16 * points.n**2 <= points.memory else None
        if matrix is not None and points.uses_blas:  # a search would make every distance again
            cores = np.array([np.partition(row, CORE_NEIGHBOUR)[CORE_NEIGHBOUR] for row in matrix])
        else:
            cores = points.nearest(CORE_NEIGHBOUR)[0][:, -1].copy()
        tree = spanning_tree(points if matrix is None else matrix, cores)
        self.order, self.cores = tree.order, cores[tree.order]
        self.steps = tree.weights[tree.order[1:]]  #: between each point and the next

    def measure(self, codes: Codes) -> Minimax:
        """Each point's distances to the clusters."""
        codes, clustered = codes[self.order], codes[self.order] != NOISE
        sizes = np.bincount(codes[clustered])
        if len(sizes) < 2:
            raise Undefined("there is only one cluster")
        largest_cores = np.zeros(len(sizes))
        np.maximum.at(largest_cores, codes[clustered], self.cores[clustered])
        return Minimax(codes, self.cores, *_to_clusters(self.steps, codes, sizes, largest_cores))


@kernel
def _to_clusters(steps: Floats, codes: Codes, sizes: Ints, largest_cores: Floats) -> Floats:
    n = len(codes)
    found = np.full((3, n), np.inf)
    own, other, remoteness = found[0], found[1], found[2]
    for k in range(len(sizes)):
        before, gap_before = _to_earlier(steps, codes, k)
        after, gap_after = _to_earlier(steps[::-1], codes[::-1], k)
        for i in range(n):
            total = before[i] + after[n - 1 - i]
            if codes[i] == k:
                own[i] = total / max(sizes[k] - 1, 1)
                continue
            other[i] = min(other[i], total / sizes[k])
            gap = min(gap_before[i], gap_after[n - 1 - i])
            ratio = 1.0 if gap == largest_cores[k] else gap / largest_cores[k]
            remoteness[i] = min(remoteness[i], ratio)
    return found


@kernel
def _to_earlier(steps: Floats, codes: Codes, k: int) -> tuple[Floats, Floats]:
    """By point, the sum and the least of its distances to the earlier points of cluster ``k``."""
    n = len(codes)
    sums, gaps, seen = np.zeros(n), np.full(n, np.inf), np.zeros(n, np.int64)
    heavier, depth = np.zeros(n, np.int64), 0  # a stack of the points reached by ever lighter steps
    for i in range(1, n):
        step, member = steps[i - 1], codes[i - 1] == k
        seen[i] = seen[i - 1] + member
        gaps[i] = step if member else max(gaps[i - 1], step)
        while depth > 0 and steps[heavier[depth] - 1] <= step:
            depth -= 1
        # Back to the last heavier step, the distance is this step. Beyond, it is as from there.
        last = heavier[depth]
        sums[i] = sums[last] + step * (seen[i] - seen[last])
        depth += 1
        heavier[depth] = i
    return sums, gaps
