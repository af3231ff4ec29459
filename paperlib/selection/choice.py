"""The result of `select`, and how it is shown."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paperlib._engine import NOISE, Codes, Ints, Points, check_data, encode_labels
from paperlib.indices import Index
from paperlib.measures import similarity
from paperlib.preparation import Preparation
from paperlib.selection import display
from paperlib.selection.criterion import Judgement, Pool, index_merit
from paperlib.selection.familiar import familiar_indices
from paperlib.selection.labelling import Labeller
from paperlib.selection.request import Request
from paperlib.selection.ties import ALIKE, best_first

QUICK_ROWS = 10_000  # beyond this, an index that visits every pair is too slow only to show
LISTED = 12  # clusters, when a choice is shown
LEVELS = 3
MANY_FINDERS = 3  # algorithms
OTHER_LEVEL = 1.5  # the least ratio between two levels' numbers of clusters


@dataclass(frozen=True, eq=False)
class Evidence:
    """The tables behind a choice. The familiar indices have no vote, so they wait until shown."""

    pool: Pool
    merits: pd.DataFrame
    extra_columns: pd.DataFrame | None
    show_familiar: bool
    noise: str

    @classmethod
    def of(cls, pool: Pool, request: Request, judgement: Judgement) -> "Evidence":
        merits = _merits(pool, request.indices)
        return cls(pool, merits, judgement.columns, request.show_familiar, request.noise)

    @cached_property
    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Every index's values with the criterion's own columns, and every index's merits."""
        points, table = self.pool.points, self.pool.table
        wanted = [
            index
            for index in (familiar_indices(points.metric) if self.show_familiar else ())
            if index.name not in table and (points.n <= QUICK_ROWS or index.needs != "distances")
        ]
        more = Pool.scored(points, self.pool.candidates, wanted, self.noise)
        values = pd.concat([table, more.table], axis=1)
        if self.extra_columns is not None:
            values[self.extra_columns.columns] = self.extra_columns.to_numpy()
        values.attrs["reasons"] = table.attrs.get("reasons", {}) | more.table.attrs.get(
            "reasons", {}
        )
        return values, pd.concat([self.merits, _merits(more, wanted)], axis=1)


def _merits(pool: Pool, indices: list[Index]) -> pd.DataFrame:
    return pd.DataFrame({each.name: index_merit(each, pool) for each in indices}, pool.table.index)


