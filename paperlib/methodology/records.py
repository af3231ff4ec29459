"""The columns of the records, which have a row for each candidate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from paperlib._engine import Codes, count_clusters
from paperlib.clustering.candidate import Labels
from paperlib.indices.registry import Raised
from paperlib.measures import similarity_table, without_noise
from paperlib.methodology.design import Similarity
from paperlib.scoring import score_table
from paperlib.selection.criterion import Criterion, Pool
from paperlib.selection.ties import tie_order

COLUMNS = ("dataset", "run", "algorithm", "candidate", "k", "true_k", "tie_order")
LEFT_OUT = "rows_left_out"  # the reference's noise, which similarities do not count
GIVEN, REFERENCE = "given", "reference"  # stand as the algorithm of labels that none made here

Columns = dict[str, Any]
# An index or a measure may have these columns beside its values. So may "candidate", for a fit
# that failed.
bend = "{} bend".format  # of an elbow's curve
reason = "{} reason".format  # why a value is missing
raised = "{} raised".format  # whether that reason is an exception


def with_notes(names: Iterable[str]) -> list[str]:
    return [each for name in names for each in (name, bend(name), reason(name), raised(name))]


def has_raised(records: pd.DataFrame, name: str) -> "pd.Series[bool]":
    flags = records.get(raised(name), pd.Series(False, records.index))
    return flags.astype("boolean").fillna(False).astype(bool)


def direction(criterion: Criterion) -> str:
    """How to read a criterion's column. Combined criteria record their merit."""
    return criterion.index.best if criterion.index else "max"


def describe(pools: list[Pool], true_k: int, references: tuple[Codes, ...]) -> Columns:
    """The numbers of clusters, and the order that settles ties between equal numbers."""
    counts = [[each.n_clusters for each in pool.candidates] for pool in pools]
    orders = [
        tie_order(pool.codes) if len(set(ks)) < len(ks) else [0] * len(ks)
        for pool, ks in zip(pools, counts, strict=True)
    ]
    k, right = np.concatenate(counts), np.array([true_k, *map(count_clusters, references[1:])])
    nearest = right[abs(k[:, None] - right).argmin(axis=1)]
    return {"k": k, "true_k": nearest, "tie_order": np.concatenate(orders)}


def index_values(pools: list[Pool], criteria: list[Criterion], noise: str) -> Columns:
    """Each criterion's column, with its notes. The pools share their distances."""
    labels = [Labels.of(each) for pool in pools for each in pool.candidates]
    groups = np.repeat(range(len(pools)), [len(pool.candidates) for pool in pools])
    table = pd.DataFrame(index=range(len(labels)))
    if indices := [index for each in criteria for index in each.indices]:
        table = score_table(pools[0].points, labels, indices, noise=noise, groups=groups.tolist())
    reasons = table.attrs.pop("reasons", {})  # pandas would copy them into every slice

    columns: Columns = {}
    for each in criteria:
        if each.index:
            why = reasons.get(each.name, {})
            columns[each.name] = table[each.name].to_numpy()
            columns |= notes(each.name, [why.get(row) for row in table.index] if why else [])
        if direction(each) == "elbow" or not each.index:
            scored = (replace(pool, table=table[groups == i]) for i, pool in enumerate(pools))
            merits = [merit for pool in scored for merit in _merits(each, pool)]
            columns |= _column(bend(each.name) if each.index else each.name, merits)
    return columns


def _merits(criterion: Criterion, pool: Pool) -> list[float | str]:
    try:
        judgement = criterion.judge(pool)
    except Exception as error:
        return [Raised.of(error)] * len(pool.candidates)
    return [why or merit for merit, why in zip_longest(judgement.merit, judgement.reasons)]


def _column(name: str, outcomes: Sequence[float | str]) -> Columns:
    """Values, with NaN and a note in the place of each reason or exception."""
    reasons = [each if isinstance(each, str) else None for each in outcomes]
    values = [np.nan if isinstance(each, str) else each for each in outcomes]
    return {name: np.array(values, float)} | notes(name, reasons)


def notes(name: str, reasons: Sequence[str | None]) -> Columns:
    """The columns that explain missing values. One with nothing to say is left out."""
    columns: Columns = {}
    if any(reasons):
        columns[reason(name)] = pd.array([each and str(each) for each in reasons], "string")
    if any(errors := [isinstance(each, Raised) for each in reasons]):
        columns[raised(name)] = pd.array(errors, "boolean")
    return columns


def similarities(
    pools: list[Pool], measures: list[Similarity], references: tuple[Codes, ...], noise: str
) -> Columns:
    """Each measure's best value over the reference labelings."""
    labels = [codes for pool in pools for codes in pool.codes]
    built_in = [each.name for each in measures if each.function is None]
    tables = [
        similarity_table(each, labels, built_in, noise=noise) for each in references if built_in
    ]
    columns: Columns = {}
    for measure in measures:
        if measure.function is None:
            columns[measure.name] = _best(measure, [table[measure.name] for table in tables])
        else:
            values = [_own(measure, references, each, noise) for each in labels]
            columns |= _column(measure.name, values)
    return columns


def _own(measure: Any, references: tuple[Codes, ...], labels: Codes, noise: str) -> float | Raised:
    """The user's measure, under the same rules for noise as the built-in ones."""
    values = []
    for reference in references:
        classes, [clusters] = without_noise(reference, [labels], noise)
        try:
            values.append(float(measure.function(classes.copy(), clusters.copy())))  # it may write
        except Exception as error:
            return Raised.of(error)
    return float(_best(measure, values))


def _best(measure: Similarity, values: list[Any]) -> Any:
    return (np.fmax if measure.best == "max" else np.fmin).reduce(np.array(values))
