"""A study's tables as files for a paper."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from paperlib._files.writing import as_text, atomic
from paperlib.methodology.failures import KEYS, RAISED, count_errors, only_errors
from paperlib.methodology.pools import DIGITS, STATISTICS

Cell = tuple[int, str]  # a row's position and a column's name


def export_study(
    study: Any, folder: Path, target: str | None, by: Any, control: str | None, alpha: float
) -> list[Path]:
    """See `Study.export`."""
    errors, paths = only_errors(study.failures), []
    for statistic in STATISTICS:
        summary = study.summary(statistic, target).reset_index()
        starred = []
        if control is not None:
            tests = study.compare(control, statistic, target).drop(columns=["difference", "p"])
            summary = summary.join(tests, on="index")
            summary = summary.astype(dict.fromkeys(["wins", "ties", "losses"], "Int64"))
            starred = [(row, "mean") for row in summary.index[summary["p_holm"] < alpha]]
        if len(errors):  # a failed algorithm or measure bears on every index
            shared = errors["cause"] != RAISED["index"]
            own = (errors[shared | (errors["index"] == name)] for name in summary["index"])
            summary["errors"] = list(map(count_errors, own))
        bold = [(row, "mean") for row in _best(summary["mean"], statistic)]
        paths += _write(summary, folder / f"{statistic}_summary", bold, starred)

        scores = study.scores(statistic, target, by)
        rows = enumerate(each for _, each in scores.iterrows())
        bold = [(row, name) for row, values in rows for name in _best(values, statistic)]
        table = scores.copy().reset_index()
        if len(errors):
            table["errors"] = _errors_by_group(study, errors, scores.index.to_frame())
        paths += _write(table, folder / statistic, bold)
    return paths + (_write(errors, folder / "failures") if len(errors) else [])


def _best(values: "pd.Series[float]", statistic: str) -> list[Any]:
    """The labels of the best values, unless all are equally good."""
    values = values.round(DIGITS)
    best = values == (values.min() if statistic == "regret" else values.max())
    return [] if best.all() else list(values.index[best])


def _errors_by_group(study: Any, errors: pd.DataFrame, groups: pd.DataFrame) -> list[str]:
    names = list(groups)
    errors = errors.merge(study.records[[*dict.fromkeys([*KEYS, *names])]])
    keys = errors[names].to_numpy()
    return [count_errors(errors[(keys == group).all(axis=1)]) for group in groups.to_numpy()]


def _write(
    table: pd.DataFrame, stem: Path, bold: Iterable[Cell] = (), starred: Iterable[Cell] = ()
) -> list[Path]:
    table = table.rename_axis(columns=None)
    style = table.style.hide().format(precision=3, na_rep="--", escape="latex")
    style.format_index(escape="latex", axis="columns")
    for row, column in starred:
        style.format("{:.3f}$^*$", pd.IndexSlice[row, column])
    marks = np.full(table.shape, "", object)
    for row, column in bold:
        marks[row, table.columns.get_loc(column)] = "textbf: --rwrap"
    style.apply(lambda _: marks, axis=None)
    texts = {
        stem.with_suffix(".csv"): table.map(as_text).rename(columns=as_text).to_csv(index=False),
        stem.with_suffix(".tex"): style.to_latex(hrules=True),
    }
    stem.parent.mkdir(parents=True, exist_ok=True)
    for path, text in texts.items():
        with atomic(path) as draft:
            draft.write_text(text, "utf-8", newline="")
    return list(texts)
