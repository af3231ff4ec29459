"""Dunn's index, and its fifteen generalisations: a separation over a diameter."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from paperlib._engine import Floats, Partition
from paperlib._engine.centroids import without_diagonal
from paperlib.indices.registry import CENTROIDS, EXTREME_MEANS, EXTREMES, Statistic, Value, index


@index(
    "Dunn",
    "max",
    "[0, ∞]",
    EXTREMES,
    source="dunn1973",
    elsewhere="clusterCrit `Dunn`; genieclust `generalised_dunn_index(lowercase_d=1, "
    "uppercase_d=1)`; the default of permetrics' `dunn_index` is another index",
)
def dunn(p: Partition) -> Value:
    r"""The smallest distance between clusters over the largest within one:
    $d_{\min} / d_{\max}$."""
    return p.extremes.gap.min() / p.extremes.diameter.max()


class Term(NamedTuple):
    """One way to measure separation, or diameter."""

    uses: Statistic
    tex: str
    values: Callable[[Partition], Floats]


def _between(p: Partition, table: Floats) -> Floats:
    p.points.require_square(p.K)
    return without_diagonal(table, np.inf)


def _pooled_radii(p: Partition) -> Floats:
    p.points.require_square(p.K)
    sums = p.sizes * p.centroids.mean_radius
    return without_diagonal(np.add.outer(sums, sums) / np.add.outer(p.sizes, p.sizes), np.inf)


ACROSS = r"_{x \in C_k, y \in C_l} d(x, y)"
SEPARATIONS = (
    Term(EXTREMES, rf"\min{ACROSS}", lambda p: p.extremes.gap),
    Term(EXTREMES, rf"\max{ACROSS}", lambda p: _between(p, p.extremes.linkage)),
    Term(EXTREME_MEANS, r"\bar d(C_k, C_l)", lambda p: _between(p, p.mean_linkage)),
    Term(CENTROIDS, r"d(c_k, c_l)", lambda p: p.centroids.nearest_gap),
    Term(CENTROIDS, r"(n_k S_k + n_l S_l) / (n_k + n_l)", _pooled_radii),
)
DIAMETERS = (
    Term(EXTREMES, r"\max_{x, y \in C_k} d(x, y)", lambda p: p.extremes.diameter),
    Term(EXTREME_MEANS, r"\bar d(C_k, C_k)", lambda p: p.means.within),
    Term(CENTROIDS, r"2 S_k", lambda p: 2 * p.centroids.mean_radius),
)


def _generalise(i: int, j: int) -> None:
    separation, diameter = SEPARATIONS[i - 1], DIAMETERS[j - 1]

    def gdi(p: Partition) -> Value:
        return separation.values(p).min() / diameter.values(p).max()

    gdi.__name__ = f"gdi{i}{j}"
    gdi.__doc__ = (
        "The smallest separation over the largest diameter: "
        rf"$\dfrac{{\min_{{k \ne l}} {separation.tex}}}{{\max_k {diameter.tex}}}$."
    )
    halved = " (both halve the diameter)" if j == 2 else ""
    elsewhere = (
        f"clusterCrit `GDI{i}{j}`; "
        f"genieclust `generalised_dunn_index(lowercase_d={i}, uppercase_d={j})`{halved}"
    )
    uses = sorted({separation.uses, diameter.uses}, key=lambda each: each is CENTROIDS)
    title = f"Generalised Dunn {i}{j}"
    index(title, "max", "[0, ∞]", *uses, source="bezdek1998", elsewhere=elsewhere)(gdi)


for i, j in np.ndindex(len(SEPARATIONS), len(DIAMETERS)):
    _generalise(i + 1, j + 1)
