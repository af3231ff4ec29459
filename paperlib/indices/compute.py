"""Run formulas over candidates: apply the noise rule, share the work, and keep the reasons."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from hashlib import sha256
from typing import Any, NamedTuple

import numpy as np

from paperlib._engine import NOISE, Codes, Partition, Points, Undefined, assign_noise
from paperlib._engine.labels import noise_as_cluster
from paperlib._engine.partition import in_batches
from paperlib._engine.runtime import progress
from paperlib._engine.sampling import jackknife_error, sample_partition
from paperlib.indices.registry import Index

NOISE_RULES = ("nearest", "drop", "cluster")


class Cell(NamedTuple):
    """An index's value for a candidate, why it is NaN if it is, and its standard error."""

    value: float
    reason: str = ""
    error: float = 0.0
    terms: tuple[float, ...] = ()  #: of a relative index, until the candidates' are combined


def compute(
    points: Points,
    candidates: list[Codes],
    origins: Iterable[Any],
    indices: list[Index],
    noise: str,
    sample: int | None,
    seed: int,
    groups: Sequence[Hashable] | None = None,
) -> list[list[Cell]]:
    """A row of cells for each candidate. Identical candidates are scored once.

    ``origins`` are the user's label vectors, which may remember how they were made.
    """
    many = len(candidates) > 1
    merge_equal = many and not any(index.needs_candidate for index in indices)
    distinct: dict[Hashable, Partition | None] = {}
    partitions = []
    for position, (codes, origin) in enumerate(zip(candidates, origins, strict=True)):
        key = sha256(codes.data).digest() if merge_equal else position
        if key not in distinct:
            distinct[key] = as_partition(points, codes, noise, getattr(origin, "candidate", None))
        partitions.append(distinct[key])
    scored = [p for p in distinct.values() if p is not None]
    queue = in_batches(points, scored)
    watched = progress(queue, "candidates", len(scored)) if many else queue
    with np.errstate(all="ignore"):
        rows = {p: _row(p, indices, sample, seed) for p in watched}
    blank = [Cell(math.nan, "every point is noise")] * len(indices)
    table = [list(blank if p is None else rows[p]) for p in partitions]
    for column, index in enumerate(indices):
        if index.relative:
            _combine(table, column, index, [None] * len(table) if groups is None else groups)
    return table


def check_noise_rule(noise: str) -> None:
    if noise not in NOISE_RULES:
        raise ValueError(f"noise must be 'nearest', 'drop' or 'cluster', not {noise!r}")


def as_partition(
    points: Points, codes: Codes, noise: str, candidate: Any = None
) -> Partition | None:
    """A candidate after the noise rule, or None if it has nothing but noise."""
    check_noise_rule(noise)
    if codes.min() != NOISE:
        labels = codes
    elif codes.max() == NOISE:
        return None
    elif noise == "nearest":
        labels = assign_noise(points, codes)
    else:
        labels = noise_as_cluster(codes) if noise == "cluster" else codes[codes != NOISE]
    return Partition(points, labels, codes, candidate)


def _combine(
    table: list[list[Cell]], column: int, index: Index, groups: Sequence[Hashable]
) -> None:
    """Turn a relative index's terms into values, among the candidates of each group."""
    assert index.combine is not None
    by_group = defaultdict(list)
    for row, group in zip(table, groups, strict=True):
        if row[column].terms:
            by_group[group].append(row)
    for rows in by_group.values():
        with np.errstate(all="ignore"):
            values = index.combine(*np.transpose([row[column].terms for row in rows]))
        for row, value in zip(rows, values, strict=True):
            row[column] = _value_cell(float(value), index)


def _row(p: Partition, indices: list[Index], sample: int | None, seed: int) -> list[Cell]:
    if sample is None or not 1 < p.K < p.n or not any(index.estimated for index in indices):
        return [_cell(p, index) for index in indices]
    exact = {index: _cell(p, index) for index in indices if not index.estimated}
    samples = sample_partition(p, sample, seed)  # these share the exact statistics found so far

    def estimate(index: Index) -> Cell:
        if not samples:
            return _cell(p, index)
        pooled, *reduced = (_cell(each, index) for each in samples)
        return pooled._replace(error=jackknife_error([cell.value for cell in reduced]))

    return [exact.get(index) or estimate(index) for index in indices]


def _cell(p: Partition, index: Index) -> Cell:
    if p.K == 1 and index.best != "elbow":  # an elbow at two clusters needs the value at one
        return Cell(math.nan, "there is only one cluster")
    if p.n == p.K:
        return Cell(math.nan, "every point is a cluster of its own")
    try:
        found = index.formula(p)
    except Undefined as reason:
        return Cell(math.nan, reason.args[0])
    return Cell(math.nan, terms=found) if index.relative else _value_cell(float(found), index)


def _value_cell(value: float, index: Index) -> Cell:
    if math.isnan(value):
        zero_over_zero = "the formula is 0/0 here, because points or centroids coincide"
        return Cell(value, "the function returned NaN" if index.function else zero_over_zero)
    return Cell(value)
