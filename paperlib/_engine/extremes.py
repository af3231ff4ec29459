"""Smallest and largest distances within and between clusters."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from paperlib._engine.blockwise import table_of_pairs, totals_by_cluster
from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes
from paperlib._engine.points import Points
from paperlib._engine.runtime import kernel

NEAREST, FARTHEST = 0, 1


class Extremes(NamedTuple):
    """Extremes over pairs of points, by cluster."""

    gap: Floats  #: the smallest distance to a point outside
    diameter: Floats  #: the largest distance inside
    linkage: Floats  #: K × K largest distances between clusters; empty if beyond the budget


class Farthest(NamedTuple):
    """By cluster, the distances from points to its farthest point."""

    inside: Floats  #: their sum over its own points
    outside: Floats  #: the smallest from any other point


def extreme_distances(points: Points, labels: Codes, sizes: list[Ints]) -> list[Extremes]:
    """The extremes of every partition, a row of ``labels`` each."""
    found = [
        Extremes(np.full(K, np.inf), np.zeros(K), table_of_pairs(K, points.memory))
        for K in map(len, sizes)
    ]
    for c, block, bounds in _bounds(points, labels, sizes, half=True):
        _gather_extremes(bounds, labels[c, block], *found[c])
    return found


def farthest_distances(points: Points, labels: Codes, sizes: list[Ints]) -> list[Farthest]:
    """The same by farthest points. Unlike extremes, these need each pair from both ends."""
    found = [Farthest(np.zeros(K), np.full(K, np.inf)) for K in map(len, sizes)]
    for c, block, bounds in _bounds(points, labels, sizes, half=False):
        _gather_farthest(bounds, labels[c, block], *found[c])
    return found


def _bounds(
    points: Points, labels: Codes, sizes: list[Ints], half: bool
) -> Iterator[tuple[int, slice, Floats]]:
    """For blocks of points, the distances to the nearest and farthest point of each cluster."""
    start, squared = np.array([np.inf, 0.0]), points.metric == "euclidean" and not points.sparse
    for c, block, bounds in totals_by_cluster(
        points, points.ids, labels, sizes, start, _widen, squared=squared, half=half
    ):
        yield c, block, np.sqrt(bounds, out=bounds) if squared else bounds


@kernel
def _widen(bounds: Floats, tile: Floats, labels: Codes, first: int, offsets: Ints) -> None:
    for c in range(len(labels)):
        for j in range(len(tile)):
            k = offsets[c] + labels[c, first + j]
            for i in range(tile.shape[1]):
                distance, low, high = tile[j, i], bounds[k, NEAREST, i], bounds[k, FARTHEST, i]
                bounds[k, NEAREST, i] = distance if distance < low else low
                bounds[k, FARTHEST, i] = distance if distance > high else high


@kernel
def _gather_extremes(
    bounds: Floats, labels: Codes, gap: Floats, diameter: Floats, linkage: Floats
) -> None:
    for k in range(len(bounds)):
        for i, own in enumerate(labels):
            near, far = bounds[k, NEAREST, i], bounds[k, FARTHEST, i]
            if own == k:
                diameter[k] = max(diameter[k], far)
                continue
            if near < gap[k] or near < gap[own]:
                gap[k], gap[own] = min(gap[k], near), min(gap[own], near)
            if len(linkage) and far > linkage[k, own]:
                linkage[k, own] = linkage[own, k] = far


@kernel
def _gather_farthest(bounds: Floats, labels: Codes, inside: Floats, outside: Floats) -> None:
    for k in range(len(bounds)):
        for i, own in enumerate(labels):
            if own == k:
                inside[k] += bounds[k, FARTHEST, i]
            elif bounds[k, FARTHEST, i] < outside[k]:
                outside[k] = bounds[k, FARTHEST, i]
