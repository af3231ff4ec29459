"""What to know before trusting a choice."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from paperlib._engine import NOISE, Codes, Floats
from paperlib.preparation import COLUMNWISE_METRICS, Data
from paperlib.selection.cloud import is_one_cloud
from paperlib.selection.criterion import Judgement, Pool

FEW_VALUES = 6
ROWS = 2000  # that are looked at for a category
SEEN = 5  # rows that a cluster needs in a sample


def cautions(pool: Pool, winner: int, data: Data, sampled: bool) -> list[str]:
    """What was done to the data, and the ways in which the winner may mislead."""
    points, chosen, n = pool.points, pool.candidates[winner], data.points.n
    notes: list[str | None] = [*data.preparation.notes]
    if gaps := np.count_nonzero(data.gaps):
        notes.append(f"{gaps:,} of {n:,} rows have gaps, and were placed by the values they have.")
    if blank := np.count_nonzero(data.blank):
        notes.append(f"{blank:,} of {n:,} rows have no value to be placed by.")
    if sampled:
        notes.append(
            f"Candidates were compared on a sample of {points.n:,} rows, to which the tables "
            f"refer; the winner labels all {n:,}. It favours small groups that stand apart, "
            f"but a cluster of under about {SEEN * n // points.n:,} rows may go unseen."
        )
    elif repeats := n - points.n - blank:
        notes.append(
            f"Candidates were compared without the {repeats:,} of {n:,} rows that only repeat "
            "others once prepared. The winner labels every row."
        )
    if chosen.n_clusters > 1 and points.shared(is_one_cloud):
        notes.append(
            "The data show no more structure than a null reference: one cloud with the same "
            "values and correlations. These clusters may be arbitrary slices of it."
        )
    names = data.preparation.names
    if names and points.metric in COLUMNWISE_METRICS and not data.preparation.automatic:
        notes += [scale_note(points.X, names), category_note(points.X, names, chosen.codes)]
    tried = {each.parameters["k"] for each in pool.candidates if "k" in each.parameters}
    if len(tried) > 2 and chosen.n_clusters == max(tried) == max(
        c.n_clusters for c in pool.candidates
    ):
        notes.append("The winner has the largest k that was tried. Try a wider range of k.")
    return [note for note in notes if note]


def unjudged(judgement: Judgement) -> list[str]:
    """Say which candidates had no chance, and why."""
    counts = Counter(filter(None, judgement.reasons))
    return [f"{n:,} candidate(s) could not be judged: {why}" for why, n in sorted(counts.items())]


def scale_note(X: Floats, names: Sequence[object]) -> str | None:
    """Say so if one column, or a few of many, decide nearly all of every distance."""
    variance = X.var(axis=0)
    order = [j for j in np.argsort(-variance) if np.ptp(X[:, j]) > 0]
    for count in range(1, min(len(order) - 1, max(1, len(order) // 10), 3) + 1):
        share = variance[order[:count]].sum() / variance.sum()
        ratio = np.sqrt(variance[order[count - 1]] / np.median(variance[order[count:]]))
        if share >= 0.8 and ratio >= 8:
            which = " and ".join(f"column {names[j]!r}" for j in order[:count])
            return (
                f"The scale of {which} swamps the rest, with {share:.1%} of all variance. If the "
                "units differ, scale the columns first, for instance to z-scores."
            )
    return None


def category_note(X: Floats, names: Sequence[object], codes: Codes) -> str | None:
    """Say so if the clusters follow a column with few values, whose steps pass for gaps."""
    from scipy.stats.contingency import crosstab  # slow to import

    rows = np.flatnonzero(codes != NOISE)[:: len(X) // ROWS + 1]
    X, codes = X[rows], codes[rows]
    levels = [np.unique(column, return_inverse=True)[1] for column in X.T]
    if max(level.max() for level in levels) < 4 * FEW_VALUES:
        return None  # such columns are all there is
    for name, level in zip(names, levels, strict=True):
        if level.max() < FEW_VALUES and np.bincount(level).max() < 0.9 * len(X):
            counts = crosstab(codes, level).count
            if counts.max(axis=1).sum() >= 0.98 * len(X):
                return (
                    f"The clusters follow column {name!r}, which has only {level.max() + 1} "
                    "values. If it is a category or a batch, leave it out."
                )
    return None
