"""Hierarchical clustering. Algorithms and the recommended rule share each tree."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from paperlib._engine import Codes, Floats, Points
from paperlib._engine.runtime import in_threads, kernel, spans


def all_distances(points: Points) -> Floats:
    """The distance of every pair, in SciPy's condensed form."""
    n = points.n
    condensed = np.empty(n * (n - 1) // 2)

    def fill(rows: slice) -> None:
        _copy_upper(
            points.tile(points.ids[rows], points.ids[rows.start :]), rows.start, n, condensed
        )

    list(in_threads(fill, spans(n, 128)))
    return condensed


def tree(points: Points, method: str) -> Floats:
    """SciPy's linkage matrix: a row per merge, with its two sides, height and size."""
    return np.asarray(linkage(points.shared(all_distances), method))


def cut(merges: Floats, k: int) -> Codes:
    """Each point's node before the last k - 1 merges. A cut by height would skip some tied k."""
    return _cut(merges[:, :2].astype(np.int64), k)


@kernel
def _cut(sides: Floats, k: int) -> Codes:
    n = len(sides) + 1
    root = np.arange(2 * n - 1).astype(np.int32)
    for merge in range(n - k - 1, -1, -1):
        root[sides[merge, 0]] = root[sides[merge, 1]] = root[n + merge]
    return root[:n]


@kernel
def _copy_upper(tile: Floats, first: int, n: int, condensed: Floats) -> None:
    for j in range(len(tile)):
        row = first + j
        start = row * n - row * (row + 1) // 2
        for i in range(n - row - 1):
            condensed[start + i] = tile[j, j + 1 + i]