@dataclass(frozen=True, eq=False, repr=False)
class Choice:
    """The chosen clustering, with the evidence. Print it, or let Jupyter show it.

    Attributes
    ----------
    name : hashable
        The winner's key, or its position in a sequence of candidates.
    labels : ndarray of shape (n,)
        The winner's label for every row. Noise is -1.
    by : str
        The criterion that chose.
    explanation : str
        Why it chose the winner.
    merit : Series
        What the criterion gave each candidate. Higher is better, and NaN is never chosen.
    notes : list of str
        What was done to the data, and what to know before trusting the choice.
    rows : ndarray
        The rows that were compared: all of them, unless a note tells of a sample or of repeats.
    noise : str
        How the indices treated noise.
    """

    name: Hashable
    labels: NDArray[Any]
    by: str
    explanation: str
    merit: "pd.Series[float]"
    notes: list[str]
    rows: Ints
    noise: str
    evidence: Evidence
    descriptions: pd.DataFrame
    preparation: Preparation
    labeller: Labeller

    def predict(self, X: Any, candidate: Hashable | None = None) -> NDArray[Any]:
        """Label new rows, each like the nearest row or cluster centre.

        Parameters
        ----------
        X : array-like of shape (m, P), or (m, n) distances to the first rows
            Rows in the form that `select` was given. They are prepared in the same way.
        candidate : hashable, optional
            The name of another candidate to label by, such as one of the `levels`.
        """
        labeller = self.labeller
        if candidate is not None and candidate != self.name:
            if candidate not in self.candidates:
                raise ValueError(f"no candidate is named {candidate!r}")
            other = self.pool.candidates[list(self.candidates).index(candidate)]
            labeller = Labeller(self.points, other.labels, self.rows)
        if self.points.metric == "gower":
            raise ValueError("under the gower metric, new rows cannot be labelled")
        new, gaps = self.preparation.prepare(X)
        if self.points.metric == "precomputed" and (new := check_data(new)).shape[1] != len(
            self.labels
        ):
            raise ValueError(
                f"each new row needs its distances to all {len(self.labels):,} first rows"
            )
        labels = labeller(new)
        if (gaps == 1).any():
            labels = labels.astype(int if labels.dtype.kind in "biu" else object)
            labels[gaps == 1] = NOISE
        return labels

    @property
    def clusters(self) -> pd.DataFrame:
        """A row per cluster: its size, its firmness, and the columns that set it apart.

        Firmness runs from 0 to 1. It is the Jaccard index of the cluster with the most similar
        one that each other algorithm found, as a median over them. Above 0.85, they all see it.
        """
        table = self.descriptions.reindex(self.sizes.index).rename_axis("cluster")
        table.insert(0, "size", self.sizes)
        return table.fillna({"set apart by": ""})

    @property
    def levels(self) -> pd.DataFrame:
        """Up to three really different answers, from coarse to fine. One is the winner.

        ``choice.predict(X, name)`` gives the labels of another.
        """
        candidates, kept = self.pool.candidates, list[int]()

        def differ(i: int, j: int) -> bool:
            few, many = sorted([candidates[i].n_clusters, candidates[j].n_clusters])
            agreement = similarity(candidates[i].codes, candidates[j].codes, "adjusted_rand")
            return many >= OTHER_LEVEL * few and agreement <= ALIKE

        # After the winner come partitions that many algorithms find, and then the best by merit.
        finders = Counter(
            key for key, _ in {(c.codes.tobytes(), c.algorithm_name) for c in candidates}
        )
        winner, *others = best_first(self.merit, candidates, len(candidates))
        others.sort(key=lambda i: -max(finders[candidates[i].codes.tobytes()], MANY_FINDERS - 1))
        for position in [winner, *others]:
            if len(kept) < LEVELS and all(differ(position, other) for other in kept):
                kept.append(position)
        kept.sort(key=lambda position: candidates[position].n_clusters)
        return self._describe(kept).assign(merit=self.merit.to_numpy()[kept])

    @property
    def table(self) -> pd.DataFrame:
        """Index values, a row per candidate. CCR-CV adds its efficiencies and weights."""
        return self.evidence.tables[0]

    @property
    def index_merits(self) -> pd.DataFrame:
        """The merit that each index alone gives each candidate."""
        return self.evidence.tables[1]

    @property
    def pool(self) -> Pool:
        return self.evidence.pool

    @property
    def candidates(self) -> dict[Hashable, Codes]:
        """Every candidate's cluster codes, for the rows that were compared."""
        return {each.name: each.codes for each in self.pool.candidates}

    @property
    def points(self) -> Points:
        """The data and metric of those rows, as ``points.X`` and ``points.metric``."""
        return self.pool.points

    @property
    def sizes(self) -> "pd.Series[int]":
        """The number of points under each label, from the most down, without noise."""
        labels = pd.Series(self.labels[encode_labels(self.labels) != NOISE])
        sizes = labels.value_counts(sort=False)
        sizes = sizes.sort_index() if labels.dtype.kind in "iuf" else sizes
        return sizes.sort_values(ascending=False, kind="stable")

    @property
    def n_clusters(self) -> int:
        """The number of clusters; noise is not one."""
        return len(self.sizes)

    @property
    def noise_share(self) -> float:
        """The share of points that are in no cluster."""
        return float(np.mean(encode_labels(self.labels) == NOISE))

    @property
    def efficiency(self) -> "pd.Series[float]":
        """Each candidate's CCR efficiency, under ``by="ccr_cv"``."""
        if "efficiency" not in self.table:
            raise AttributeError('only a choice by="ccr_cv" has efficiencies and weights')
        return self.table["efficiency"]

    @property
    def weights(self) -> pd.DataFrame:
        """Each index's share of a candidate's weighted outputs or inputs, under ``by="ccr_cv"``."""
        weights = self.table.reindex(self.efficiency.index).filter(regex="^weight_")
        return weights.rename(columns=lambda name: name.removeprefix("weight_"))

    def ranking(self, top: int = 5) -> pd.DataFrame:
        """The winner and the runners-up, each partition once.

        ``agreement`` is the adjusted Rand index with the winner: 1 if equal, about 0 by chance.
        """
        best = best_first(self.merit, self.pool.candidates, top)
        return self._describe(best).assign(merit=self.merit.to_numpy()[best])

    def favourites(self) -> pd.DataFrame:
        """The candidate that each index alone would choose, and its agreement with the winner."""
        picks = {
            index: best
            for index, merit in self.index_merits.items()
            for best in best_first(merit, self.pool.candidates, 1)
        }
        found = self._describe(list(picks.values())).reset_index()
        return found.set_axis(pd.Index(list(picks), name="index"))

    def _describe(self, positions: list[int]) -> pd.DataFrame:
        chosen = [self.pool.candidates[position] for position in positions]
        winner = self.candidates[self.name]
        sizes = [np.bincount(each.codes + 1) for each in chosen]  # noise first
        columns = {
            "clusters": [each.n_clusters for each in chosen],
            "smallest": [int(each[1:].min(initial=each.sum())) for each in sizes],
            "noise": [float(each[0] / each.sum()) for each in sizes],
            "agreement": [similarity(winner, each.codes, "adjusted_rand") for each in chosen],
        }
        names = pd.Index([each.name for each in chosen], name="candidate", tupleize_cols=False)
        return pd.DataFrame(columns, names)

    def to_dict(self) -> dict[str, Any]:
        """The summary as plain values, without the labels."""
        return {
            "name": self.name,
            "by": self.by,
            "n_points": len(self.labels),
            "n_features": None if self.points.metric == "precomputed" else self.points.X.shape[1],
            "n_clusters": self.n_clusters,
            "sizes": self.sizes.to_dict(),
            "noise_share": self.noise_share,
            "explanation": self.explanation,
            "clusters": self.clusters.reset_index().to_dict("records"),
            "levels": self.levels.reset_index().to_dict("records"),
            "ranking": self.ranking().reset_index().to_dict("records"),
            "favourites": self.favourites().to_dict("index"),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return display.as_text(self._blocks())

    def _repr_html_(self) -> str:
        return display.as_html(self._blocks())

    def _blocks(self) -> list[display.Block]:
        """A headline, then paragraphs and tables, for the terminal and for HTML alike."""
        found = "1 cluster" if self.n_clusters == 1 else f"{self.n_clusters:,} clusters"
        noise = f"{self.noise_share:.1%}" if self.noise_share else "none"
        blocks: list[display.Block] = [
            f"Chose {self.name!r}: {found} in {len(self.labels):,} points",
            f"{self.explanation} Noise: {noise}.",
            *(display.Note(f"Note: {note}") for note in self.notes),
        ]
        if self.n_clusters > 1:
            which = "The" if self.n_clusters <= LISTED else f"The {LISTED} largest"
            blocks += [
                f"{which} clusters. Firmness is 1 if the other algorithms find the very same one.",
                self.clusters[:LISTED],
            ]
        if len(levels := self.levels) > 1:
            blocks += [
                "Different answers, from coarse to fine. Merit is the criterion's score, and "
                "agreement is the adjusted Rand index with the winner.",
                levels[["clusters", "merit", "agreement", "smallest"]],
            ]
        favourites = self.favourites()
        differs = favourites["agreement"] < 1
        if not differs.all():
            blocks.append(f"Indices that agree: {', '.join(favourites.index[~differs])}.")
        if differs.any():
            others = favourites.loc[differs, ["candidate", "clusters", "agreement", "smallest"]]
            blocks += ["Indices that would choose otherwise:", others]
        return blocks
