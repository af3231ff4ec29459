"""Steps of a Gaussian mixture from a partition that is nearly right.

The result is that of scikit-learn's mixture from the same start, which takes longer to import than
`select` takes on a small table. With the products of the coordinates at hand, each step is two
matrix multiplications.
"""

import numpy as np

from paperlib._engine import Codes, Floats
from paperlib.clustering.centres import centres_of

RIDGE = 1e-5  # keeps a covariance invertible, where the data's variance is about 1
SETTLED = 1e-3  # a gain in log likelihood, per point


def quadratic_terms(X: Floats) -> Floats:
    """Each point's coordinates, then the products of every two of them."""
    return np.hstack([X, (X[:, :, None] * X[:, None]).reshape(len(X), -1)])


def mahalanobis_squares(terms: Floats, centres: Floats, precisions: Floats) -> Floats:
    """From `quadratic_terms`, a row per cluster and a column per point."""
    pulls = (precisions @ centres[..., None])[..., 0]
    squares: Floats = np.hstack([-2 * pulls, precisions.reshape(len(centres), -1)]) @ terms.T
    squares += (pulls * centres).sum(axis=1, keepdims=True)
    return squares


def mixture_from(X: Floats, codes: Codes, steps: int) -> Floats:
    """Soft memberships, a row per point. At first the clusters share one covariance."""
    (n, p), terms = X.shape, quadratic_terms(X)
    ridge = RIDGE * np.eye(p)
    sizes, centres = np.bincount(codes).astype(float), centres_of(X, codes)
    residuals = X - centres[codes]
    covariances = np.array([residuals.T @ residuals / n + ridge] * len(sizes))
    memberships, likelihood = _expect(terms, sizes, centres, covariances)
    previous = -np.inf
    for _ in range(steps):
        settled, previous = abs(likelihood - previous) < SETTLED, likelihood
        sizes = memberships.sum(axis=1) + 10 * np.finfo(float).eps
        centres, products = np.hsplit(memberships @ terms / sizes[:, None], [p])
        covariances = products.reshape(-1, p, p) - centres[:, :, None] * centres[:, None] + ridge
        memberships, likelihood = _expect(terms, sizes, centres, covariances)
        if settled:
            break
    return memberships.T


def _expect(
    terms: Floats, sizes: Floats, centres: Floats, covariances: Floats
) -> tuple[Floats, float]:
    """The memberships, a row per cluster, and the mean log likelihood but for a constant."""
    peaks = np.log(sizes) - np.linalg.slogdet(covariances).logabsdet / 2
    precisions = np.asarray(np.linalg.inv(covariances), np.float64)
    logs = peaks[:, None] - mahalanobis_squares(terms, centres, precisions) / 2
    highest = logs.max(axis=0)
    densities = np.exp(logs - highest)
    totals = densities.sum(axis=0)
    return densities / totals, float((highest + np.log(totals)).mean())
