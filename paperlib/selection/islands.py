"""Islands: groups of rows with next to nothing between them and the rest.

A random sample has too few rows of a small one to show it. Here the rows are cut into far more
cells than there are clusters, and cells are joined again wherever rows lie on their border.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from paperlib._engine import NOISE, Codes, Floats, Ints, Points, encode_labels
from paperlib._engine.points import SUMS_OF_SQUARES
from paperlib._engine.projection import COORDINATES, project
from paperlib.clustering import trees
from paperlib.clustering.centres import centres_of

SEED_ROWS = 8  # for each cell
BORDER = 0.3  # of the way from one centre to the next, in the middle
JOINED = 0.1  # of the smaller cell's rows on a border; a cut through a cloud leaves 0.3 or more
COAST = 0.2  # the most of an island's rows that may lie on any of its borders


def islands(points: Points, seeds: int) -> Codes:
    """Each row's island, or noise. The cells are drawn from the first ``seeds`` rows."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    if points.metric in SUMS_OF_SQUARES and not points.sparse:
        X = points.embedded
    else:
        X = project(points, COORDINATES)[0]
    ward = trees.tree(Points(X[:seeds], "euclidean"), "ward")
    centres = centres_of(X[:seeds], encode_labels(trees.cut(ward, seeds // SEED_ROWS + 2)))
    cell, _, _ = _place(X, centres)
    centres = centres_of(X, cell.astype(np.int32))  # no longer swayed by the seeds' own noise
    cell, beside, on_border = _place(X, centres)

    K, sizes = len(centres), np.bincount(cell, minlength=len(centres))
    borders = coo_array((on_border * 1.0, (cell, beside)), (K, K)).toarray()
    joined = borders + borders.T > JOINED * np.minimum.outer(sizes, sizes)
    _, group = connected_components(joined)
    on_coast = on_border & (group[cell] != group[beside])
    _, own, counts = np.unique(group[cell], return_inverse=True, return_counts=True)
    apart = np.bincount(own, on_coast) <= COAST * counts
    return encode_labels(np.where(apart[own], own, NOISE))


def _place(X: Floats, centres: Floats) -> tuple[Ints, Ints, NDArray[np.bool_]]:
    """Each row's nearest centre, its second nearest, and whether it lies on their border."""
    both, K = Points(centres, "euclidean").followed_by(X), len(centres)
    lengths, nearest = both.nearest_among(both.ids[K:], both.ids[:K], 2)
    first, second = nearest.T
    squares_between = both.tile(both.ids[:K], both.ids[:K], squared=True)[first, second]
    return first, second, lengths[:, 1] ** 2 - lengths[:, 0] ** 2 < BORDER * squares_between
