"""How distances within clusters rank among all distances, counted exactly from one sort."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paperlib._engine.buckets import Bucket, Pairs, Tie, slices, spatial_order
from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes
from paperlib._engine.points import Points
from paperlib._engine.runtime import in_threads, kernel
from paperlib._engine.sorting import sort_together

HALF, STEP = 16, 256  # the places of a step add up to less than 2**HALF
# Of some pairs: their number, the three rows of `_count`, and the two of `_sum_ends`.
Tally = tuple[int, NDArray[Any], Floats]


class Ranks(NamedTuple):
    """Of all (within pair, between pair) combinations, how many order each way."""

    concordant: float  #: s⁺: the within distance is the smaller
    discordant: float  #: s⁻: the within distance is the larger
    tied: float
    smallest: float  #: the sum of the N_W smallest of all distances
    largest: float  #: the sum of the N_W largest


def rank_pairs(points: Points, labels: Codes, n_within: list[int]) -> list[Ranks]:
    """The ranks of every partition, a row of ``labels`` each. Counts are Python integers."""
    if (order := spatial_order(points)) is not None:
        points, labels = points.subset(order), labels[:, order]
    wanted = np.array(n_within)
    between, discordant, tied = np.zeros((3, len(labels)), dtype=object)
    sums = np.zeros((2, len(labels)))
    for size, counts, part_sums in _tallies(points, np.ascontiguousarray(labels.T), wanted):
        within, discordant_here, tied_here = counts.astype(object)
        discordant += discordant_here + within * between
        tied += tied_here
        between += size - within
        sums += part_sums
    concordant = wanted.astype(object) * between - discordant - tied
    return list(map(Ranks, concordant, discordant, tied, *sums))


def _tallies(points: Points, by_point: Codes, wanted: Ints) -> Iterator[Tally]:
    """Of every bucket and every large tie, in rising order of distance."""
    unwanted = points.n * (points.n - 1) // 2 - wanted

    def of_bucket(bucket: Bucket) -> Tally:
        distances, pairs, before = bucket
        sort_together(distances.view(np.int64), pairs.view(f"u{2 * pairs.itemsize}").reshape(-1))
        sums = _sum_ends(distances, wanted - before, unwanted - before)
        return len(distances), _count(distances, pairs, by_point), sums

    def of_tie(tie: Tie) -> Tally:
        """Equal distances need no order, so they are counted tile by tile and never stored."""
        distance, size, before = tie
        count = partial(_count_within, points, by_point, distance)
        within = np.sum(list(in_threads(count, points.stripes())), axis=0).astype(object)
        taken = np.clip([wanted - before, before + size - unwanted], 0, size)
        return size, np.array([within, 0 * within, within * (size - within)]), taken * distance

    for part in slices(points):
        yield from [of_tie(part)] if isinstance(part, Tie) else in_threads(of_bucket, part)


def _count_within(points: Points, by_point: Codes, distance: float, stripe: slice) -> Ints:
    """By partition, a stripe's pairs that are at this distance and share a cluster."""
    within = np.zeros(by_point.shape[1], np.int64)
    for row, column, tile in points.upper_tiles(stripe):
        _count_at(tile, row, column, distance, by_point, within)
    return within


@kernel
def _count(distances: Floats, pairs: Pairs, by_point: Codes) -> Ints:
    """Within pairs, discordant combinations and ties inside one bucket, for every partition.

    A step takes one group of equal distances, or up to `STEP` unequal ones. For those, one int32
    per partition holds both the count of within pairs and, in its low half, the sum of their
    places, which keeps the inner loop to a few vector instructions.
    """
    m, C = len(distances), by_point.shape[1]
    counts, tally = np.zeros((3, C), np.int64), np.zeros(C, np.int32)
    within, discordant, tied = counts[0], counts[1], counts[2]
    first = 0
    while first < m:
        end = first + 1
        while end < m and distances[end] == distances[first]:
            end += 1
        equal, last = end > first + 1, min(first + STEP, m - 1)
        while not equal and end < last and distances[end] != distances[end + 1]:
            end += 1
        for rank in range(first, end):
            i, j = pairs[rank, 0], pairs[rank, 1]
            worth = np.int32(1 if equal else (1 << HALF) + rank - first)
            for c in range(C):
                tally[c] += worth if by_point[i, c] == by_point[j, c] else np.int32(0)
        for c in range(C):
            found = np.int64(tally[c]) if equal else tally[c] >> HALF
            discordant[c] += found * (first - within[c])
            if equal:
                tied[c] += found * (end - first - found)
            else:
                discordant[c] += (tally[c] - (found << HALF)) - found * (found - 1) // 2
            within[c] += found
            tally[c] = 0
        first = end
    return counts


@kernel
def _sum_ends(distances: Floats, below: Ints, above: Ints) -> Floats:
    """Sum the sorted distances before each place in ``below``, and from each in ``above``."""
    total, sums = distances.sum(), np.zeros((2, len(below)))
    for c in range(len(below)):
        sums[0, c] = total if below[c] >= len(distances) else distances[: max(below[c], 0)].sum()
        sums[1, c] = total if above[c] <= 0 else distances[above[c] :].sum()
    return sums


@kernel
def _count_at(
    tile: Floats, row: int, column: int, distance: float, by_point: Codes, within: Ints
) -> None:
    for j in range(len(tile)):
        for i in range(max(row + j + 1 - column, 0), tile.shape[1]):
            if tile[j, i] == distance:
                for c in range(len(within)):
                    within[c] += by_point[row + j, c] == by_point[column + i, c]
