"""Picking the best candidate. Neither names nor the candidates' order decide between partitions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from paperlib._engine import Codes, Ints
from paperlib.clustering import ALGORITHMS, Candidate

TIE = 1e-12  # merits this close, relative to their size, differ only by rounding
ALIKE = 0.8  # candidates with a higher adjusted Rand index give the same answer


def pick(merit: ArrayLike, tie_order: ArrayLike) -> int | None:
    """The position of the highest merit, or None if all are NaN. The lowest order wins a tie."""
    merit = np.asarray(merit, dtype=np.float64)
    best = np.fmax.reduce(merit, initial=-np.inf)
    least = best - TIE * abs(best) if np.isfinite(best) else best
    tied = np.flatnonzero(merit >= least)
    return int(tied[np.asarray(tie_order)[tied].argmin()]) if len(tied) else None


def tie_order(partitions: Sequence[Codes]) -> Ints:
    """Ranks from the simplest: fewest clusters, then least noise, then the most even sizes."""

    def complexity(position: int) -> tuple[int, int, list[int], bytes]:
        noise, *sizes = np.bincount(partitions[position] + 1).tolist()
        return len(sizes), noise, sorted(sizes, reverse=True), partitions[position].tobytes()

    return np.argsort(sorted(range(len(partitions)), key=complexity))


def best_first(merit: ArrayLike, candidates: Sequence[Candidate], top: int) -> list[int]:
    """The positions of the best candidates, each partition once."""
    by_precedence = np.array(
        sorted(range(len(candidates)), key=lambda i: _precedence(candidates[i]))
    )
    partitions = [candidates[i].codes for i in by_precedence]
    left, order = np.array(merit, dtype=np.float64)[by_precedence], tie_order(partitions)
    keys = [each.tobytes() for each in partitions]
    best: list[int] = []
    while len(best) < top and (found := pick(left, order)) is not None:
        best.append(int(by_precedence[found]))
        left[[key == keys[found] for key in keys]] = np.nan
    return best


def _precedence(candidate: Candidate) -> tuple[int, int, str]:
    """Of equal candidates, the one with the most familiar algorithm and the shortest name."""
    algorithms, name = [*ALGORITHMS, candidate.algorithm_name], str(candidate.name)
    return algorithms.index(candidate.algorithm_name), len(name), name
