"""What each index picks and loses. A pool is the candidates of one run on one dataset."""

from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paperlib._engine import Floats, Ints
from paperlib._engine.runtime import lazy
from paperlib.methodology.methodologies import alternative, classical
from paperlib.methodology.records import bend
from paperlib.selection.ties import TIE, pick

STATISTICS = ("success", "regret", "correlation")
NO_PICK = -1
ALIKE = 0.99  # not 1, since tied distances part a few ranks under formulas that otherwise agree
DIGITS = round(-np.log10(TIE))  # values that agree this far are tied


class Pools:
    """Records grouped into pools. Results have a row per pool and a column per index."""

    def __init__(
        self,
        records: pd.DataFrame,
        keys: list[str],
        indices: dict[str, str],
        measures: dict[str, str],
    ) -> None:
        pool = records.groupby(keys, sort=False).ngroup().to_numpy()
        order = np.argsort(pool, kind="stable")
        self.records = records.iloc[order].reset_index(drop=True)
        self.records.attrs = {}
        self.pool = pool[order]
        self.starts = np.flatnonzero(np.diff(self.pool, prepend=-1))
        self.rows = [slice(*ends) for ends in pairwise([*self.starts, len(records)])]
        self.measures = measures
        #: a row per candidate and a column per index; NaN is never picked
        self.merits = np.column_stack([self._higher_is_better(*each) for each in indices.items()])

    def judged_by(self, merit: Floats) -> "Pools":
        """The same pools, with one merit in place of the indices."""
        pools = copy(self)
        pools.merits = merit[:, None]
        vars(pools).pop("picked", None)
        return pools

    def loss(self, target: str) -> Floats:
        """Each candidate's loss under the methodology that the target stands for."""
        if target == "classical":
            return classical(self.records["k"].to_numpy(), self.records["true_k"].to_numpy())
        similarity = self._similarity(target)
        return np.concatenate([alternative(similarity[rows]) for rows in self.rows])

    def _similarity(self, target: str) -> Floats:
        if target in self.measures:
            return self._higher_is_better(target, self.measures[target])
        if target not in ("vote", "mean_rank"):
            options = ", ".join(["classical", *self.measures, "vote", "mean_rank"])
            raise ValueError(f"Unknown target {target!r}. This study has {options}.")
        losses = np.column_stack([self.loss(name) for name in self.measures])
        points = losses == 0 if target == "vote" else self._ranks(-losses) / len(self.measures)
        return np.asarray(points.sum(axis=1, dtype=np.float64))

    def charged(self, target: str) -> Floats:
        """The loss, or the pool's worst where the candidate has no similarity."""
        loss = self.loss(target)
        return np.where(np.isnan(loss), np.fmax.reduceat(loss, self.starts)[self.pool], loss)

    @lazy
    def picked(self) -> Ints:
        """The row that each index picks, if it has a value for any."""
        simplest = np.lexsort([self.records["tie_order"], self.records["k"]]).argsort()
        picked = np.full((len(self.rows), self.merits.shape[1]), NO_PICK)
        for pool, rows in enumerate(self.rows):
            for index, merit in enumerate(self.merits[rows].T):
                if (position := pick(merit, simplest[rows])) is not None:
                    picked[pool, index] = rows.start + position
        return picked

    def outcomes(self, statistic: str, target: str) -> NDArray[Any]:
        if statistic not in STATISTICS:
            raise ValueError(
                f"Unknown statistic {statistic!r}. Choose from {', '.join(STATISTICS)}."
            )
        return np.asarray(getattr(self, statistic)(target))

    def success(self, target: str) -> NDArray[np.bool_]:
        return np.asarray((self.picked != NO_PICK) & (self.loss(target)[self.picked] == 0))

    def regret(self, target: str) -> Floats:
        """The pick's loss. No pick counts as the worst, so that failing never helps an index."""
        loss = self.charged(target)
        worst = np.fmax.reduceat(loss, self.starts)
        return np.where(self.picked == NO_PICK, worst[:, None], loss[self.picked])

    def correlation(self, target: str) -> Floats:
        """Spearman's correlation of merit with closeness to the target.

        It is 0 for an index that tells no candidates apart, and NaN where the target does not.
        """
        ranks = self._ranks(np.column_stack([-self.loss(target), self.merits]))
        ranks = ranks - (np.bincount(self.pool)[self.pool, None] + 1) / 2
        products = np.add.reduceat(ranks[:, :1] * ranks[:, 1:], self.starts)
        lengths = np.sqrt(np.add.reduceat(ranks**2, self.starts))
        of_target = np.where(lengths[:, :1] > 0, lengths[:, :1], np.nan)
        of_indices = np.where(lengths[:, 1:] > 0, lengths[:, 1:], 1)
        return np.asarray(products / of_target / of_indices)

    def assumption_fails(self, target: str) -> NDArray[np.bool_]:
        """Whether no most similar candidate has the right number of clusters."""
        both = (self.loss(target) == 0) & (self.loss("classical") == 0)
        return np.asarray(~np.logical_or.reduceat(both, self.starts))

    @lazy
    def first_alike(self) -> list[int]:
        """For each index, the first one that picks and ranks as it does."""
        ranks = self._ranks(self.merits)
        firsts: list[int] = []
        for index, picks in enumerate(self.picked.T):
            near = np.flatnonzero((picks == self.picked.T).mean(axis=1) >= ALIKE)
            agreement = (ranks[:, near] == ranks[:, [index]]).mean(axis=0)
            first = int(near[agreement >= ALIKE][0])
            firsts.append(index if first == index else firsts[first])
        return firsts

    def _higher_is_better(self, name: str, best: str) -> Floats:
        values = self.records[bend(name) if best == "elbow" else name].to_numpy(float)
        return -values if best == "min" else values

    def _ranks(self, values: Floats) -> Floats:
        """Ranks within pools, from 1 for the lowest. NaN is lowest of all."""
        mantissa, exponent = np.frexp(values)
        rounded = pd.DataFrame(np.ldexp(mantissa.round(DIGITS), exponent))
        return rounded.groupby(self.pool).rank(na_option="top").to_numpy()
