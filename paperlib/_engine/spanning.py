"""The minimum spanning tree under mutual reachability, by Prim's algorithm.

The mutual reachability of two points is the largest of their distance and their core distances.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlib._engine.checks import Floats, Ints
from paperlib._engine.points import Points
from paperlib._engine.runtime import kernel


class SpanningTree(NamedTuple):
    """By node, the edge by which it joined the tree. The root, node 0, has an infinite one."""

    weights: Floats
    lengths: Floats  #: plain distances, which break ties between weights
    parents: Ints
    joined: NDArray[np.bool_]
    order: Ints  #: the nodes in the order in which they joined


def spanning_tree(distances: Floats | Points, cores: Floats) -> SpanningTree:
    """Grow the tree from a square matrix, or from points whose matrix would not fit in memory."""
    m = len(cores)
    weights, lengths = np.full((2, m), np.inf)
    parents, order = np.zeros((2, m), np.int64)
    tree = SpanningTree(weights, lengths, parents, np.zeros(m, np.bool_), order)
    if isinstance(distances, Points):
        for step in range(1, m):
            row = distances.exact_tile(order[step - 1 : step], distances.ids)[0]
            order[step] = _grow(row, order[step - 1], cores, tree)
    else:
        _grow_all(distances, cores, tree)
    return tree


@kernel
def _grow(row: Floats, newest: int, cores: Floats, tree: SpanningTree) -> int:
    """Offer the edges from the newest node, and name the next."""
    weights, lengths, parents, joined, _ = tree
    joined[newest] = True
    core = cores[newest]
    best, best_weight, best_length = -1, np.inf, np.inf
    for i in range(len(row)):
        if joined[i]:
            continue
        weight = max(row[i], core, cores[i])
        if weight < weights[i] or (weight == weights[i] and row[i] < lengths[i]):
            weights[i], lengths[i], parents[i] = weight, row[i], newest
        if weights[i] < best_weight or (weights[i] == best_weight and lengths[i] < best_length):
            best, best_weight, best_length = i, weights[i], lengths[i]
    return best


@kernel
def _grow_all(matrix: Floats, cores: Floats, tree: SpanningTree) -> None:
    for step in range(1, len(matrix)):
        newest = tree.order[step - 1]
        tree.order[step] = _grow(matrix[newest], newest, cores, tree)
