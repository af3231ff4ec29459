"""What experiments of ten runs find: the paper's one, or many resampled from our runs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import pandas as pd

from paperlib.datasets import PAPER_DATASETS
from paperlib.reproduction.published import INDICES, MEASURES, RUNS

Names = Sequence[str]


@dataclass(frozen=True)
class Evidence:
    """Every table and series has a row for each experiment."""

    successes: dict[tuple[str, str], pd.DataFrame]  # by target and dataset; a column per index
    tie_broken: pd.Series  # runs in which C-Index, Gamma and Dunn are not all right or all wrong
    failures: pd.Series  # runs in which the assumption fails
    linkage_k: pd.Series  # the fewest clusters at which single linkage gets Noisy right
    three_beats_two: pd.Series  # T&U: runs whose 3 clusters beat every run's 2 clusters
    spheres_found: pd.Series  # runs whose 4 clusters are exactly the spheres

    def totals(self, target: str, datasets: Names = PAPER_DATASETS) -> pd.DataFrame:
        """Each index's successes."""
        first, *others = (self.successes[target, dataset] for dataset in datasets)
        return sum(others, first)

    def percent(
        self, target: str, datasets: Names = PAPER_DATASETS, indices: Names = INDICES
    ) -> pd.Series:
        """Mean success in percent."""
        mean = self.totals(target, datasets)[list(indices)].mean(axis=1)
        return 100 * mean / (RUNS * len(datasets))

    def gain(
        self, measure: str, datasets: Names = PAPER_DATASETS, indices: Names = INDICES
    ) -> pd.Series:
        """Points of mean success that the alternative methodology adds."""
        before = self.percent("classical", datasets, indices)
        return self.percent(measure, datasets, indices) - before

    def lead(
        self, target: str, ahead: Names, behind: Names = (), datasets: Names = PAPER_DATASETS
    ) -> pd.Series:
        """By how much the worst of `ahead` beats the best of `behind`, by default all others."""
        totals = self.totals(target, datasets)
        behind = behind or [index for index in INDICES if index not in ahead]
        return totals[list(ahead)].min(axis=1) - totals[list(behind)].max(axis=1)

    def rise(self, index: str, measure: str) -> pd.DataFrame:
        """An index's successes under a measure, less those under each other measure."""
        own = self.totals(measure)[index]
        others = [each for each in MEASURES if each != measure]
        return pd.DataFrame({each: own - self.totals(each)[index] for each in others})

    def place(self, target: str, index: str) -> pd.Series:
        """1 more than the number of indices that beat this one."""
        totals = self.totals(target)
        return 1 + totals.gt(totals[index], axis=0).sum(axis=1)


def side_by_side(columns: Iterable[pd.Series | pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(columns, axis=1)
