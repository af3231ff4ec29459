"""A study's datasets: loaded from wherever they are, scaled, and checked."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple

from paperlib import datasets as library
from paperlib._engine import (
    Codes,
    Points,
    check_aligned,
    count_clusters,
    encode_labels,
    metric_name,
)
from paperlib.clustering.candidate import Candidate, as_candidates
from paperlib.clustering.problem import cluster_counts
from paperlib.datasets import Dataset
from paperlib.datasets.folders import labelings_of, load_matrix
from paperlib.datasets.loading import SHIPPED
from paperlib.methodology.design import check_distinct, named_items
from paperlib.methodology.records import GIVEN, REFERENCE
from paperlib.preparation import Preparation
from paperlib.preparation.tables import as_table

SUITES = {
    "factorial": library.factorial_suite,
    "shapes": library.shapes_suite,
    "real": library.real_suite,
}
PAPER_SCALING = "minmax"


class _Pair(NamedTuple):
    """The user's ``(X, labels)``. Unlike a `Dataset`, it may be sparse or hold gaps and text."""

    name: str
    X: Any
    references: tuple[Codes, ...]
    n_clusters: int
    factors: dict[str, Any]


class PreparedDataset(NamedTuple):
    """A dataset as the study sees it."""

    name: str
    points: Points
    table: Any  #: the rows as they were given, for a pipeline to prepare itself
    references: tuple[Codes, ...]
    true_k: int
    ks: list[int]  #: the numbers of clusters to try
    factors: dict[str, Any]
    scaling: str
    given: dict[str, list[Candidate]]  #: labels that no algorithm of the study makes, by origin


def prepare(datasets: Any, scaling: str, k: Any, metric: str | None) -> list[PreparedDataset]:
    """Every dataset that the user's argument stands for."""
    if datasets is None:
        datasets = library.PAPER_DATASETS
        scaling = PAPER_SCALING if scaling == "auto" else scaling
    k = list(k) if isinstance(k, Iterable) else k
    prepared = []
    for position, (title, spec) in enumerate(named_items(datasets), 1):
        found = _load(spec, f"dataset {position}")
        for data in found:
            name = f"{title}/{data.name}" if title and len(found) > 1 else title or str(data.name)
            with naming(name):
                prepared.append(_prepare(name, data, scaling, k, metric))
    check_distinct("datasets", [each.name for each in prepared])
    return prepared


def add_given(prepared: list[PreparedDataset], partitions: Any, reference: bool) -> None:
    """Give each dataset the user's partitions of it, and its reference, as candidates."""
    by_name = {data.name: data for data in prepared}
    by_dataset = isinstance(partitions, Mapping) and all(
        isinstance(each, Mapping) or hasattr(each, "columns") for each in partitions.values()
    )
    if partitions is not None and not by_dataset:
        if len(prepared) > 1:
            raise ValueError("With several datasets, partitions are {dataset: {name: labels}}.")
        partitions = {prepared[0].name: partitions}
    for name, labels in (partitions or {}).items():
        if (data := by_name.get(str(name))) is None:
            raise ValueError(f"There are partitions of {name!r}, which is not among the datasets.")
        with naming(name):
            candidates = as_candidates(labels, data.table, data.points.n)
        data.given[GIVEN] = [replace(each, name=str(each.name)) for each in candidates]
    if reference:
        for data in prepared:
            data.given[REFERENCE] = [Candidate(REFERENCE, data.references[0])]


@contextmanager
def naming(dataset: str) -> Iterator[None]:
    """Say which dataset a refusal is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"Dataset {dataset}: {error}") from None


def _prepare(
    name: str, data: Dataset | _Pair, scaling: str, k: Any, metric: str | None
) -> PreparedDataset:
    preparation = Preparation(scaling, metric)
    points = Points(preparation.fit_transform(data.X), metric_name(metric))
    if (labelled := len(data.references[0])) != points.n:
        raise ValueError(f"lengths differ: there are {labelled} labels for {points.n} points")
    if k is None:
        k = range(2, max(2, isqrt(points.n)) + 1)
    return PreparedDataset(
        name,
        points,
        as_table(data.X),
        data.references,
        data.n_clusters,
        cluster_counts(points, k(points.n) if callable(k) else k),
        data.factors,
        preparation.scaling + (", reduced" if preparation.reduction else ""),
        given={},
    )


def _load(spec: Any, default_name: str) -> Sequence[Dataset | _Pair]:
    match spec:
        case tuple((X, given)) if not isinstance(X, str | os.PathLike):
            check_aligned(X, given)
            labels = encode_labels(given)
            return [_Pair(default_name, X, (labels,), count_clusters(labels), {})]
        case Dataset():
            return [spec]
        case str() if spec in SUITES:
            return SUITES[spec]()
        case str() if spec in SHIPPED:
            return [library.load_dataset(spec)]
        case str() | os.PathLike() if Path(spec).is_dir():
            return library.load_folder(spec)
        case str() | os.PathLike() if Path(spec).is_file():
            if ".data" in Path(spec).suffixes and labelings_of(Path(spec)):
                return [load_matrix(Path(spec), Path(spec).parent)]
            return [library.read_dataset(spec)]
        case (str() | os.PathLike() as path, str() as column):
            return [library.read_dataset(path, column)]
        case str() | os.PathLike():
            raise ValueError(
                f"{str(spec)!r} is not a file, a folder, a suite ({', '.join(SUITES)}) or a "
                f"dataset ({', '.join(SHIPPED)})."
            )
    raise ValueError(
        f"A dataset is a name, a path, a Dataset or (X, labels); got {type(spec).__name__}."
    )
