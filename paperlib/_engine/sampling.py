"""Estimates of the pairwise statistics from stratified samples.

A stratum is the core of a cluster, or a ring of its outlying points. Every sample draws from every
stratum, so it misses neither a small cluster nor the far points that can dominate a mean.
"""

import copy
import math
from typing import NamedTuple

import numpy as np

from paperlib._engine.blockwise import totals_by_cluster
from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes, members
from paperlib._engine.means import Means, RunningMeans, add_up
from paperlib._engine.partition import Partition
from paperlib._engine.points import TILE
from paperlib._engine.ranks import Ranks
from paperlib._engine.runtime import in_threads, lazy, spans

REPLICATES = 20
LARGEST_REPLICATE = 1000  # the pairs of this many points sort in a moment
BYTES_PER_PAIR = 1024  # while it is ranked, allowing for several threads
PILOTS = 5  # a point's remoteness is its median distance to so many others of its cluster
CORE = 3  # the core reaches to this multiple of the median remoteness; each ring doubles that
WORTHWHILE = 1 / 4  # a sample that measures more than this share of the n² distances saves nothing


class Pairs(NamedTuple):
    """Sampled pairs of points."""

    distances: Floats
    weights: Floats  #: how many pairs of the data each stands for
    within: Floats  #: whether its points share a cluster


