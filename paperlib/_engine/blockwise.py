"""One pass over all distances that serves many partitions and never holds the whole matrix."""

from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise

import numpy as np

from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes
from paperlib._engine.points import TILE, Points, fits_square
from paperlib._engine.runtime import in_threads, spans

# A kernel that takes a tile into running totals. It is also given the labels, the position of the
# tile's first row among them, and where each partition's clusters begin among the totals.
Fold = Callable[[Floats, Floats, Codes, int, Ints], None]
# The same along the tile's rows, given the positions of its first row and its first column.
Mirror = Callable[[Floats, Floats, Codes, int, int, Ints], None]
FEW_TOTALS = 128
BLOCKS_IN_MEMORY = 16  # at once, allowing for several threads


def totals_by_cluster(
    points: Points,
    rows: Ints,
    labels: Codes,
    sizes: list[Ints],
    start: Floats,
    fold: Fold,
    *,
    n_columns: int | None = None,
    squared: bool = False,
    half: bool = False,
    mirror: Mirror | None = None,
) -> Iterator[tuple[int, slice, Floats]]:
    """Reduce the distances from each of ``rows``, or its first ``n_columns``, to every cluster.

    Yields a partition's number, a block of points, and their totals, whose axes are the clusters,
    those of ``start``, and the points. The order of the work never depends on the thread count.
    With ``half``, a pair may reach the totals of only one of its points. A ``mirror`` lets sums do
    with half the distances too, by handing each to the other point as well.
    """
    edges = [0, *accumulate(map(len, sizes))]
    offsets, shape = np.array(edges), (edges[-1], *start.shape)
    height, width = _tile_shape(points, len(rows), edges[-1] * start.size)

    def total(block: slice) -> tuple[slice, Floats, Floats]:
        totals = np.full((*shape, block.stop - block.start), start[..., None])
        earlier = np.zeros((*shape, block.start if mirror else 0))
        for span in spans(block.stop if half or mirror else len(rows), height):
            tile = points.tile(rows[span], rows[block], squared)
            fold(totals, tile, labels, span.start, offsets)
            if mirror and span.start < block.start:
                above = tile[: block.start - span.start]
                mirror(earlier, above, labels, span.start, block.start, offsets)
        return block, totals, earlier

    blocks = spans(n_columns or len(rows), width)
    if half or mirror:  # the longest go first, so that the threads finish together
        blocks.reverse()
    from_later = np.zeros((*shape, len(rows) if mirror else 0))
    for block, totals, earlier in in_threads(total, blocks, "distances"):
        if mirror:
            totals += from_later[:, block]
            from_later[:, : block.start] += earlier
        for partition, (first, end) in enumerate(pairwise(edges)):
            yield partition, block, totals[first:end]


def _tile_shape(points: Points, n_rows: int, n_totals: int) -> tuple[int, int]:
    """Many totals read a tile many times, so it must stay in cache. Else larger is quicker."""
    if points.uses_blas:
        size, width = 4 * TILE, min(512, max(128, n_rows // 4 + 1))
    elif n_totals <= FEW_TOTALS:
        size, width = 4 * TILE, 256
    else:
        size, width = TILE, 128
    width = min(width, points.memory // (BLOCKS_IN_MEMORY * 8 * n_totals) + 1)
    return size // width, width


def table_of_pairs(K: int, memory: int) -> Floats:
    """K × K zeros, or an empty table if they do not fit."""
    return np.zeros((K, K) if fits_square(K, memory) else (0, 0))
