"""What a criterion is: one function from a pool of candidates to a judgement."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from paperlib._engine import Codes, Floats, Ints, Points
from paperlib.clustering.candidate import Candidate, Labels
from paperlib.indices import Index
from paperlib.indices.elbows import bends
from paperlib.preparation.tables import take_rows
from paperlib.scoring import score_table


@dataclass(frozen=True, eq=False)
class Pool:
    """The candidates that compete on one dataset."""

    points: Points
    candidates: Sequence[Candidate]
    table: pd.DataFrame  #: index values, a row per candidate
    seed: int = 0  #: for a criterion that draws samples
    source: Any = None  #: the same rows as the user gave them, to refit a pipeline
    summarised: bool = False  #: whether the points are few already, each kept for a reason

    @classmethod
    def scored(
        cls,
        points: Points,
        candidates: Sequence[Candidate],
        indices: Iterable[Index] = (),
        noise: str = "nearest",
        seed: int = 0,
    ) -> "Pool":
        labels = {each.name: Labels.of(each) for each in candidates}
        if indices := list(indices):
            table = score_table(points, labels, indices, noise=noise)
        else:
            table = pd.DataFrame(index=pd.Index(labels, tupleize_cols=False))
        return cls(points, candidates, table, seed)

    def on_rows(self, rows: Ints) -> "Pool":
        """The same pool on some of its points, or in another order."""
        candidates = [each.on_rows(rows) for each in self.candidates]
        source = None if self.source is None else take_rows(self.source, rows)
        return replace(self, points=self.points.subset(rows), candidates=candidates, source=source)

    @property
    def codes(self) -> list[Codes]:
        return [each.codes for each in self.candidates]


class Judgement(NamedTuple):
    """What a criterion makes of a pool."""

    merit: Floats  #: higher for better candidates; NaN is never chosen
    explain: Callable[[int], str]  #: why the candidate at this position wins
    columns: pd.DataFrame | None = None  #: more to show, a row per candidate
    reasons: Sequence[str | None] = ()  #: by candidate, why it has no merit
    #: more to show of the clusters: by column, then by candidate, a value for each cluster
    by_cluster: Mapping[str, Sequence[Floats]] = {}


@dataclass(frozen=True)
class Criterion:
    """A way to rank candidates without reference labels."""

    name: str
    judge: Callable[[Pool], Judgement]
    indices: tuple[Index, ...] = ()  #: the columns that it reads from the pool's table
    title: str = ""  #: what prose calls it, if not by its name
    #: whether a merit depends on the other candidates, so that one alone cannot be scored
    relative: bool = False
    searches: bool = False  #: whether it can weigh two clusters against hundreds, as a search asks
    index: Index | None = None  #: the index, if the criterion is nothing more than one
    #: unless the user names algorithms, `select` runs the first of these that the metric allows
    algorithms: tuple[str, ...] = ()
    weighs_one_cluster: bool = False  #: whether it can find that the data have no clusters


def by_index(index: Index) -> Criterion:
    """The criterion that takes the best value of one index."""
    relative = index.relative or index.best == "elbow"
    return Criterion(index.name, partial(_judge, index), (index,), relative=relative, index=index)


def index_merit(index: Index, pool: Pool) -> Floats:
    """One index's values, turned so that higher is better. Each algorithm has its own elbow."""
    values = np.asarray(pool.table[index.name], dtype=np.float64)
    if index.best != "elbow":
        return values if index.best == "max" else -values
    algorithms = np.array([each.algorithm_name for each in pool.candidates])
    n_clusters = np.array([each.n_clusters for each in pool.candidates])
    merit = np.full(len(values), np.nan)
    for algorithm in set(algorithms):
        curve = algorithms == algorithm
        merit[curve] = bends(index, n_clusters[curve], values[curve])
    return merit


def _judge(index: Index, pool: Pool) -> Judgement:
    def explain(winner: int) -> str:
        how = {"max": "highest", "min": "lowest", "elbow": "sharpest bend along k in"}[index.best]
        return f"It has the {how} {index.name}, at {pool.table[index.name].iloc[winner]:.4g}."

    return Judgement(index_merit(index, pool), explain)
