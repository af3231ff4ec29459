"""A few coordinates that keep as much of the distances as they can."""

from typing import Any

import numpy as np
from scipy.linalg import eigh

from paperlib._engine.checks import Floats
from paperlib._engine.points import Points
from paperlib._engine.rows import first_copies, random_rows

LANDMARKS = 600
ROUNDING = 1e-6  # of the largest coordinate; classical scaling keeps half of the digits
MOST_FEATURES, COORDINATES = 100, 50  # wider data are reduced to this many coordinates


def project(points: Points, dimensions: int) -> tuple[Floats, Floats]:
    """Principal coordinates, less any without spread, and the share of variance in each.

    Under a metric other than the Euclidean they come from classical scaling of some landmarks,
    among which every point is then placed.
    """
    if points.metric == "euclidean" and isinstance(points.X, np.ndarray):
        centred = points.X - points.X.mean(axis=0)
        total = (centred**2).sum()
        if not total:
            return np.zeros((points.n, 1)), np.zeros(1)
        if centred.shape[1] <= MOST_FEATURES:
            axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimensions]
        else:
            axes = strongest_axes(centred, dimensions)[1]
        coordinates = centred @ axes
        shares = (coordinates**2).sum(axis=0) / total
    else:
        landmarks = np.sort(random_rows(points.n, LANDMARKS))
        squares = points.exact_tile(points.ids, landmarks) ** 2
        squares -= squares[landmarks].mean(axis=0)
        products = (squares.mean(axis=1, keepdims=True) - squares) / 2
        values, vectors = eigh(products[landmarks])
        values = np.maximum(values[::-1], np.finfo(float).tiny)
        coordinates = products @ vectors[:, ::-1][:, :dimensions] / np.sqrt(values[:dimensions])
        shares = values[:dimensions] / values.sum()
    return coordinates[:, shares > 1e-12], shares[shares > 1e-12]


def as_coordinates(points: Points) -> Points:
    """Few Euclidean coordinates: of the principal ones, as many as match the distances best."""
    if points.metric == "sqeuclidean":  # the same geometry, which classical scaling would bend
        points = Points(points.X, "euclidean")
    if points.metric == "euclidean" and isinstance(points.X, np.ndarray):
        if points.X.shape[1] <= MOST_FEATURES:
            return points
        return Points(project(points, COORDINATES)[0][points.shared(first_copies)], "euclidean")
    X, some = project(points, COORDINATES)[0], points.ids[:: points.n // 20 + 1]
    wanted = points.exact_tile(some, points.ids).ravel()
    found = np.sqrt(((X[some, None] - X) ** 2).cumsum(axis=2)).reshape(len(wanted), -1)
    best = (wanted @ found / np.linalg.norm(found, axis=0)).argmax()
    X = X[points.shared(first_copies), : best + 1]
    # Rows can differ and still be at distance 0, as multiples are under the cosine.
    cells = (X / (ROUNDING * np.abs(X).max())).round()
    _, firsts, cell = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    return Points(X[firsts[cell.ravel()]], "euclidean")


def strongest_axes(X: Any, count: int) -> tuple[Floats, Floats]:
    """The largest singular values, and their axes as columns. The rows' order changes neither."""
    from sklearn.utils.extmath import randomized_svd

    _, values, axes = randomized_svd(
        X, min(count, *X.shape), n_iter=3, transpose=False, flip_sign=False, random_state=0
    )
    kept = max(1, np.count_nonzero(values > 1e-9 * values[0]))
    signs = np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)])
    return values[:kept], (axes.T * signs)[:, :kept]
