"""A partition read as a mixture model, with one Student's t distribution per cluster."""

from typing import NamedTuple

import numpy as np

from paperlib._engine import Codes, Floats
from paperlib._engine.runtime import kernel
from paperlib.clustering.centres import cluster_sums
from paperlib.clustering.mixture import mahalanobis_squares, quadratic_terms

TAILS = 8  # degrees of freedom: few enough to shrug off outliers
FARTHEST = 1e12  # a square at which densities do not yet vanish


class Mixture(NamedTuple):
    """K clusters in p dimensions. Axes are columns, from the shortest to the longest."""

    centres: Floats
    covariances: Floats
    variances: Floats
    axes: Floats
    squares: Floats  # by point, the squared Mahalanobis distance to its own centre
    log_likelihood: float  # per point
    certainty: float  # the mean probability that a point belongs to its own cluster


class Mixtures:
    """Fits to the coordinates ``Y``."""

    def __init__(self, Y: Floats) -> None:
        self.Y = Y
        self.terms = quadratic_terms(Y)
        self.ridge = 1e-5 * np.diag(Y.var(axis=0))
        #: the mean log density under a single cluster
        self.baseline = self.fit(np.zeros(len(Y), np.int32)).log_likelihood

    def fit(self, codes: Codes) -> Mixture:
        """The mixture with these clusters."""
        (n, p), sizes = self.Y.shape, np.bincount(codes)
        sums = cluster_sums(self.terms, codes, len(sizes))
        centres = sums[:, :p] / sizes[:, None]
        scatter = sums[:, p:].reshape(-1, p, p) - sums[:, :p, None] * centres[:, None]
        # A small cluster borrows from the pooled covariance, or its own would be singular.
        covariances = (scatter + p / 2 * scatter.sum(axis=0) / n) / (sizes + p / 2)[:, None, None]
        covariances += self.ridge
        variances, axes = np.linalg.eigh(covariances)
        precisions = (axes / variances[:, None]) @ axes.transpose(0, 2, 1)
        squares = mahalanobis_squares(self.terms, centres, precisions)
        peaks = np.log(sizes / n) - np.log(variances).sum(axis=1) / 2
        own_squares, own, total = _densities(squares, np.exp(peaks - peaks.max()), codes, TAILS + p)
        log_likelihood = np.log(total).mean() + peaks.max()
        return Mixture(
            centres, covariances, variances, axes, own_squares, log_likelihood, (own / total).mean()
        )


@kernel
def _densities(squares: Floats, peaks: Floats, codes: Codes, degree: int) -> Floats:
    """By point: its square and its density in its own cluster, and its density in all."""
    n = len(codes)
    found, base, power = np.zeros((3, n)), np.empty(n), np.empty(n)
    for k in range(len(peaks)):
        for i in range(n):
            base[i] = 1 / (1 + min(abs(squares[k, i]), FARTHEST) / (TAILS - 2))
            power[i] = peaks[k] * (np.sqrt(base[i]) if degree % 2 else 1.0)
        for _ in range(degree // 2):  # unlike pow, this runs on whole vectors
            for i in range(n):
                power[i] *= base[i]
        for i in range(n):
            found[2, i] += power[i]
            if codes[i] == k:
                found[0, i], found[1, i] = abs(squares[k, i]), power[i]
    return found
