"""Loops over the points of a candidate."""

import numpy as np

from paperlib._engine import Codes, Floats
from paperlib._engine.labels import cluster_sizes
from paperlib._engine.runtime import kernel


def squares_to_centres(X: Floats, centres: Floats, codes: Codes) -> tuple[Floats, Floats]:
    """Each point's squared distance to its own centre, and to the nearest other. X is centred."""
    own, other = _own_and_other(X @ centres.T, (centres**2).sum(axis=1), codes)
    norms = np.einsum("ij,ij->i", X, X)
    return np.abs(own + norms), np.abs(other + norms)


@kernel
def _own_and_other(products: Floats, norms: Floats, codes: Codes) -> Floats:
    found = np.full((2, len(codes)), np.inf)
    for i in range(len(codes)):
        least = np.inf
        for k in range(len(norms)):
            square = norms[k] - 2 * products[i, k]
            least = square if k != codes[i] and square < least else least
        found[0, i], found[1, i] = norms[codes[i]] - 2 * products[i, codes[i]], least
    return found


@kernel
def matches(codes: Codes, others: Codes) -> tuple[Floats, Floats]:
    """The adjusted Rand index with each of ``others``, and each cluster's best Jaccard index."""
    n, sizes = len(codes), cluster_sizes(codes)
    rand, jaccard = np.zeros(len(others)), np.zeros((len(others), len(sizes)))
    for r in range(len(others)):
        other_sizes = cluster_sizes(others[r])
        table = np.zeros((len(sizes), len(other_sizes)), np.int32)
        for i in range(n):
            table[codes[i], others[r, i]] += 1
        both = mine = theirs = 0.0  # pairs of points that are together
        for size in other_sizes:
            theirs += size * (size - 1) / 2
        for k in range(len(sizes)):
            mine += sizes[k] * (sizes[k] - 1) / 2
            for j in range(len(other_sizes)):
                common = table[k, j]
                both += common * (common - 1.0) / 2
                if common > jaccard[r, k] * (sizes[k] + other_sizes[j] - common):
                    jaccard[r, k] = common / (sizes[k] + other_sizes[j] - common)
        by_chance = mine * theirs / (n * (n - 1) / 2)
        rand[r] = (both - by_chance + 1e-9) / ((mine + theirs) / 2 - by_chance + 1e-9)
    return rand, jaccard
