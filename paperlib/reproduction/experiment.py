"""The paper's experiment under one set of choices, run once and shared through the cache."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import product
from math import isqrt
from typing import Any

import pandas as pd

from paperlib._engine import NOISE
from paperlib._engine.runtime import lazy
from paperlib._jobs.fingerprint import fingerprint
from paperlib.datasets import PAPER_DATASETS, SYNTHETIC, Dataset, load_dataset, scale
from paperlib.indices import Index
from paperlib.methodology import Study, evaluate
from paperlib.methodology.kmeans import PAPER_KMEANS
from paperlib.publishing import cached
from paperlib.publishing.inputs import Names, as_list, read_datasets, read_index
from paperlib.reproduction import published
from paperlib.reproduction.variants import EDITS, FORMULAS

FAILURES = "failures"  # Table 3's place among the indices
TARGETS = [*published.TARGETS, "vote", "mean_rank"]


@dataclass(frozen=True)
class Experiment:
    """The settings of the experiment, and its results when asked for.

    Parameters
    ----------
    seed, runs, scaling, kmeans_init
        As in `evaluate`.
    datasets, indices, algorithms : list of str, or one string with commas
        As on the page on rerunning the book. By default, the paper's.
    long_runs : int
        The runs behind every test of a published count. The first `runs` of them make the tables.
    k_min, k_max : int
        The numbers of clusters to try. Without `k_max` they go up to √n.
    separation, drawing
        The separation and seed of the synthetic datasets.
    edit, formula : str, optional
        Another reference for noise, or a variant of an index, by its name in the book.

    Examples
    --------
    >>> from paperlib.reproduction import Experiment
    >>> small = Experiment(long_runs=20, datasets=["Iris"], indices=["dunn"])
    >>> small.study, small.rates.loc[("vi", "Iris"), "dunn"].item()
    (<Study: 1 datasets, 110 candidates, 1 indices, 5 measures>, 1.0)
    """

    seed: int = 0
    runs: int = published.RUNS
    long_runs: int = 200
    datasets: Names = None
    indices: Names = None
    scaling: str = "minmax"
    kmeans_init: str = "random"
    k_min: int = 2
    k_max: int | None = None
    separation: float = 1.0
    drawing: int = 0
    edit: str | None = None
    formula: str | None = None
    algorithms: Names = None

    @property
    def names(self) -> list[str]:
        return list(self._datasets)

    @property
    def all_runs(self) -> int:
        return max(self.runs, self.long_runs)

    @property
    def comparable(self) -> list[str]:
        """The datasets on which this is the paper's experiment, as far as the paper says."""
        same_algorithm = as_list(self.algorithms) in ([], [PAPER_KMEANS])
        return [
            name
            for name, data in self._datasets.items()
            if same_algorithm
            and name in PAPER_DATASETS
            and self.ks(len(data.X)) == Experiment().ks(len(data.X))
        ]

    @lazy
    def study(self) -> Study:
        """The first ``runs`` runs."""
        records = pd.concat(map(self.records, self.names), ignore_index=True)
        return Study(records[records["run"] < self.runs])

    @lazy
    def outcomes(self) -> pd.DataFrame:
        """For each target, dataset and run: which indices succeed, and the assumption's failure."""
        return pd.concat(_outcomes(*self._work(name)) for name in self.names)

    @lazy
    def rates(self) -> pd.DataFrame:
        """The share of successes over all runs, by target and dataset."""
        successes = self.outcomes.drop(columns=FAILURES)
        return successes.groupby(["target", "dataset"], sort=False).mean()

    @lazy
    def failure_rates(self) -> pd.Series:
        """The share of all runs in which the assumption fails under VI, by dataset."""
        return self.outcomes[FAILURES].xs("vi").groupby("dataset", sort=False).mean()

    def successes(self, target: str) -> pd.DataFrame:
        """1 or 0 for each dataset and run, with a column per index."""
        return pd.DataFrame(self.outcomes.drop(columns=FAILURES).xs(target))

    def totals(self, target: str) -> pd.Series:
        """Each index's success over all runs, in percent. Every dataset counts alike."""
        return 100 * pd.DataFrame(self.rates.xs(target)).mean()

    def records(self, name: str) -> pd.DataFrame:
        """The records of all the runs on one dataset: ``long_runs`` if it is comparable."""
        return _records(*self._work(name)).assign(scaling=self.scaling)

    def variants(self, changes: Mapping[str, Mapping[str, Any]]) -> dict[str, "Experiment"]:
        """This experiment under each change that has something to act on."""
        others = {name: replace(self, **change) for name, change in changes.items()}
        cells = list(product(self.names, as_list(self.indices) or published.INDICES))
        return {
            name: other
            for name, other in others.items()
            if any(self.differs(other, dataset, index) for dataset, index in cells)
        }

    def differs(self, variant: "Experiment", dataset: str, index: str) -> bool:
        """Whether a variant of this experiment acts on an index and a dataset."""
        own, other = (replace(each, indices=[index]) for each in (self, variant))
        return fingerprint(own._work(dataset)) != fingerprint(other._work(dataset))

    def ks(self, n: int) -> list[int]:
        """The numbers of clusters to try on n points."""
        return list(range(self.k_min, (self.k_max or max(2, isqrt(n))) + 1))

    def dataset(self, name: str) -> Dataset:
        """A dataset as the experiment sees it: drawn, scaled and edited."""
        if name in SYNTHETIC:
            data = load_dataset(name, separation=self.separation, seed=self.drawing)
        else:
            data = self._datasets.get(name) or load_dataset(name)
        data = Dataset(name, scale(data.X, self.scaling), data.labels, data.n_clusters)
        if self.edit and NOISE in data.labels:
            return Dataset(name, data.X, EDITS[self.edit](data), data.n_clusters)
        return data

    @lazy
    def _datasets(self) -> dict[str, Dataset]:
        return {data.name: data for data in read_datasets(self.datasets or PAPER_DATASETS)}

    @lazy
    def _indices(self) -> list[str | Index]:
        indices = list(map(read_index, as_list(self.indices or published.INDICES)))
        if not self.formula:
            return indices
        variant = FORMULAS[self.formula]
        return [variant.named(each) if each == variant.replaces else each for each in indices]

    def _work(self, name: str) -> tuple[Dataset, dict[str, Any]]:
        """All that one dataset's results depend on, so that experiments can share them."""
        data = self.dataset(name)
        return data, {
            "indices": self._indices,
            "algorithms": as_list(self.algorithms) or [PAPER_KMEANS],
            "runs": self.all_runs if name in self.comparable else self.runs,
            "seed": self.seed,
            "k": self.ks(len(data.X)),
            "kmeans_init": self.kmeans_init,
        }


def tabulate(study: Study, by: list[str], targets: list[str]) -> pd.DataFrame:
    """A study's successes and assumption failures under each target."""
    tables = {
        target: study.successes(target, by).join(study.assumption_failures(target, by))
        for target in targets
    }
    return pd.concat(tables, names=["target"])


@cached
def _records(data: Dataset, settings: dict[str, Any]) -> pd.DataFrame:
    # The records keep why an index failed, and a page says so. A warning would fail the build.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return evaluate(data, scaling="raw", **settings).records


@cached
def _outcomes(data: Dataset, settings: dict[str, Any]) -> pd.DataFrame:
    return tabulate(Study(_records(data, settings)), ["dataset", "run"], TARGETS)