def sample_partition(p: Partition, size: int, seed: int) -> list[Partition]:
    """Copies of ``p`` with estimated statistics; none if the exact ones are as quick.

    The first copy pools all replicates. Each other leaves one out, for the jackknife.
    """
    largest = min(LARGEST_REPLICATE, math.isqrt(2 * p.points.memory // BYTES_PER_PAIR))
    count = max(REPLICATES, math.ceil(size / largest))

    def allocate(sizes: Ints, clusters: Codes | Ints) -> Ints:
        # Half in proportion to size and half equally by cluster, so that small ones are measured.
        shares = sizes * (1 / p.n + 1 / (p.K * p.sizes[clusters])) / 2
        drawn: Ints = np.ceil(size / count * shares).astype(int).clip(2, sizes)
        return drawn

    def worthwhile(sizes: Ints, drawn: Ints) -> bool:
        return bool(count * drawn.sum() * sizes.clip(max=size).sum() < WORTHWHILE * p.n**2)

    if not worthwhile(p.sizes, allocate(p.sizes, np.arange(p.K))):  # before paying for strata
        return []
    rng = np.random.default_rng(seed)
    strata = [rows for cluster in members(p.labels, p.sizes) for rows in _rings(p, cluster, rng)]
    sizes = np.array([len(rows) for rows in strata])
    drawn = allocate(sizes, p.labels[[rows[0] for rows in strata]])
    if not worthwhile(sizes, drawn):
        return []
    return Sample(p, strata, drawn, size, largest, rng.spawn(count)).partitions()


def jackknife_error(values: list[float]) -> float:
    """The standard error, from an index's values with each replicate left out."""
    return float(np.sqrt((len(values) - 1) * np.var(values)))


class Sample:
    """Independent replicates of a sample of one partition, standing in for its ``Batch``.

    A replicate has ``drawn`` points of each stratum. Their mean distances are measured to up to
    ``size`` points of each, which leaves a silhouette width a bias of order 1/size, far below
    the standard error. Every statistic is an average, so replicates pool by their mean.
    """

    def __init__(
        self,
        p: Partition,
        strata: list[Ints],
        drawn: Ints,
        size: int,
        largest: int,
        replicates: list[np.random.Generator],
    ) -> None:
        self.p, self.strata, self.drawn, self.largest = p, strata, drawn, largest
        self.sizes: Ints = np.array([len(rows) for rows in strata])
        self.targets: Ints = self.sizes.clip(max=size)
        self.replicates = replicates

    def partitions(self) -> list[Partition]:
        """Copies of the partition that take their pairwise statistics from here."""
        copies = [copy.copy(self.p) for _ in range(len(self.replicates) + 1)]
        for position, each in enumerate(copies):
            each.batch, each.position = self, position  # type: ignore[assignment]
        return copies

    @lazy
    def means(self) -> list[Means]:
        fields = zip(*in_threads(self._means, self.replicates, "sampling"), strict=True)
        return list(map(Means, *(_pool(np.array(field)) for field in fields)))

    @lazy
    def ranks(self) -> list[Ranks]:
        replicates = np.array(list(in_threads(self._rank, self.replicates, "sampling")))
        # S_min and S_max are estimated by their distance from S, whose noise they mostly share.
        within = [each.mean_within * each.n_within for each in self.partitions()]
        return [
            Ranks(concordant, discordant, tied, S + smallest - sampled_S, S + largest - sampled_S)
            for S, (concordant, discordant, tied, sampled_S, smallest, largest) in zip(
                within, _pool(replicates), strict=True
            )
        ]

    @lazy
    def variances(self) -> list[float]:
        pairs = map(self._pairs, self.replicates)
        moments = np.array([np.average([d, d**2], 1, weights) for d, weights, _ in pairs])
        return [second - first**2 for first, second in _pool(moments)]

    def _draw(self, replicate: np.random.Generator) -> tuple[Ints, Ints]:
        """The rows of a replicate, then its other targets, and their strata. Always the same."""
        rng = copy.deepcopy(replicate)
        chosen = [
            rng.choice(rows, count, replace=False)
            for rows, count in zip(self.strata, self.targets, strict=True)
        ]
        strata = np.repeat(np.arange(len(chosen)), self.targets)
        place = np.arange(len(strata)) - (self.targets.cumsum() - self.targets)[strata]
        order = np.argsort(place >= self.drawn[strata], kind="stable")
        return np.concatenate(chosen)[order], strata[order]

    def _means(self, replicate: np.random.Generator) -> Means:
        p, (rows, strata) = self.p, self._draw(replicate)
        own = strata[: self.drawn.sum()]
        cluster_starts = np.searchsorted(p.labels[[each[0] for each in self.strata]], range(p.K))
        labels, weights = p.labels[rows[: len(own)]], (self.sizes / self.drawn)[own]
        # Each replicate and each pooled estimate has its own K × K table.
        running = RunningMeans(labels, p.sizes, weights, p.points.memory // len(self.replicates))
        by_stratum = strata.astype(np.int32)[None]
        for _, block, sums in totals_by_cluster(
            p.points, rows, by_stratum, [self.sizes], np.zeros(()), add_up, n_columns=len(own)
        ):
            # Scale each sum up to its whole stratum. A point is no target of its own.
            itself = own[block] == np.arange(len(sums))[:, None]
            sums *= (self.sizes[:, None] - itself) / (self.targets[:, None] - itself).clip(1)
            running.add(block, np.add.reduceat(sums, cluster_starts))
        return running.result()

    def _pairs(self, replicate: np.random.Generator) -> Pairs:
        """A replicate's pairs within clusters and, as far as they fit, those between."""
        p, m = self.p, int(self.drawn.sum())
        rows, strata = (each[:m] for each in self._draw(replicate))
        labels = p.labels[rows]

        def pairs_inside(groups: list[Ints], within: bool) -> Pairs:
            found = []
            for group in groups:
                tile = p.points.exact_tile(rows[group], rows[group])
                i, j = np.nonzero(np.triu((labels[group, None] == labels[group]) == within, 1))
                found.append((tile[i, j], strata[group[i]], strata[group[j]]))
            distances, first, second = map(np.concatenate, zip(*found, strict=True))
            same = first == second
            weights = self.sizes[first] / self.drawn[first]
            weights *= (self.sizes[second] - same) / (self.drawn[second] - same)
            weights *= (p.n_within if within else p.n_between) / weights.sum()
            return Pairs(distances, weights, np.full(len(distances), within))

        # If there are too many points, they are paired only inside random blocks.
        shuffled = copy.deepcopy(replicate).spawn(1)[0].permutation(m)
        blocks = [shuffled[span] for span in spans(m, max(2 * self.largest**2 // m, 2))]
        clusters = members(labels, np.bincount(labels))
        both = zip(pairs_inside(clusters, True), pairs_inside(blocks, False), strict=True)
        return Pairs(*map(np.concatenate, both))

    def _rank(self, replicate: np.random.Generator) -> list[float]:
        """Concordant, discordant and tied comparisons, then S, S_min and S_max."""
        distances, weights, same = self._pairs(replicate)
        values, group = np.unique(distances, return_inverse=True)
        within = np.bincount(group, weights * same)
        between = np.bincount(group, weights * (1 - same))
        below = between.cumsum() - between
        above = between[::-1].cumsum()[::-1] - between
        seen = np.append(0, (within + between).cumsum())
        sums = np.append(0, ((within + between) * values).cumsum())
        smallest, rest = np.interp([self.p.n_within, self.p.n_between], seen, sums)
        totals = [(within * each).sum() for each in (above, below, between, values)]
        return [*totals, smallest, sums[-1] - rest]


def _rings(p: Partition, cluster: Ints, rng: np.random.Generator) -> list[Ints]:
    """Divide a cluster's rows into its core and rings, in which distances are of like size."""
    pilots = rng.choice(cluster, min(PILOTS, len(cluster)), replace=False)
    remoteness = np.concatenate(
        [
            np.median(p.points.tile(pilots, cluster[span]), axis=0)
            for span in spans(len(cluster), TILE // PILOTS)
        ]
    )
    core = max(CORE * np.median(remoteness), np.finfo(np.float32).tiny)
    ring = np.ceil(np.log2(np.maximum(remoteness / core, 1)))
    return [cluster[ring == each] for each in np.unique(ring)]


def _pool(replicates: Floats) -> list[Floats]:
    """The mean of all replicates, then the means of all but one."""
    total, count = replicates.sum(axis=0), len(replicates)
    return [total / count, *((total - replicates) / (count - 1))]
