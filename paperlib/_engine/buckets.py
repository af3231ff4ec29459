"""All pairs of points in order of distance, within the memory budget.

A histogram divides the distances into buckets small enough to sort in cache. As many buckets as
fit in memory make a slice, and one pass over the distances fills a slice. Small data have one.
A pass skips the tiles that the histogram found to lie outside its slice.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from paperlib._engine.checks import Floats, Ints
from paperlib._engine.points import Points
from paperlib._engine.runtime import in_threads, kernel, progress

T = TypeVar("T")

BUCKET = 2**15  # pairs, on average
BYTES_PER_BUCKET = 2**16  # of the histograms, since every stripe has its own
SAMPLED_POINTS = 128  # whose distances show the range to divide into buckets
Pairs = NDArray[np.unsignedinteger[Any]]


class Bucket(NamedTuple):
    """Pairs, unsorted, that are farther apart than those of earlier buckets."""

    distances: Floats
    pairs: Pairs
    before: int = 0  #: how many pairs are nearer


class Tie(NamedTuple):
    """A distance that more pairs share than memory holds."""

    distance: float
    n_pairs: int
    before: int


def _pair_type(points: Points) -> type[np.unsignedinteger[Any]]:
    """The narrowest type for row numbers, since pairs take most of the memory."""
    return np.uint16 if points.n <= 2**16 else np.uint32


def _capacity(points: Points) -> int:
    """A pair takes its distance and its two rows, and as much again while it is being sorted."""
    return min(points.memory // (16 + 4 * _pair_type(points)().itemsize), 2**31)


def _fits(points: Points) -> bool:
    return points.n * (points.n - 1) // 2 <= _capacity(points)


def spatial_order(points: Points) -> Ints | None:
    """If several passes are needed, an order that keeps near points together.

    Each tile then holds a narrow range of distances, and most passes can skip it.
    """
    if _fits(points) or points.metric == "precomputed":
        return None
    from scipy.spatial import KDTree

    order: Ints = KDTree(points.coordinates).indices
    return order


def slices(points: Points) -> Iterator[list[Bucket] | Tie]:
    """Runs of buckets in rising order. Each is overwritten by the next."""
    n_pairs = points.n * (points.n - 1) // 2
    capacity = min(_capacity(points), n_pairs)
    store = Bucket(np.empty(capacity), np.empty((capacity, 2), _pair_type(points)))
    some = points.ids[:: 1 + points.n // SAMPLED_POINTS]
    sampled = points.exact_tile(some, some)
    low, high = sampled.min(initial=sampled.max(), where=sampled > 0), sampled.max()
    yield from _slices(points, store, 0, n_pairs, (0.0, np.inf), (low, high))


def _slices(
    points: Points,
    store: Bucket,
    before: int,
    n_pairs: int,
    limits: tuple[float, float],
    span: tuple[float, float],
) -> Iterator[list[Bucket] | Tie]:
    """The ``n_pairs`` distances within ``limits``, in buckets spread evenly over ``span``."""
    n_buckets = min(2 + n_pairs // BUCKET, points.memory // BYTES_PER_BUCKET)
    grid = (span[0], min(n_buckets / max(span[1] - span[0], 1e-300), 1e300), n_buckets - 1.0)
    counts, lows, highs, tile_ranges = _histogram(points, limits, grid, n_buckets)
    sizes = counts.sum(axis=0)
    nearer = (before + sizes.cumsum() - sizes).tolist()

    def fill(run: list[int]) -> list[Bucket]:
        # Each stripe has its own part of every bucket, so threads never write the same place.
        ends = sizes[run].cumsum()
        free = np.zeros_like(counts)
        free[:, run] = ends - counts[::-1, run].cumsum(axis=0)[::-1]

        low, high = lows[run[0]], highs[run[-1]]

        def scatter(job: tuple[slice, Ints, Floats]) -> None:
            stripe, places, ranges = job
            wanted = (ranges[:, 0] <= high) & (low <= ranges[:, 1])
            for row, column, tile in points.upper_tiles(stripe, wanted):
                _scatter(tile, row, column, (low, high), grid, places, store)

        list(in_threads(scatter, list(zip(points.stripes(), free, tile_ranges, strict=True))))
        parts = zip(map(slice, ends - sizes[run], ends), run, strict=True)
        return [Bucket(store.distances[part], store.pairs[part], nearer[i]) for part, i in parts]

    occupied = [(bucket, size) for bucket, size in enumerate(sizes.tolist()) if size]
    for run in progress(runs_that_fit(occupied, len(store.distances)), "ranking distances"):
        first = run[0]
        if sizes[first] <= len(store.distances):
            yield fill(run)
        elif lows[first] == highs[first]:
            yield Tie(lows[first], int(sizes[first]), nearer[first])
        else:
            bounds = (lows[first], highs[first])
            yield from _slices(points, store, nearer[first], int(sizes[first]), bounds, bounds)


def _histogram(
    points: Points, limits: tuple[float, float], grid: tuple[float, float, float], n_buckets: int
) -> tuple[Ints, Floats, Floats, tuple[Floats, ...]]:
    """Counts by stripe and bucket, and the smallest and largest distance by bucket and by tile."""
    several_passes = not _fits(points)

    def count(stripe: slice) -> tuple[Ints, Floats, Floats, Floats]:
        found = np.zeros(n_buckets, np.int64), np.full(n_buckets, np.inf), np.zeros(n_buckets)
        ranges = []
        for row, column, tile in points.upper_tiles(stripe):
            _count_tile(tile, row, column, limits, grid, *found)
            ranges.append((tile.min(), tile.max()) if several_passes else (0, np.inf))
        return *found, np.array(ranges)

    by_stripe = in_threads(count, points.stripes(), "distances")
    counts, lows, highs, ranges = zip(*by_stripe, strict=True)
    return np.array(counts), np.min(lows, axis=0), np.max(highs, axis=0), ranges


def runs_that_fit(costs: Iterable[tuple[T, int]], capacity: int) -> list[list[T]]:
    """Group things, in order, into runs whose costs fit. One that is too large stands alone."""
    runs: list[list[T]] = []
    room = 0
    for thing, cost in costs:
        if cost > room:
            runs.append([])
            room = capacity
        runs[-1].append(thing)
        room -= cost
    return runs


@kernel
def _bucket(distance: float, grid: tuple[float, float, float]) -> np.uint32:
    origin, scale, last = grid
    return np.uint32(min(max((distance - origin) * scale, 0.0), last))


@kernel
def _count_tile(
    tile: Floats,
    row: int,
    column: int,
    limits: tuple[float, float],
    grid: tuple[float, float, float],
    counts: Ints,
    lows: Floats,
    highs: Floats,
) -> None:
    for j in range(len(tile)):
        above = tile[j, max(row + j + 1 - column, 0) :]
        for i in range(len(above)):
            distance = above[i]
            if (limits[0] <= distance) & (distance <= limits[1]):
                bucket = _bucket(distance, grid)
                counts[bucket] += 1
                if distance < lows[bucket]:
                    lows[bucket] = distance
                if distance > highs[bucket]:
                    highs[bucket] = distance


@kernel
def _scatter(
    tile: Floats,
    row: int,
    column: int,
    limits: tuple[float, float],
    grid: tuple[float, float, float],
    free: Ints,
    store: Bucket,
) -> None:
    (low, high), (distances, pairs, _) = limits, store
    inside = np.empty(tile.shape[1] + 1, np.uint32)
    for j in range(len(tile)):
        skipped = max(row + j + 1 - column, 0)
        above, count = tile[j, skipped:], np.uint64(0)
        for i in range(len(above)):  # without a branch, which the processor could not predict
            inside[count] = i
            count += np.uint64((low <= above[i]) & (above[i] <= high))
        for i in inside[:count]:
            bucket = _bucket(above[i], grid)
            place = np.uint64(free[bucket])
            free[bucket] += 1
            distances[place] = above[i]
            pairs[place, 0] = row + j
            pairs[place, 1] = column + skipped + i
