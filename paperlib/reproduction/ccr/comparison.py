"""CCR-CV against its eight members, and the verdict on the paper's claim.

The rule for each reading's verdict was fixed before the comparison was run.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from paperlib.datasets import REAL, Dataset, scale, twelve_generated
from paperlib.methodology import Study, evaluate
from paperlib.publishing import cached
from paperlib.publishing.inputs import Names, as_list, read_data
from paperlib.reproduction import verdicts
from paperlib.reproduction.ccr.readings import ALGORITHMS, READING, score_readings
from paperlib.reproduction.verdicts import COVERAGE, LIKELY, SOLID
from paperlib.selection.ccr import MEMBERS

K_MAX = 15  # the most classes in any of the 42 datasets
RESAMPLES = 5000


@dataclass(frozen=True)
class Comparison:
    """The 2018 paper's experiment, on our data. Results are cached.

    Parameters
    ----------
    seed : int
        Draws the generated datasets, the starts of k-means and the resamples.
    datasets : list of str, or one string with commas, optional
        Names for `load_dataset`, or table files. By default, twelve generated datasets and `REAL`.
    algorithms : list of str, or one string with commas
        The algorithms that make the candidates.
    k_max : int
        The most clusters in a candidate.

    Examples
    --------
    >>> from paperlib.reproduction import Comparison
    >>> small = Comparison(datasets="Iris,Wine", algorithms="ward", k_max=5)
    >>> len(small.readings), small.verdict
    (24, 'not tested')
    """

    seed: int = 0
    datasets: Names = None
    algorithms: Names = ALGORITHMS
    k_max: int = K_MAX

    @property
    def is_default(self) -> bool:
        """Whether this is the experiment on which the paper's claim is judged, with any seed."""
        same_candidates = {*as_list(self.algorithms)} == {*ALGORITHMS} and self.k_max == K_MAX
        return same_candidates and not self.datasets

    @cached_property
    def data(self) -> list[Dataset]:
        """The datasets as they are clustered."""
        if self.datasets:
            return read_scaled(self.datasets)
        return twelve_generated(self.seed) + read_scaled(REAL)

    @cached_property
    def study(self) -> Study:
        """All candidates, judged by the members and by the library's ways to combine them."""
        return Study(_records(self.data, as_list(self.algorithms), self.k_max, self.seed))

    @cached_property
    def scores(self) -> pd.DataFrame:
        """`score_readings` of every dataset."""
        return _scores(self.study.records)

    @cached_property
    def readings(self) -> pd.DataFrame:
        """`lead_over_members` under each reading, and the ``verdict`` there."""
        by_reading = self.scores.groupby(READING, sort=False)
        leads = [lead_over_members(each, self.seed) for _, each in by_reading]
        table = pd.DataFrame(leads, by_reading.size().index)
        table["verdict"] = table["ahead"].map(verdict) if self.is_default else verdicts.NOT_TESTED
        return table

    @property
    def verdict(self) -> str:
        """The verdict that the most readings give. `conclusion` counts them all."""
        return str(self.readings["verdict"].value_counts().idxmax())

    def conclusion(self) -> str:
        """The result in one sentence, which judges the paper only if `is_default`."""
        leads = self.readings["lead"] > 0
        opening = f"CCR-CV {_how_often(leads.mean())} beats the best of the indices it combines"
        if not self.is_default:
            return (
                f"In this experiment, which gives no verdict on the paper, {opening} (under "
                f"{leads.sum()} of {len(leads)} readings of the paper's details)."
            )
        count = Counter(self.readings["verdict"])
        return (
            f"{opening}: on {len(self.data) - len(REAL)} generated and {len(REAL)} real datasets, "
            f"the paper's claim is not reproduced under {count[verdicts.NOT_REPRODUCED]} of "
            f"{len(leads)} readings of the details that we could not see, partly reproduced under "
            f"{count[verdicts.PARTLY]} and reproduced under {count[verdicts.REPRODUCED] or 'none'}."
        )


def lead_over_members(scores: pd.DataFrame, seed: int = 0) -> dict[str, float | str]:
    """How far CCR-CV's mean score is above that of its best member, given a row per dataset.

    The datasets are resampled, and the best member is found anew each time. That gives the interval
    from ``low`` to ``high``, and the share of resamples in which CCR-CV is ``ahead`` of all eight.
    """
    n = len(scores)
    leads = scores[list(MEMBERS)].rsub(scores["ccr_cv"], axis=0)
    draws = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), RESAMPLES)
    resampled = (draws @ leads.to_numpy() / n).min(axis=1).round(12)  # a tie is no lead
    if n == 1:
        resampled[:] = np.nan  # one dataset says nothing about others
    low, high = np.quantile(resampled, [(1 - COVERAGE) / 2, (1 + COVERAGE) / 2])
    means = leads.mean().round(12)
    return {
        "best_member": str(means.idxmin()),
        "lead": means.min(),
        "low": low,
        "high": high,
        "ahead": np.heaviside(resampled, 0).mean(),
        "members_beaten": (means > 0).sum(),
    }


def verdict(ahead: float) -> str:
    """The verdict under one reading, by the shares that the 2011 paper's claims must reach."""
    if ahead >= SOLID:
        return verdicts.REPRODUCED
    return verdicts.PARTLY if ahead >= LIKELY else verdicts.NOT_REPRODUCED


def read_scaled(datasets: Names) -> list[Dataset]:
    """Shipped datasets or table files, with each feature in [0, 1] since units may be mixed."""
    found = [read_data(name) for name in as_list(datasets)]
    for data in found:
        data.X = scale(data.X, "minmax")
    return found


def range_of_k(n_points: int, k_max: int = K_MAX) -> range:
    """From 2 to `k_max`, or less on so few points that most clusters would be single ones."""
    return range(2, min(k_max, max(2, n_points // 2)) + 1)


def _how_often(share: float) -> str:
    if share in (0, 1):
        return "always" if share else "never"
    return "seldom" if share < 1 / 4 else "sometimes" if share < 3 / 4 else "mostly"


@cached
def _records(data: list[Dataset], algorithms: list[str], k_max: int, seed: int) -> pd.DataFrame:
    criteria = ["ccr_cv", "ccr_cv_super", "mean_rank", *MEMBERS]
    k = partial(range_of_k, k_max=k_max)
    study = evaluate(data, criteria, algorithms, runs=1, seed=seed, scaling="raw", k=k, n_jobs=1)
    return study.records


@cached
def _scores(records: pd.DataFrame) -> pd.DataFrame:
    by_dataset = records.groupby("dataset", sort=False)
    return pd.concat({name: score_readings(each) for name, each in by_dataset}, names=["dataset"])
