"""The centres of clusters, and steps of k-means from a partition that is nearly right."""

import numpy as np

from paperlib._engine import Codes, Floats, encode_labels
from paperlib._engine.runtime import kernel

SETTLED = 1e-4  # of the variance; as in scikit-learn, centres that move less have converged


@kernel
def cluster_sums(values: Floats, codes: Codes, K: int) -> Floats:
    """Each column's sum over each cluster."""
    totals = np.zeros((K, values.shape[1]))
    for i in range(len(codes)):
        for j in range(values.shape[1]):
            totals[codes[i], j] += values[i, j]
    return totals


def centres_of(X: Floats, codes: Codes) -> Floats:
    """The mean of each cluster that has a point."""
    sizes = np.bincount(codes)
    return np.asarray(cluster_sums(X, codes, len(sizes))[sizes > 0] / sizes[sizes > 0, None])


def centre_offsets(X: Floats, centres: Floats) -> Floats:
    """Squared distances to the centres, less each point's own squared length. X is centred."""
    offsets: Floats = X @ (-2 * centres.T)
    offsets += (centres**2).sum(axis=1)
    return offsets


def kmeans_from(X: Floats, codes: Codes, steps: int) -> Codes:
    """Lloyd's steps on centred points whose columns have a mean variance of 1."""
    centres = centres_of(X, codes)
    for _ in range(steps):
        before = centres
        centres = centres_of(X, centre_offsets(X, before).argmin(axis=1).astype(np.int32))
        if len(centres) == len(before) and ((centres - before) ** 2).sum() <= SETTLED:
            break
    return encode_labels(centre_offsets(X, centres).argmin(axis=1))
