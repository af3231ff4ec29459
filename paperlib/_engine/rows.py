"""Samples of rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes
from paperlib._engine.points import Points
from paperlib._engine.runtime import in_threads, spans

ENOUGH = 8  # rows that let a rare cluster be seen
MOST_ADDED = 400
BLOCK = 8192
BY_DIRECTION = ("cosine", "correlation")  # under which a row equals its multiples
SAME_DIRECTION = 1e-5  # well above the rounding of float32
MANY_CLUSTERS = 100  # among more, a small cluster is no rarity


def random_rows(n: int, size: int, seed: int = 0) -> Ints:
    """``size`` of ``n`` positions, in a random order. A smaller size gives the start of it."""
    return np.random.default_rng(seed).permutation(n)[:size]


def sample_rows(points: Points, size: int, candidates: Sequence[Codes] = (), seed: int = 0) -> Ints:
    """``size`` random rows, and a few more for the candidates' rare clusters, `by_value`.

    A rare cluster far from the rest gets enough rows to be seen. Any other gets one at most:
    thinning the rows around it would dig a false valley.
    """
    ranked = by_value(points, candidates)
    if size >= points.n:
        return ranked
    order = ranked[random_rows(points.n, points.n, seed)]
    added = np.zeros(points.n, dtype=bool)
    for codes in candidates:
        labels = codes[order]
        n_clusters = labels.max() + 1
        if n_clusters > MANY_CLUSTERS:
            continue
        seen = np.bincount(labels[:size] + 1, minlength=n_clusters + 1)[1:]
        for cluster in np.flatnonzero(seen < ENOUGH):
            places = np.flatnonzero(labels == cluster)[:ENOUGH]
            own, others = order[places], order[:size][labels[:size] != cluster]
            gap = points.tile(own, others).min(initial=np.inf)
            is_far = gap > 2 * points.tile(own, own).max()
            added[places if is_far else places[:1]] = True
    chosen = np.zeros(points.n, dtype=bool)
    chosen[order[:size]] = chosen[order[size:][added[size:]][:MOST_ADDED]] = True
    return ranked[chosen[ranked]]


def nearest_of(references: Points, rows: Ints, X: Any) -> tuple[Floats, Ints]:
    """For each point of ``X``, the distance to the nearest reference and its position.

    Precomputed, ``X`` holds distances to all the points, of which the references are ``rows``.
    """

    def search(span: slice) -> tuple[Floats, Ints]:
        if references.metric == "precomputed":
            distances = X[span][:, rows]
            return distances.min(axis=1), distances.argmin(axis=1)
        both = references.followed_by(X[span])
        lengths, places = both.nearest_among(both.ids[references.n :], references.ids, 1)
        return lengths[:, 0], places[:, 0]

    lengths, places = zip(*in_threads(search, spans(X.shape[0], BLOCK), "Labelling"), strict=True)
    return np.concatenate(lengths), np.concatenate(places)


def by_value(points: Points, candidates: Sequence[Codes] = ()) -> Ints:
    """The rows in an order that depends on their values, and not on their positions.

    Equal rows are neighbours in it, told apart by the sizes of their clusters.
    """
    sizes = sum((np.bincount(codes + 1)[codes + 1] for codes in candidates), np.zeros(points.n))
    return np.lexsort([sizes, points.shared(row_keys)])


def first_copies(points: Points) -> Ints:
    """For each row, the first that equals it."""
    if points.metric == "precomputed":
        return np.asarray((points.X == 0).argmax(axis=1))
    _, firsts, group = np.unique(points.shared(row_keys), return_index=True, return_inverse=True)
    return np.asarray(firsts[group])


def row_keys(points: Points) -> Floats:
    """A number for each row, which equal rows share and others almost never do."""
    if points.metric == "precomputed":
        return np.asarray(np.sqrt(points.X / (points.X.max() or 1)).mean(axis=1).round(12))
    if points.metric in BY_DIRECTION and not points.sparse:
        blocks = (points.subset(points.ids[span]).embedded for span in spans(points.n, BLOCK))
        return np.concatenate([_keys((block / SAME_DIRECTION).round()) for block in blocks])
    return _keys(points.coordinates)


def _keys(X: Floats) -> Floats:
    direction = np.random.default_rng(0).normal(size=X.shape[1])
    return np.asarray(np.einsum("ij,j->i", X, direction))  # unlike BLAS, equal for equal rows
