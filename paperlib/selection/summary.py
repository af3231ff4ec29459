"""The rows on which `select` makes and compares its own candidates."""

import numpy as np
import pandas as pd

from paperlib._engine import NOISE, Floats, Ints, Points
from paperlib._engine.rows import by_value, first_copies, nearest_of, random_rows
from paperlib.selection.islands import islands

SIZE, MOST = 3000, 8000  # rows; trees cost n², so the second is only for very many clusters
LEAST_DISTINCT = 20  # fewer distinct rows are the clusters themselves
FEW_COPIES = 0.01  # of all rows; a row that repeats more often is a cluster
SEARCHED = 8  # times the sample; small groups are looked for among so many rows
SEEN = 20  # rows of a group; with fewer, its points' 15 nearest neighbours reach beyond it
LANDMARKS = 256
UNUSUALLY_FAR = 6  # robust standard deviations of the distance to the nearest landmark
TIGHT = 0.1  # of their distance from the landmarks; rows so near each other belong together
FAR_ROWS, FAR_GROUPS, GROUP_SIZE = 2000, 40, 12


def summarise(points: Points, size: int = SIZE, most: int = MOST, seed: int = 0) -> Ints:
    """Rows that stand for all, in an order that depends only on their values.

    They are ``size`` random ones without needless repeats, more of each small group up to ``most``
    in all, and some of each far group that those miss.
    """
    rows = _without_repeats(points)
    if len(rows) <= size:
        return rows
    shuffled = rows[random_rows(len(rows), SEARCHED * size, seed)]
    drawn = np.r_[shuffled[:size], _small_groups(points, shuffled, size, most - size)]
    chosen = np.zeros(points.n, dtype=bool)
    chosen[drawn] = chosen[_far_groups(points, rows, drawn, seed)] = True
    return rows[chosen[rows]]


def _without_repeats(points: Points) -> Ints:
    """Copies say nothing where nearly every row has as many, or where they are an accident.

    In rounded or categorical data their numbers differ, and are the density. Those stay.
    """
    rows = by_value(points)
    groups = points.shared(first_copies)[rows]
    starts = np.flatnonzero(np.diff(groups, prepend=-1))
    copies = np.diff(starts, append=points.n)
    if len(starts) < LEAST_DISTINCT:
        return rows
    kept = np.maximum((copies / np.quantile(copies, 0.1)).round(), 1)
    if 2 * len(starts) > kept.sum():
        kept[kept <= max(5, FEW_COPIES * points.n)] = 1
    place = points.ids - np.repeat(starts, copies)
    return np.asarray(rows[place < np.repeat(kept, copies)])


def _small_groups(points: Points, shuffled: Ints, size: int, room: int) -> Ints:
    """More rows of each island that has too few among the first ``size``, as ``room`` allows."""
    # In counts and ratings, the copies of each row would be an island.
    firsts = np.sort(np.unique(points.shared(first_copies)[shuffled], return_index=True)[1])
    seeds = np.count_nonzero(firsts < size)
    if not room or not LEAST_DISTINCT <= seeds < len(firsts):
        return shuffled[:0]
    codes = islands(points.subset(shuffled[firsts]), int(seeds))
    by_island = pd.Series(codes).groupby(codes)
    place, members = by_island.cumcount().to_numpy(), by_island.transform("size").to_numpy()
    wanted = (codes != NOISE) & (firsts >= size) & (place < SEEN) & (members >= SEEN)
    smallest_first = np.argsort(place[wanted], kind="stable")
    return np.asarray(shuffled[firsts[wanted][smallest_first][:room]])


def _far_groups(points: Points, rows: Ints, drawn: Ints, seed: int) -> Ints:
    """Rows that lie far from a few landmarks but near each other, unlike those of a long tail."""
    landmarks = drawn[:LANDMARKS]
    spacing = points.subset(landmarks).nearest(min(3, len(landmarks) - 1))[0][:, -1]
    landmarks = landmarks[spacing <= _high_and_limit(spacing)[1]]  # one in a far group hides it
    reach = nearest_of(points.subset(landmarks), landmarks, points.X)[0]
    high, limit = _high_and_limit(reach[rows])
    far = rows[reach[rows] > limit]
    far = far[random_rows(len(far), FAR_ROWS, seed)]
    if len(far) < 2:
        return np.zeros(0, np.int64)
    seen = points.subset(np.r_[far, drawn])
    distances = seen.tile(seen.ids[: len(far)], seen.ids)
    among, from_sample = distances[:, : len(far)], distances[:, len(far) :]
    near = among <= np.maximum(high, TIGHT * reach[far, None])
    missed = ((from_sample <= limit).sum(axis=1) < GROUP_SIZE) & (near.sum(axis=1) > 2)
    found: list[Ints] = []
    while missed.any() and len(found) < FAR_GROUPS:
        centre = np.argmax(near.sum(axis=1) * missed)
        group = near[centre] | (among[centre] <= limit)
        found.append(far[group][:GROUP_SIZE])
        missed &= ~group
    return np.concatenate([far[:0], *found])


def _high_and_limit(distances: Floats) -> tuple[float, float]:
    """The distances that lie one, and `UNUSUALLY_FAR`, robust deviations above the median."""
    usual, high = np.quantile(distances, [0.5, 0.84])
    return high, usual + UNUSUALLY_FAR * (high - usual)
