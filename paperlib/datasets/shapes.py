"""Clusters that are not equal balls. Each shape is drawn in the plane, about a unit thick."""

from collections.abc import Callable
from itertools import pairwise, product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from paperlib._engine import Floats
from paperlib.datasets.dataset import Dataset, with_noise

Plane = NDArray[np.complex128]  # points as complex numbers, so that turning is multiplying
Drawing = tuple[list[Plane], list[Plane]]  # the clusters, and points that belong to none


def shapes_suite(replicates: int = 3, seed: int = 0) -> list[Dataset]:
    """Draw eight shapes in 2, 10 and 100 dimensions, with and without noise.

    The shapes are rings, arcs, spirals, elongated, nested, unequal sizes, unequal densities and
    bridges. The number, sizes and spacing of the clusters vary from one dataset to the next. Beyond
    two dimensions the plane is blurred along every other axis and turned at random, so every
    feature carries some of the shape. Noise and the points on bridges are labelled -1.

    Parameters
    ----------
    replicates : int
        Datasets for each of the 48 combinations. Fewer give the start of the same list.
    seed : int
        Another seed gives another suite.

    Examples
    --------
    >>> from paperlib.datasets import shapes_suite
    >>> suite = shapes_suite(replicates=1)
    >>> len(suite), suite[0].factors
    (48, {'shape': 'rings', 'features': 2, 'noise': 0.0})
    """
    cells = enumerate(product(SHAPES, (2, 10, 100), (0.0, 0.1)))
    suite = []
    for replicate, (cell, (shape, features, noise)) in product(range(replicates), cells):
        rng = np.random.default_rng([seed, cell, replicate, 1])  # apart from the factorial suite
        clusters, strays = SHAPES[shape](rng)
        labels = np.repeat(np.arange(len(clusters)), [len(cluster) for cluster in clusters])
        plane = np.concatenate(clusters + strays).view(np.float64).reshape(-1, 2)
        scatter = rng.uniform(plane.min(0), plane.max(0), (round(noise * len(labels)), 2))
        X = _embed(rng, np.vstack([plane, scatter]), features)
        name = f"{shape} P{features} noise{noise:g} #{replicate}"
        factors = {"shape": shape, "features": features, "noise": noise}
        suite.append(with_noise(name, X, labels, factors))
    return suite


def _embed(rng: Generator, plane: Floats, features: int) -> Floats:
    if features == 2:
        return plane
    # The blur is as long as a cluster is thick, however many axes share it.
    blur = rng.normal(0, (features - 2) ** -0.5, (len(plane), features - 2))
    rotation, _ = np.linalg.qr(rng.normal(size=(features, features)))
    return np.asarray(np.hstack([plane, blur]) @ rotation)


def _blob(rng: Generator, size: int, spread: float = 1) -> Plane:
    return rng.normal(0, spread, size) + 1j * rng.normal(0, spread, size)


def _along(rng: Generator, size: int) -> Floats:
    """Positions in [0, 1], one per stretch: a curve has no gaps that would cut it in two."""
    return (np.arange(size) + rng.random(size)) / size


def _arc(rng: Generator, size: int, radius: float, turns: float) -> Plane:
    curve: Plane = radius * np.exp(2j * np.pi * turns * _along(rng, size))
    return curve + _blob(rng, size, 0.5)


def _circle(count: int, gap: float) -> Plane:
    """Centres around a circle, each ``gap`` from its neighbours."""
    directions: Plane = np.exp(2j * np.pi * np.arange(count) / count)
    return np.asarray(directions * gap / 2 / np.sin(np.pi / count))


def _rings(rng: Generator) -> Drawing:
    gap = rng.uniform(5, 8)
    return [_arc(rng, 80 * i, gap * i, 1) for i in range(1, rng.integers(3, 5))], []


def _arcs(rng: Generator) -> Drawing:
    radius = rng.uniform(10, 14)
    return [
        (-1) ** i * (_arc(rng, 110, radius, 0.5) - 0.25j * radius) + 1.3 * radius * i
        for i in range(rng.integers(2, 5))
    ], []


def _spirals(rng: Generator) -> Drawing:
    count, turns, gap = rng.integers(2, 4), rng.uniform(0.8, 1.3), rng.uniform(5, 7)
    angles = [turns * _along(rng, 160) ** 0.7 for _ in range(count)]  # about evenly dense
    return [
        gap * (0.7 + count * t) * np.exp(2j * np.pi * (t + i / count)) + _blob(rng, len(t), 0.4)
        for i, t in enumerate(angles)
    ], []


def _elongated(rng: Generator) -> Drawing:
    length, gap, turn = rng.uniform(25, 50), rng.uniform(5, 8), np.exp(1j * rng.uniform(0, np.pi))
    return [
        turn * (length * _along(rng, 90) + _blob(rng, 90, 0.6) + 1j * gap * i)
        for i in range(rng.integers(2, 6))
    ], []


def _nested(rng: Generator) -> Drawing:
    centres = _circle(int(rng.integers(2, 5)), rng.uniform(7, 9))
    ring = _arc(rng, 220, abs(centres[0]) + rng.uniform(8, 11), 1)
    return [ring, *(centre + _blob(rng, 60) for centre in centres)], []


def _sizes(rng: Generator) -> Drawing:
    satellites = _circle(int(rng.integers(2, 5)), 1)
    satellites *= rng.uniform(13, 16) / abs(satellites)
    small = [centre + _blob(rng, int(rng.integers(15, 40))) for centre in satellites]
    return [_blob(rng, 320, 2.5), *small], []


def _densities(rng: Generator) -> Drawing:
    centres = _circle(int(rng.integers(3, 6)), rng.uniform(14, 18))
    spreads = rng.permutation(np.geomspace(0.4, 3, len(centres)))
    return [c + _blob(rng, 80, s) for c, s in zip(centres, spreads, strict=True)], []


def _bridges(rng: Generator) -> Drawing:
    centres = _circle(int(rng.integers(2, 6)), rng.uniform(10, 14))
    bridges = [
        start + (end - start) * (0.2 + 0.6 * _along(rng, 14)) + _blob(rng, 14, 0.15)
        for start, end in pairwise(centres)
    ]
    return [centre + _blob(rng, 90, 1.2) for centre in centres], bridges


SHAPES: dict[str, Callable[[Generator], Drawing]] = {
    "rings": _rings,
    "arcs": _arcs,
    "spirals": _spirals,
    "elongated": _elongated,
    "nested": _nested,
    "unequal sizes": _sizes,
    "unequal densities": _densities,
    "bridges": _bridges,
}
