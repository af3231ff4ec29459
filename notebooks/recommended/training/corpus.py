"""Examples to learn from: candidates for many datasets, their evidence and their true quality."""

from collections.abc import Iterator
from math import isqrt
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
import pandas as pd
from numpy.random import Generator
from sklearn.decomposition import PCA

import paperlib
from paperlib._engine import Floats, Ints, Points
from paperlib.clustering.candidate import as_candidates
from paperlib.clustering.problem import Problem
from paperlib.clustering.search import search
from paperlib.measures import similarity_table
from paperlib.preparation import Preparation
from paperlib.selection.criteria.recommended.evidence import MEASUREMENTS
from paperlib.selection.criteria.recommended.rule import measure_pool
from paperlib.selection.criterion import Pool
from paperlib.selection.summary import summarise

from . import RECORDS
from .families import FAMILIES, LIKE_REAL, draw, roughen
from .real import RealData
from .subsets import few_per_class, subset

MEASURED = RECORDS / "measurements.parquet"
#: How many problems come from each source.
REPLICATES = {"generated": 48, "like real": 90, "shipped": 10, "table": 16, "wide": 48}
KEPT_FAR = 0.3  # the share that is kept of the poor candidates with far too many clusters


class Task(NamedTuple):
    """One problem to measure. A real dataset is whole in replicate 0."""

    source: str
    kind: str
    group: str  #: problems from one group are left out of a fit together
    replicate: int
    real: RealData | None = None


def tasks(real: list[RealData]) -> Iterator[Task]:
    for family in FAMILIES:
        kind = "like real" if family in LIKE_REAL else "generated"
        group = "Digits" if family == "digits" else family
        yield from (Task(family, kind, group, i) for i in range(REPLICATES[kind]))
    for data in real:
        count = REPLICATES.get(data.kind, REPLICATES["wide"])
        count += count // 4 if data.labels.max() >= 9 else 0  # with a few rows of many classes
        yield from (Task(data.name, data.kind, data.group, i, data) for i in range(count))


def examples(task: Task) -> pd.DataFrame:
    """A row per candidate, with its measurements and its qualities."""
    rng = np.random.default_rng([crc32(task.source.encode()), task.replicate])
    X, truth, scaling = _problem(task, rng)
    points = Points(Preparation(scaling).fit_transform(X), "euclidean")
    rows = summarise(points)
    points, truth = points.subset(rows), truth[rows]
    if len(np.unique(truth[truth >= 0])) < 2:
        return pd.DataFrame()
    candidates = [each for each in search(Problem(points, None, []), any_k=True) if each.algorithm]
    searched = len(candidates)
    if points.n <= 1000 and task.replicate % 2:
        others = _swept(points.X, truth.max() + 1, rng) | _unusual(truth, rng)
        candidates += as_candidates(others, None, points.n)
    pool = Pool.scored(points, candidates)
    found = measure_pool(pool).assign(
        algorithm=[each.algorithm_name for each in candidates],
        searched=np.arange(len(candidates)) < searched,
        **_qualities(truth, pool.codes),
    )
    found = found.dropna().drop_duplicates(["searched", "quality", "clusters", "discarded"])
    far = found["clusters"] > np.log(3 * len(np.unique(truth)))
    far &= (found["quality"] < found["quality"].max() / 2) & (task.replicate > 0)
    found = found[~far | (rng.random(len(found)) < KEPT_FAR)]
    return found.assign(
        source=task.source, kind=task.kind, group=task.group, replicate=task.replicate
    )


def save(corpus: pd.DataFrame, path: Path = MEASURED) -> None:
    """Rounded to about a tenth of a standard deviation, which makes the file small."""
    numbers = corpus[list(MEASUREMENTS)]
    step = 2 ** np.floor(np.log2(numbers.std() / 6))
    rounded = corpus.assign(**((numbers / step).round() * step).astype(np.float32))
    rounded = rounded.round({"quality": 2, "even_quality": 2})
    rounded.to_parquet(path, index=False, compression="zstd", compression_level=19)


def load() -> pd.DataFrame:
    return pd.read_parquet(MEASURED)


def _problem(task: Task, rng: Generator) -> tuple[Any, Ints, str]:
    """The data, their true labels, and how they are scaled."""
    if task.real is None:
        X, truth = draw(task.source, rng)
        X, truth = roughen(task.source, X, truth, task.replicate, rng)
        return X, truth, "raw" if rng.random() < 0.4 and X.shape[1] < 100 else "auto"
    X, truth = task.real.X, task.real.labels
    if task.replicate >= REPLICATES.get(task.kind, REPLICATES["wide"]):
        X, truth = few_per_class(X, truth, rng)
    elif task.replicate:
        X, truth = subset(X, truth, rng)
    if task.replicate and task.kind in ("signal", "embedding") and rng.random() < 0.2:
        components = min(rng.choice([20, 50]), len(truth) - 1)  # as users often reduce them
        return PCA(components, random_state=0).fit_transform(X.astype(float)), truth, "raw"
    return X, truth, "auto"


def _qualities(truth: Ints, candidates: list[Any]) -> dict[str, Floats]:
    """The adjusted Rand index against the truth, and the same were all its clusters equally big."""
    clusters = [np.flatnonzero(truth == label) for label in np.unique(truth[truth >= 0])]
    size = min(300, max(map(len, clusters)))
    evened = np.concatenate([np.resize(rows, size) for rows in clusters])
    return {
        name: similarity_table(
            truth[rows], [labels[rows] for labels in candidates], ["adjusted_rand"]
        ).to_numpy()[:, 0]
        for name, rows in (("quality", np.arange(len(truth))), ("even_quality", evened))
    }


def _swept(X: Floats, true_k: int, rng: Generator) -> dict[str, Any]:
    """What a user's own sweep may hold. A candidate is scored alone, so gaps in k give no hint."""
    every = range(2, max(3, min(25, isqrt(len(X)))) + 1)
    some = [k for k in every if k <= 4 or abs(k - true_k) <= 1 or rng.random() < 0.2]
    few = [k for k in every if k == 2 or k - true_k in (0, 1)]
    plan = {("single", "average", "ward", "hdbscan"): some, ("kmeans", "gmm", "spectral"): few}
    return {
        name: labels
        for algorithms, ks in plan.items()
        for name, labels in paperlib.sweep(X, list(algorithms), ks, metric="euclidean").items()
    }


def _unusual(truth: Ints, rng: Generator) -> dict[str, Ints]:
    """What algorithms seldom make but a user may bring, from the truth to pure chance."""
    n, shuffled = len(truth), rng.permutation(truth)
    return {
        "truth": truth,
        "damaged": np.where(rng.random(n) < rng.uniform(0.02, 0.4), shuffled, truth),
        "thinned": np.where(rng.random(n) < rng.uniform(0.05, 0.9), -1, truth),
        "shuffled": shuffled,
    }
