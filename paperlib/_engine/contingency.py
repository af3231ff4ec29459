"""What the contingency table of a reference and a candidate says, for many candidates at once."""

import math
from collections.abc import Iterator

import numpy as np

from paperlib._engine.checks import Floats, Ints
from paperlib._engine.labels import Codes, cluster_sizes
from paperlib._engine.runtime import kernel, lazy

NEGLIGIBLE = 1e-22  # odds against the likeliest count that no longer change a sum
LARGEST_DENSE = 2**24  # cells of a table that is matched whole


class Agreement:
    """Arrays with an entry per candidate. No labels are noise.

    ``a`` pairs are together in both, ``b`` in the reference only, ``c`` in the candidate only and
    ``d`` in neither. They are floats, exact below 2**53, whose products cannot overflow.
    """

    def __init__(self, reference: Codes, candidates: list[Codes]) -> None:
        self._reference, self._candidates = reference, candidates
        n, self._sizes = len(reference), cluster_sizes(reference)
        self.n, self.n_classes = n, len(self._sizes)
        self._other_sizes = [cluster_sizes(codes) for codes in candidates]
        sums = np.array([_sum_cells(*table, self._sizes) for table in self._tables()])
        self.a: Floats = sums[:, 0]
        self.b: Floats = self._sizes @ (self._sizes - 1) // 2 - self.a
        self.c: Floats = sums[:, 1] - self.a
        self.d: Floats = n * (n - 1) // 2 - self.a - self.b - self.c
        self.variation: Floats = sums[:, 2] / n
        self.mean_entropy: Floats = sums[:, 3] / n / 2
        self.information: Floats = np.maximum(self.mean_entropy - self.variation / 2, 0)

    @lazy
    def expected_information(self) -> Floats:
        """The mean mutual information of random partitions with these cluster sizes."""
        mine = np.unique(self._sizes, return_counts=True)
        theirs = (np.unique(sizes, return_counts=True) for sizes in self._other_sizes)
        return np.array([_expected_information(*mine, *each) for each in theirs])

    def matched(self, by_class: bool) -> Floats:
        """The most points in common when classes and clusters are paired one to one.

        ``by_class`` counts each point as a share of its class.
        """
        totals = []
        for places, counts, sizes in self._tables():
            rows, columns = np.divmod(places, len(sizes))
            worth = counts / self._sizes[rows] if by_class else counts.astype(np.float64)
            totals.append(_best_matching(rows, columns, worth, (self.n_classes, len(sizes))))
        return np.array(totals)

    def _tables(self) -> Iterator[tuple[Ints, Ints, Ints]]:
        """By candidate, places in the flat table, their counts, and the sizes of its clusters."""
        for codes, sizes in zip(self._candidates, self._other_sizes, strict=True):
            R, K = self.n_classes, len(sizes)
            if 4 * self.n < R * K:  # a large table is mostly empty: skip that
                cells = self._reference.astype(np.int64) * K + codes
                yield *np.unique(cells, return_counts=True), sizes
            else:
                yield np.arange(R * K), _tabulate(self._reference, codes, R, K), sizes


def _best_matching(rows: Ints, columns: Ints, worth: Floats, shape: tuple[int, int]) -> float:
    """The largest sum of a table's cells with no two in one row or column."""
    if shape[0] * shape[1] <= LARGEST_DENSE:
        from scipy.optimize import linear_sum_assignment

        table = np.zeros(shape)
        table[rows, columns] = worth
        return float(table[linear_sum_assignment(table, maximize=True)].sum())

    from scipy.sparse import csr_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Every row must be matched, so each gets a spare column. No weight may be 0, so all gain 1.
    edges = hstack([csr_array((worth + 1, (rows, columns)), shape), eye_array(shape[0])], "csr")
    return float((edges[min_weight_full_bipartite_matching(edges, maximize=True)] - 1).sum())


@kernel
def _tabulate(reference: Codes, labels: Codes, R: int, K: int) -> Ints:
    counts = np.zeros(R * K, np.int64)
    for i in range(len(labels)):
        counts[np.uint64(reference[i] * K + labels[i])] += 1
    return counts


@kernel
def _sum_cells(
    places: Ints, counts: Ints, sizes: Ints, row_sizes: Ints
) -> tuple[float, float, float, float]:
    """Pairs together in both and in the candidate; n times the VI, and n times both entropies."""
    n = sizes.sum()
    both = pairs = variation = entropies = 0.0
    for size in sizes:
        pairs += size * (size - 1) // 2
        entropies += size * math.log(n / size) if size else 0.0
    for size in row_sizes:
        entropies += size * math.log(n / size)
    for i, count in enumerate(counts):
        if count:
            row, column = divmod(places[i], len(sizes))
            both += count * (count - 1) // 2
            variation += count * math.log(row_sizes[row] / count * (sizes[column] / count))
    return both, pairs, variation, entropies


@kernel
def _expected_information(sizes: Ints, repeats: Ints, others: Ints, other_repeats: Ints) -> float:
    """A cell is hypergeometric: walk out from its mode until the odds no longer matter."""
    n = 0
    for i in range(len(sizes)):
        n += sizes[i] * repeats[i]
    expected = 0.0
    for i, a in enumerate(sizes):
        for j, b in enumerate(others):
            mode = (a + 1) * (b + 1) // (n + 2)
            mass = total = 0.0
            for step in (1, -1):
                m, odds = mode, 1.0
                while odds > NEGLIGIBLE:
                    if step == 1 or m != mode:
                        mass += odds
                        total += odds * m * math.log(n * m / (a * b)) if m else 0.0
                    if step == 1:
                        odds *= (a - m) * (b - m) / ((m + 1) * (n - a - b + m + 1))
                    else:
                        odds *= m * (n - a - b + m) / ((a - m + 1) * (b - m + 1))
                    m += step
            expected += repeats[i] * other_repeats[j] * total / mass / n
    return expected
