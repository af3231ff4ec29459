"""The columns and rows of a table that are data, as typed frames."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paperlib._files.cells import WORD, is_number
from paperlib._files.columns import ZERO_PADDED, not_features
from paperlib._files.labels import read_labels
from paperlib._files.table import SAMPLED_ROWS, Table, listed, mostly_numbers

PERHAPS_MISREAD = ("empty", "constant", "free text")  # how unreadable numbers can look
WITH_UNIT = re.compile(r"[-+−]?\d[\d.,]*(\s|(?=[a-zµ°]))(?!(?:st|nd|rd|th)$)([^\d\s]{1,7})")
MOST_UNITS = 3  # in one column; more endings than that make codes


@dataclass(frozen=True)
class Features:
    """What there is to cluster, and where in the table it came from."""

    values: Any  # a frame of the columns of numbers, or the array that a file held
    categories: pd.DataFrame  # the columns of booleans, and of text whose values repeat
    columns: list[int]  # the positions of `values` in the table
    rows: NDArray[np.bool_]  # whether each record of the table is used
    labels: dict[str, list[Any]]
    left_out: dict[str, str]
    notes: list[str]

    def by_record(self, labels: NDArray[Any]) -> "pd.Series[int]":
        """One label for every record of the table, missing where the row was left out."""
        kept = pd.Series(labels, np.flatnonzero(self.rows), dtype="Int64")
        return kept.reindex(range(len(self.rows)))

    @cached_property
    def X(self) -> Any:
        """The numbers and any categories, as one table."""
        if self.categories.empty:
            return self.values
        return pd.concat([self.values, self.categories], axis=1)

    @property
    def names(self) -> list[str]:
        """Empty for an array."""
        return list(getattr(self.X, "columns", []))

    def without(self, reasons: Mapping[int, str]) -> "Features":
        """What is left when the columns at these positions of `X` go unused, for these reasons."""
        if not (reasons and self.names):
            return self
        names = {self.names[j]: why for j, why in sorted(reasons.items())}
        kept = np.isin(range(len(self.names)), list(reasons), invert=True)
        numbers, categories = np.split(kept, [len(self.columns)])
        return replace(
            self,
            values=self.values.loc[:, numbers],
            categories=self.categories.loc[:, categories],
            columns=list(compress(self.columns, numbers)),
            left_out=self.left_out | names,
        )

    def summary(self) -> str:
        rows, width = self.X.shape
        features = "1 feature" if width == 1 else f"{width:,} features"
        names = f": {listed(self.names)}" if self.names else ""
        return f"Used {rows:,} rows and {features}{names}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "n_points": self.X.shape[0],
            "n_features": self.X.shape[1],
            "features": self.names,
            "left_out": self.left_out,
            "notes": self.notes,
        }


def choose_features(
    table: Table,
    *,
    columns: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    labels: Sequence[str] = (),
    missing: Literal["refuse", "drop", "keep"] = "refuse",
    use_categories: bool = False,
    distances: bool = False,
) -> Features:
    """Take the columns that are features, the given ones, or a square of distances.

    ``missing`` says what becomes of a row with a gap; "keep" leaves NaN there. Categories are
    left out as text, unless ``use_categories``.
    """
    label_columns = table.find(labels)
    excluded = {*table.find(ignore or ()), *label_columns}
    offered = table.find(columns) if columns else range(len(table.names))
    offered = [j for j in offered if j not in excluded]
    frame = _typed(table, offered)
    if columns and not use_categories:  # what was asked for must be numbers
        frame = pd.DataFrame(table.numbers[:, offered], columns=offered)
    floats = set(frame.select_dtypes(float))
    reasons = {} if columns else _reasons(table, frame, distances)
    for j in offered:
        if j not in reasons or reasons[j] in PERHAPS_MISREAD:
            if j in floats:
                _check_numbers(table, j)
            else:
                _check_units(table.names[j], frame[j].dropna().iloc[:SAMPLED_ROWS].map(str))
    numeric = [j for j in offered if j not in reasons and j in floats]
    categorical = [j for j in offered if j not in reasons and j not in floats]
    if not use_categories:
        reasons, categorical = reasons | dict.fromkeys(categorical, "text"), []
    used = [j for j in offered if j not in reasons]
    notes = [*table.notes, *_left_out_notes(table, reasons)]
    if not used:
        raise ValueError(" ".join(["No column is left to use as a feature.", *notes]))

    must_be_filled = [] if missing == "keep" else used
    gaps = pd.concat([frame[must_be_filled], *map(table.text, label_columns)], axis=1).isna()
    rows = _complete_rows(table, gaps, missing == "drop", notes)
    kept = frame[rows].reset_index(drop=True)
    return Features(
        values=kept[numeric].set_axis([table.names[j] for j in numeric], axis=1),
        categories=kept[categorical].set_axis([table.names[j] for j in categorical], axis=1),
        columns=numeric,
        rows=rows,
        labels={table.names[j]: read_labels(table, j, rows) for j in label_columns},
        left_out={table.names[j]: reasons[j] for j in sorted(reasons)},
        notes=notes,
    )


def transposed(table: Table) -> Table:
    """The table with a record for each column of numbers, named by its first column."""
    frame = _typed(table, list(range(len(table.names))))
    samples: list[Any] = list(frame.select_dtypes(float))
    if _reasons(table, frame.iloc[:, :2], distances=False).get(0) in ("identifiers", "row numbers"):
        samples = [j for j in samples if j > 0]
    if not samples:
        raise ValueError("No column holds numbers, so there is nothing to transpose.")
    skipped = [name for j, name in enumerate(table.names) if j > 0 and frame[j].dtype != float]
    notes = [f"Skipped as text, and so no samples: {listed(skipped)}."] if skipped else []
    names = [f"row {i}" for i in table.cells.index] if 0 in samples else table.cells.iloc[:, 0]
    records = np.vstack([table.names, table.cells.to_numpy(object)]).T[samples]
    cells = pd.DataFrame(records, np.add(samples, 1), ["sample", *map(str, names)], dtype=object)
    notes = [*table.notes, *notes]
    return replace(table, cells=cells, notes=notes, declared={0: "identifiers"}, transposed=True)


def _typed(table: Table, columns: list[int]) -> pd.DataFrame:
    """Floats or text, under their positions. Codes such as 0042 are text, to keep their zeros."""
    numeric, sample = mostly_numbers(table.kinds), table.sample()
    fractions = np.count_nonzero(table.numbers > np.floor(table.numbers), axis=0)

    def is_text(j: int) -> bool:
        cells = (str(cell).strip() for cell in sample[:, j])
        if numeric[j]:
            return not fractions[j] and any(map(ZERO_PADDED.fullmatch, cells))
        return 2 * sum(map(is_number, cells)) <= len(sample)  # else it has the other decimal mark

    texts = [j for j in columns if table.declared.get(j) == "text" or is_text(j)]
    floats = pd.DataFrame(table.numbers).drop(columns=texts)
    return pd.concat([floats, *map(table.text, texts)], axis=1)[columns]


def _reasons(table: Table, frame: pd.DataFrame, distances: bool) -> dict[int, str]:
    """Why columns are left out, by their positions in the table."""
    positions: list[Any] = list(frame)
    if distances:  # the columns are named after the points, which says nothing about them
        numeric: list[Any] = list(frame.select_dtypes(float))
        return {numeric[0]: "row numbers"} if len(numeric) == len(frame) + 1 else {}
    found = not_features(frame.set_axis(table.cells.columns[positions], axis=1))
    declared = {j: role for j, role in table.declared.items() if j in frame and role != "text"}
    return {positions[i]: reason for i, reason in found.items()} | declared


def _check_numbers(table: Table, j: int) -> None:
    """Refuse a word among numbers."""
    for i in np.flatnonzero(table.kinds[:, j] == WORD):
        cell = table.cells.iloc[int(i), j]
        mark = f" with the decimal mark {table.decimal!r}" if is_number(cell) else ""
        hint = " If this row is the header, give --header." if i == 0 else ""
        raise ValueError(
            f"{table.where(i, j)} holds {str(cell)[:40]!r}, which is not a finite "
            f"number{mark}. Correct it, or --ignore the column.{hint}"
        )


def _check_units(name: str, cells: "pd.Series[str]") -> None:
    """Refuse measurements such as "39.1 mm", but not codes such as "12B"."""
    units = [found[2] for cell in cells if (found := WITH_UNIT.fullmatch(cell))]
    if 2 * len(units) > len(cells) and len(set(units)) <= MOST_UNITS:
        raise ValueError(
            f"Column {name!r} holds numbers with units, such as {cells.iloc[0]!r}. "
            "Move the unit to the header, or --ignore the column."
        )


def _complete_rows(table: Table, gaps: pd.DataFrame, drop: bool, notes: list[str]) -> NDArray[Any]:
    """The rows without a gap. Others are an error, or go into the notes."""
    rows: NDArray[np.bool_] = ~gaps.any(axis=1).to_numpy(bool)
    if dropped := len(rows) - int(rows.sum()):
        i, position = np.argwhere(gaps)[0]
        where = table.where(i, list(gaps)[position])
        if not drop or dropped == len(rows):
            raise ValueError(
                f"{where} has no value; {dropped:,} of {len(rows):,} rows have a gap. "
                "Fill the gaps, --ignore the column, or leave those rows out with --drop-missing."
            )
        notes.append(f"Left out {dropped:,} of {len(rows):,} rows for a gap (first: {where}).")
    return rows


def _left_out_notes(table: Table, reasons: dict[int, str]) -> list[str]:
    groups = defaultdict(list)
    for j in sorted(reasons):
        groups[reasons[j]].append(table.names[j])
    parts = "; ".join(f"{listed(names)} ({why})" for why, names in groups.items())
    return [f"Left out {parts}. --columns sets the features yourself."] if groups else []
