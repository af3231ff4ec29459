"""A factorial design of Gaussian clusters, in the spirit of Arbelaitz et al. (2013)."""

from itertools import product
from typing import Any

import numpy as np

from paperlib._engine import Floats
from paperlib.datasets.dataset import Dataset, with_noise

FACTORS: dict[str, tuple[Any, ...]] = {
    "clusters": (2, 4, 8),
    "features": (2, 4, 8),
    "overlap": (False, True),
    "density_ratio": (1, 4),
    "noise": (0.0, 0.1),
}
SIZE = 100  # points in a cluster
# Lengths are in standard deviations of a cluster.
SIDE, LOWEST, HIGHEST = 50, 3, 47  # of the cube, and of a centre in it
OVERLAPPING, APART = 3, 10  # between centres
ROUNDING = 1e-9


def factorial_suite(replicates: int = 10, seed: int = 0) -> list[Dataset]:
    """Draw ``replicates`` datasets for each of the 72 combinations of five factors.

    Clusters are unit Gaussians of 100 points; the first has ``density_ratio`` times as many.
    Centres lie in [3, 47] on every axis and are at least 10 apart or, with ``overlap``, exactly 3
    from an earlier centre. ``noise`` adds that share of points, uniform on [0, 50], labelled -1.

    Parameters
    ----------
    replicates : int
        Datasets per combination. Fewer replicates give the start of the same list.
    seed : int
        Another seed gives another suite.

    Examples
    --------
    >>> from paperlib.datasets import factorial_suite
    >>> suite = factorial_suite(replicates=1)
    >>> len(suite), suite[-1].X.shape
    (72, (1210, 8))
    >>> suite[-1].factors
    {'clusters': 8, 'features': 8, 'overlap': True, 'density_ratio': 4, 'noise': 0.1}
    """
    cells = enumerate(product(*FACTORS.values()))
    suite = []
    for replicate, (cell, levels) in product(range(replicates), cells):
        clusters, features, overlap, ratio, noise = levels
        rng = np.random.default_rng([seed, cell, replicate])
        labels = np.repeat(np.arange(clusters), [SIZE * ratio] + [SIZE] * (clusters - 1))
        X = rng.normal(_centres(rng, clusters, features, overlap)[labels])
        strays = rng.uniform(0, SIDE, (round(noise * len(X)), features))
        spacing = "overlapping" if overlap else "apart"
        name = f"K{clusters} P{features} {spacing} ratio{ratio} noise{noise:g} #{replicate}"
        factors = dict(zip(FACTORS, levels, strict=True))
        suite.append(with_noise(name, np.vstack([X, strays]), labels, factors))
    return suite


def _centres(rng: np.random.Generator, count: int, features: int, overlap: bool) -> Floats:
    gap = OVERLAPPING if overlap else APART
    centres = rng.uniform(LOWEST, HIGHEST, (1, features))
    while len(centres) < count:
        if overlap:
            direction = rng.normal(size=features)
            centre = rng.choice(centres) + gap * direction / np.linalg.norm(direction)
        else:
            centre = rng.uniform(LOWEST, HIGHEST, features)
        nearest = np.linalg.norm(centres - centre, axis=1).min()
        if nearest >= gap - ROUNDING and centre.min() >= LOWEST and centre.max() <= HIGHEST:
            centres = np.vstack([centres, centre])
    return centres
