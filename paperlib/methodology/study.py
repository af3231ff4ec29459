"""A study's records, and the tables that derive from them."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from paperlib._engine.runtime import lazy
from paperlib._jobs import store
from paperlib.indices import REGISTRY
from paperlib.measures import MEASURES
from paperlib.methodology import statistics
from paperlib.methodology.baselines import FIXED, RANDOM, fixed_choice, random_pick
from paperlib.methodology.export import export_study
from paperlib.methodology.failures import RAISED, count_errors, list_failures, only_errors
from paperlib.methodology.pools import DIGITS, Pools
from paperlib.methodology.records import COLUMNS, LEFT_OUT, has_raised, with_notes
from paperlib.selection.criteria import CRITERIA

Groups = str | list[str]


class Study:
    """The outcome of `evaluate`.

    Most methods take a ``target``, which says what an index should have picked:

    - ``"classical"``: a partition with the right number of clusters.
    - A measure, such as ``"vi"``: the partition most similar to the reference.
    - ``"vote"``: the one that most measures find the most similar.
    - ``"mean_rank"``: the one with the best mean rank over the measures.

    All candidates that tie for a target count. Where the target is optional, it is the adjusted
    Rand index, or else the study's first measure. ``by`` is ``"dataset"``, ``"run"``, a factor of
    the datasets, ``"algorithm"`` if they were kept apart, or a list of these.

    If an index, a measure or an algorithm raised an exception, the heading of every table says so.

    Parameters
    ----------
    records : DataFrame
        Another study's ``records``, or some of their rows. ``sd``, CCR-CV and the mean rank keep
        the values that they had among all the candidates.

    Attributes
    ----------
    records : DataFrame
        A row per candidate: its dataset, run, algorithm and name; its number of clusters ``k``
        and the right number ``true_k``; ``tie_order``, which settles ties as `select` does; the
        dataset's scaling and factors; and a column for each index and measure.
    indices, measures : dict
        Their names, and whether the best is ``"max"``, ``"min"`` or ``"elbow"``.

    Examples
    --------
    >>> import paperlib
    >>> study = paperlib.evaluate(["Spheres", "Iris"], ["dunn", "silhouette"], "ward")
    >>> study.successes("classical")["silhouette"].to_dict()
    {'Spheres': 1, 'Iris': 0}
    >>> paperlib.Study(study.records.query("dataset == 'Iris'"))
    <Study: 1 datasets, 11 candidates, 2 indices, 5 measures>
    """

    def __init__(self, records: pd.DataFrame) -> None:
        if records.empty or not set(COLUMNS) <= set(records.columns):
            raise ValueError(
                f"Records need at least one row, and the columns {', '.join(COLUMNS)}."
            )
        # Built-in names explain themselves, so records from a CSV file need no attrs.
        indices = dict.fromkeys(CRITERIA, "max") | {n: i.best for n, i in REGISTRY.items()}
        indices = records.attrs.get("indices", indices)
        measures = records.attrs.get("measures", {n: m.best for n, m in MEASURES.items()})
        self.records = records
        self.indices: dict[str, str] = {n: indices[n] for n in records.columns if n in indices}
        self.measures: dict[str, str] = {n: measures[n] for n in records.columns if n in measures}
        self._keys = ["dataset", "run"] + ([] if records.attrs.get("pool", True) else ["algorithm"])
        if records.duplicated(["dataset", "run", "candidate"]).any():
            raise ValueError("The records hold a candidate twice for one dataset and run.")
        made = records[~has_raised(records, "candidate")]
        self._pools = Pools(made, self._keys, self.indices, self.measures)

    def __repr__(self) -> str:
        parts = [
            f"{self.records['dataset'].nunique()} datasets, {len(self.records):,} candidates, "
            f"{len(self.indices)} indices, {len(self.measures)} measures"
        ]
        if rows := self.left_out.sum():
            parts.append(f"{rows:,} rows of reference noise do not count, see .left_out")
        if len(self._errors):
            parts.append(f"exceptions in {count_errors(self._errors)}, see .failures")
        elif failed := self.failures["index"].nunique():
            parts.append(f"{failed} indices sometimes have no value, see .failures")
        return f"<Study: {'; '.join(parts)}>"

    @property
    def left_out(self) -> "pd.Series[int]":
        """For each dataset, the rows labelled -1 in its reference, which no similarity counts."""
        counts = self.records.reindex(columns=["dataset", LEFT_OUT])
        return counts.groupby("dataset", sort=False)[LEFT_OUT].max().fillna(0).astype(int)

    @property
    def failures(self) -> pd.DataFrame:
        """A row for each value or partition that is missing.

        ``index`` names the index, measure or algorithm, and ``candidate`` has the algorithm's
        parameters. ``cause`` is ``"no value"`` where an index is undefined, or else ``"index
        raised"``, ``"measure raised"`` or ``"algorithm raised"``, with the message as ``reason``.
        """
        return list_failures(self.records, self.indices, self.measures)

    @property
    def duplicates(self) -> dict[str, str]:
        """Each index that ranks the candidates as an earlier one does, with the name of that one.

        In this study they agree on at least 99% of their picks, and of the candidates' ranks. Tests
        count them once.
        """
        names, firsts = list(self.indices), self._pools.first_alike
        return {names[i]: names[first] for i, first in enumerate(firsts) if first != i}

    def only(self, indices: Iterable[str]) -> "Study":
        """The same study with fewer indices, as for a test or a figure of the leading few."""
        wanted = [indices] if isinstance(indices, str) else list(indices)
        wanted = [name for name in wanted if name not in (RANDOM, FIXED)]
        if not wanted or not set(wanted) <= set(self.indices):
            raise ValueError(f"Cannot keep {wanted}. This study has {', '.join(self.indices)}.")
        others = with_notes(name for name in self.indices if name not in wanted)
        return Study(self.records.drop(columns=others, errors="ignore"))

    def successes(self, target: str | None = None, by: Groups = "dataset") -> pd.DataFrame:
        """How often each index picks the target: counts, with a column per index."""
        outcomes = self._outcomes("success", target)
        return self._marked(outcomes.groupby(self._groups(by), sort=False).sum())

    def assumption_failures(
        self, target: str | None = None, by: Groups = "dataset"
    ) -> "pd.Series[int]":
        """How often the most similar partition has the wrong number of clusters."""
        fails = pd.Series(self._pools.assumption_fails(self._target(target)), name="failures")
        return fails.groupby(self._groups(by), sort=False).sum()

    def regret(self, target: str | None = None, by: Groups = "dataset") -> pd.DataFrame:
        """The mean similarity lost against the best candidate; for "classical", the error in k.

        An index with no value for any candidate is charged the worst candidate's loss.
        """
        return self.scores("regret", target, by)

    def correlation(self, target: str | None = None, by: Groups = "dataset") -> pd.DataFrame:
        """The mean rank correlation of each index with similarity (Vendramin et al., 2010).

        It is Spearman's, over all competing candidates, and signed so that 1 is perfect whatever
        the directions. Candidates without a value rank last.
        """
        return self.scores("correlation", target, by)

    def scores(
        self,
        statistic: str = "regret",
        target: str | None = None,
        by: Groups = "dataset",
        *,
        with_baselines: bool = False,
    ) -> pd.DataFrame:
        """The mean ``"success"``, ``"regret"`` or ``"correlation"``, with a column per index.

        ``with_baselines`` adds columns for the two baselines of `summary`.
        """
        outcomes = self._outcomes(statistic, target)
        if with_baselines:
            question = self._pools, statistic, self._target(target)
            added = {RANDOM: random_pick(*question)}
            if self._pools.records["dataset"].nunique() > 1:
                added[FIXED] = fixed_choice(*question)
            outcomes = outcomes.assign(**added)
        return self._marked(outcomes.groupby(self._groups(by), sort=False).mean())

    def picks(self, target: str | None = None) -> pd.DataFrame:
        """A row per dataset, run and index: the candidate picked, its k, success and regret."""
        pools, target = self._pools, self._target(target)
        rows = pools.records[self._keys].iloc[pools.starts.repeat(len(self.indices))]
        picked = pools.records[["candidate", "k"]].reindex(pools.picked.ravel())
        table = rows.reset_index(drop=True).assign(
            index=list(self.indices) * len(pools.starts),
            candidate=picked["candidate"].array,
            k=picked["k"].array,
            success=pools.success(target).ravel(),
            regret=pools.regret(target).ravel(),
        )
        return self._marked(table)

    def summary(
        self,
        statistic: str = "regret",
        target: str | None = None,
        by: Groups | None = None,
        *,
        baseline: str | None = None,
        with_baselines: bool = True,
        confidence: float = 0.95,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Rank the indices, best first: their mean over datasets, with a bootstrap interval.

        Two baselines are ranked with them, unless ``with_baselines`` is false. ``"random pick"``
        is the mean over the candidates. ``"best fixed choice"`` ignores the data: on each dataset
        it takes the algorithm and setting that do best on the study's other datasets.

        With ``by`` there is a ranking for each group. With ``baseline``, the name of any row, the
        figures are differences from it on the same datasets: a sharper comparison than whether
        two intervals overlap. Where they apply, the column ``errors`` counts an index's
        exceptions, and ``same_as`` marks the `duplicates`.
        """

        def ranking(scores: pd.DataFrame) -> pd.DataFrame:
            table = statistics.bootstrap(scores, confidence, seed).assign(datasets=len(scores))
            return table.sort_values("mean", ascending=statistic == "regret", kind="stable")

        levels = [] if by is None else [by] if isinstance(by, str) else by
        groups = [*dict.fromkeys([*levels, "dataset"])]
        scores = self._by_dataset(statistic, target, with_baselines, groups)
        if baseline is not None:
            scores = _minus(scores, baseline)
        table = scores.groupby(levels, sort=False).apply(ranking) if levels else ranking(scores)
        names = table.index.get_level_values("index")
        if len(self._errors):
            counts = self._errors["index"][self._errors["cause"] == RAISED["index"]].value_counts()
            table["errors"] = counts.reindex(names, fill_value=0).to_numpy()
        if duplicates := self.duplicates:
            table["same_as"] = [duplicates.get(name, "") for name in names]
        return self._marked(table)

    def compare(
        self,
        control: str,
        statistic: str = "regret",
        target: str | None = None,
        *,
        with_baselines: bool = True,
    ) -> pd.DataFrame:
        """Test each index and baseline against one of them, with each dataset as one observation.

        A row has the mean ``difference`` from the control; the datasets on which it ``wins``,
        ``ties`` and ``losses``; the two-sided ``p`` of Wilcoxon's signed-rank test; and
        ``p_holm``, which Holm's method corrects for the number of rows (Demšar, 2006). Choose the
        control before you see the results.
        """
        differences = _minus(self._by_dataset(statistic, target, with_baselines), control)
        same = [control, self.duplicates.get(control), *self.duplicates]
        differences = differences.drop(columns=same, errors="ignore").round(DIGITS)
        table = statistics.against_control(differences, statistic == "regret")
        table = table.sort_values("difference", ascending=statistic == "regret", kind="stable")
        return self._marked(table)

    def friedman(
        self,
        statistic: str = "regret",
        target: str | None = None,
        alpha: float = 0.05,
        *,
        with_baselines: bool = False,
    ) -> statistics.Friedman:
        """Test whether the indices differ, with each dataset as one observation.

        Returns ``statistic``, ``pvalue``, the mean ``ranks``, and Nemenyi's
        ``critical_difference`` at the level ``alpha``.
        """
        scores = self._by_dataset(statistic, target, with_baselines).round(DIGITS)
        if scores.shape[1] - len(self.duplicates) > 1:  # else they all tie, which is an answer
            scores = scores.drop(columns=list(self.duplicates))
        ranks = self._marked(scores.rank(axis=1, ascending=statistic == "regret"))
        return statistics.friedman(ranks, alpha)

    def export(
        self,
        folder: str | os.PathLike[str],
        target: str | None = None,
        by: Groups = "dataset",
        *,
        control: str | None = None,
        alpha: float = 0.05,
    ) -> list[Path]:
        """Write each statistic's table and summary as CSV and as LaTeX, and return the paths.

        LaTeX has the best in bold. With a ``control``, the summaries hold the counts and the
        corrected p of `compare`, and a star marks one below ``alpha``. If anything raised an
        exception, every table has a column ``errors``, and `failures` is written too.
        """
        return export_study(self, Path(folder).expanduser(), target, by, control, alpha)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the records to ``study.parquet`` in a folder, for `load_study`."""
        store.write(self.records, Path(folder, "study.parquet").expanduser())

    def _target(self, target: str | None) -> str:
        default = "adjusted_rand" if "adjusted_rand" in self.measures else next(iter(self.measures))
        return default if target is None else target

    @lazy
    def _errors(self) -> pd.DataFrame:
        return only_errors(self.failures)

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        if self._errors.empty:
            return table
        return table.rename_axis(columns=f"exceptions in {count_errors(self._errors)}")

    def _outcomes(self, statistic: str, target: str | None) -> pd.DataFrame:
        values = self._pools.outcomes(statistic, self._target(target))
        return pd.DataFrame(values, columns=pd.Index(list(self.indices), name="index"))

    def _by_dataset(
        self, statistic: str, target: str | None, with_baselines: bool, by: Groups = "dataset"
    ) -> pd.DataFrame:
        scores = self.scores(statistic, target, by, with_baselines=with_baselines)
        return scores.dropna().rename_axis(columns="index")

    def _groups(self, by: Groups) -> list[Any]:
        """For each name, its value in every pool."""
        records, names = self._pools.records, [by] if isinstance(by, str) else by
        scored = with_notes(["candidate", *self.indices, *self.measures])
        options = [*self._keys, *records.columns.difference([*COLUMNS, *scored], sort=False)]
        if "algorithm" in names and "algorithm" not in options:
            raise ValueError(
                "The algorithms were pooled. Evaluate with pool=False to tell them apart."
            )
        if not names or not set(names) <= set(options):
            raise ValueError(
                f"Cannot group by {by!r}. This study has {', '.join(map(str, options))}."
            )
        return [records[name].iloc[self._pools.starts].reset_index(drop=True) for name in names]


def _minus(scores: pd.DataFrame, name: str) -> pd.DataFrame:
    if name not in scores:
        raise ValueError(f"The baseline or control must be one of {', '.join(scores.columns)}.")
    return scores.sub(scores[name], axis=0)


def load_study(folder: str | os.PathLike[str]) -> Study:
    """Read the last study finished in a results folder, or one written by `Study.save`.

    It needs neither the data nor the code of your own indices, and runs nothing from the files.

    Examples
    --------
    >>> import paperlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = paperlib.evaluate("Iris", "dunn", "ward", results=folder)
    ...     paperlib.load_study(folder)
    <Study: 1 datasets, 11 candidates, 1 indices, 5 measures>
    """
    path = Path(folder, "study.parquet").expanduser()
    if not path.is_file():
        raise ValueError(f"{folder} holds no finished study. Call evaluate again to resume one.")
    return Study(store.read(path))
