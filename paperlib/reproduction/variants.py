"""Other readings of the paper's formulas and data. They explain; the tables use none of them.

All were chosen with the published tables in view.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import numpy as np

from paperlib._engine import Codes, Floats, Partition, Points, assign_noise
from paperlib._engine.centroids import without_diagonal
from paperlib._engine.labels import noise_as_cluster
from paperlib.datasets import Dataset
from paperlib.indices import REGISTRY, Index
from paperlib.indices.registry import Formula, Value

#: other reference labels for a dataset with noise
EDITS: dict[str, Callable[[Dataset], Codes]] = {
    "Noise joins the nearest cluster": lambda data: assign_noise(Points(data.X), data.labels),
    "Noise is a class of its own": lambda data: noise_as_cluster(data.labels),
}


def _calinski_harabasz_unsquared(p: Partition) -> Value:
    between = p.sizes @ np.linalg.norm(p.centroids.deviations, axis=1)
    return (between / (p.K - 1)) / (p.centroids.radii.sum() / (p.n - p.K))


def _calinski_harabasz_unweighted(p: Partition) -> Value:
    between = np.sum(p.centroids.deviations**2)
    return (between / (p.K - 1)) / (p.centroids.within / (p.n - p.K))


def _calinski_harabasz_over_k(p: Partition) -> Value:
    return (p.centroids.between / p.K) / (p.centroids.within / (p.n - p.K))


def _in_32_bits(number: int) -> int:
    """What a signed 32-bit integer holds when the number overflows it."""
    return (number + 2**31) % 2**32 - 2**31


def _g_plus_in_32_bits(p: Partition) -> Value:
    return 2 * p.ranks.discordant / _in_32_bits(p.n_pairs * (p.n_pairs - 1))


def _g_plus_between(p: Partition) -> Value:
    return 2 * p.ranks.discordant / (p.n_between * (p.n_between - 1))


def _g_plus_between_in_32_bits(p: Partition) -> Value:
    return 2 * p.ranks.discordant / _in_32_bits(p.n_between * (p.n_between - 1))


def _overlaps(p: Partition, spreads: Floats) -> Floats:
    return without_diagonal((spreads[:, None] + spreads) / p.centroids.gaps, 0)


def _variances(p: Partition) -> Floats:
    return np.asarray(p.centroids.squares.sum(axis=1) / p.sizes)


def _davies_bouldin_with(spreads: Callable[[Partition], Floats]) -> Formula:
    return lambda p: _overlaps(p, spreads(p)).max(axis=1).mean()


def _davies_bouldin_over_later(p: Partition) -> Value:
    """The maximum runs over j > i. k-means numbers its clusters at random, so we do too."""
    order = np.random.default_rng(crc32(p.labels.astype("<i4").tobytes())).permutation(p.K)
    overlaps = _overlaps(p, p.centroids.mean_radius)[np.ix_(order, order)]
    return np.triu(overlaps).max(axis=1).mean()


def _davies_bouldin_over_all(p: Partition) -> Value:
    return _overlaps(p, p.centroids.mean_radius).sum() / (p.K * (p.K - 1))


class Variant(NamedTuple):
    """A formula that the authors' code may have had in place of one of the paper's indices."""

    replaces: str
    formula: Formula

    def named(self, name: str) -> Index:
        return replace(REGISTRY[self.replaces], name=name, formula=self.formula)


FORMULAS = {
    "Calinski-Harabasz on unsquared distances": Variant(
        "calinski_harabasz", _calinski_harabasz_unsquared
    ),
    "Calinski-Harabasz without cluster sizes": Variant(
        "calinski_harabasz", _calinski_harabasz_unweighted
    ),
    "Calinski-Harabasz over k, not k − 1": Variant("calinski_harabasz", _calinski_harabasz_over_k),
    "G(+) as printed": Variant("g_plus", REGISTRY["g_plus_within"].formula),
    "G(+) in 32-bit integers": Variant("g_plus", _g_plus_in_32_bits),
    "G(+) over between-cluster pairs": Variant("g_plus", _g_plus_between),
    "G(+) over between-cluster pairs, in 32-bit integers": Variant(
        "g_plus", _g_plus_between_in_32_bits
    ),
    "Davies-Bouldin with root mean squares": Variant(
        "davies_bouldin", _davies_bouldin_with(lambda p: np.sqrt(_variances(p)))
    ),
    "Davies-Bouldin with variances": Variant("davies_bouldin", _davies_bouldin_with(_variances)),
    "Davies-Bouldin with summed distances": Variant(
        "davies_bouldin", _davies_bouldin_with(lambda p: p.centroids.mean_radius * p.sizes)
    ),
    "Davies-Bouldin over later clusters only": Variant(
        "davies_bouldin", _davies_bouldin_over_later
    ),
    "Davies-Bouldin with a mean for the maximum": Variant(
        "davies_bouldin", _davies_bouldin_over_all
    ),
    "McClain-Rao over pooled pairs": Variant(
        "mcclain_rao_by_cluster", REGISTRY["mcclain_rao"].formula
    ),
}
