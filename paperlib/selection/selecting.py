"""From data to one clustering: prepare, make candidates, judge them, and label every row."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from paperlib._engine import Ints
from paperlib._engine.points import MEMORY
from paperlib._engine.rows import sample_rows
from paperlib.clustering.candidate import Candidate, as_candidates
from paperlib.clustering.problem import Problem, cluster_counts
from paperlib.clustering.search import search
from paperlib.clustering.sweeping import make_candidates
from paperlib.preparation import Data, Preparation
from paperlib.preparation.tables import take_rows
from paperlib.selection import summary
from paperlib.selection.choice import Choice, Evidence
from paperlib.selection.criterion import Criterion, Judgement, Pool
from paperlib.selection.description import describe_clusters
from paperlib.selection.labelling import Labeller, label_all_rows
from paperlib.selection.notes import cautions, unjudged
from paperlib.selection.request import Request
from paperlib.selection.ties import best_first


def select(
    X: Any,
    candidates: Any = None,
    by: Any = "recommended",
    *,
    algorithms: Any = None,
    k: int | Iterable[int] | None = None,
    scaling: str | Preparation = "auto",
    indices: Iterable[Any] | None = None,
    metric: str | None = None,
    noise: str = "nearest",
    memory: float = MEMORY,
    sample: int | None = None,
    seed: int = 0,
) -> Choice:
    """Choose a clustering, with no reference labels.

    Parameters
    ----------
    X : array-like of shape (n, P), or (n, n) distances
        A NumPy array, nested lists, a SciPy sparse matrix, or a pandas or polars frame. It may
        have gaps and text.
    candidates : sequence of label vectors, or {name: labels}, optional
        By default `select` makes them. Neither their order nor their names affect the choice.
    by : str or Index
        ``"recommended"``, another criterion such as ``"ccr_cv"`` or ``"mean_rank"``, or any index.
        ``"gap"``, ``"prediction_strength"`` and ``"stability"`` refit each candidate a hundred
        times, so by default they compare only k-means, or average linkage under another metric.
        Without ``k``, the first two can answer that there is one cluster.
    algorithms, k
        As in :func:`sweep`, when there are no ``candidates``. With ``k`` alone, the winner has
        one of those numbers of clusters. With neither, the recommended rule searches from one
        cluster to hundreds.
    scaling : {"auto", "raw", "minmax", "zscore"}
        ``"auto"`` leaves out identifiers, lets flags and categories only describe the clusters,
        scales columns whose units differ, and reduces wide or sparse data. The notes say what it
        did. With your own candidates or estimators it is ``"raw"``. The other three use every
        column of numbers.
    indices : list, optional
        More indices to show beside those that choose. By default the silhouette,
        Calinski-Harabasz, Davies-Bouldin and Dunn, where the metric allows and they are quick.
    metric, noise, memory
        As in :func:`score_table`.
    sample : int, optional
        Choose on about this many rows; the winner still labels every row, and a note says so. The
        default is 3,000 for built-in algorithms, with more of each small group, up to 8,000. Your
        own estimators and candidates get all rows, of which the recommended rule reads as many.
    seed : int
        Seeds the algorithms and the sample.

    Returns
    -------
    Choice

    Examples
    --------
    >>> import paperlib
    >>> from sklearn.datasets import make_blobs
    >>> X, _ = make_blobs(90, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    >>> paperlib.select(X).n_clusters
    3
    >>> paperlib.select([0, 1, 10, 11], {"a": [0, 0, 1, 1], "b": [0, 1, 1, 1]}, by="dunn").name
    'a'
    """
    request = Request.checked(by, candidates, algorithms, k, indices, noise, sample, seed)
    data = _prepare(X, request, scaling, metric, memory)
    given = None if candidates is None else as_candidates(candidates, X, data.points.n)

    rows, sampled = _rows_to_compare(data, request, given)
    pool = _gather_pool(data, request, given, rows)
    judgement = request.criterion.judge(pool)
    winner = _winner(judgement, pool, request.criterion)

    if given:
        labels = given[winner].labels
        labeller = Labeller(pool.points, pool.candidates[winner].labels, rows)
    else:
        labels, labeller = label_all_rows(pool.candidates[winner], pool.points, rows, data, sampled)
    names = pool.table.index
    return Choice(
        name=pool.candidates[winner].name,
        labels=labels,
        by=request.criterion.name,
        explanation=judgement.explain(winner),
        merit=pd.Series(judgement.merit, names, name="merit"),
        notes=cautions(pool, winner, data, sampled) + unjudged(judgement),
        rows=np.sort(rows),
        noise=noise,
        evidence=Evidence.of(pool.on_rows(np.argsort(rows)), request, judgement),
        descriptions=describe_clusters(pool, winner, labels, data, rows, judgement),
        preparation=data.preparation,
        labeller=labeller,
    )


def _prepare(X: Any, request: Request, scaling: Any, metric: str | None, memory: float) -> Data:
    if not isinstance(scaling, Preparation):
        scaling = Preparation("raw" if request.own and scaling == "auto" else scaling, metric)
    return Data.of(X, scaling.fit(X, keep_sparse=request.own), memory)


def _rows_to_compare(
    data: Data, request: Request, given: list[Candidate] | None
) -> tuple[Ints, bool]:
    """The rows, and whether they are a sample."""
    points = data.points
    if request.own:  # a setting such as DBSCAN's eps would mean something else on fewer rows
        size = request.sample or points.n
        if size >= points.n:
            return points.ids, False
        rows = np.sort(sample_rows(points, size, [c.codes for c in given or ()], request.seed))
    else:
        size, most = request.sample or summary.SIZE, request.sample or summary.MOST
        present = np.flatnonzero(~data.blank)
        rows = present[summary.summarise(points.subset(present), size, most, request.seed)]
    if points.subset(rows).coincide and not points.coincide:
        raise ValueError(f"all {size:,} sampled rows are equal; drop repeats, or raise sample")
    return rows, size <= len(rows) < points.n


def _gather_pool(data: Data, request: Request, given: list[Candidate] | None, rows: Ints) -> Pool:
    points = data.points.subset(rows)
    if given:
        candidates = [each.on_rows(rows) for each in given]
    else:
        # Scoring one cluster costs nothing, and refuses a bad request before the long work.
        one_cluster = Candidate("one cluster", np.zeros(points.n, np.int32))
        Pool.scored(points, [one_cluster], request.indices, request.noise)
        table = take_rows(data.table, rows) if request.own and data.table is not None else points.X
        problem = Problem(points, table, cluster_counts(points, request.k), request.seed)
        if request.algorithms is None and request.criterion.searches:
            candidates = search(problem, any_k=request.k is None)
        else:
            candidates = make_candidates(problem, request.algorithms_for(points.metric))
            if request.k is not None and request.algorithms is None:  # some find their own k
                candidates = [each for each in candidates if each.n_clusters in problem.ks]
            if request.k is None and request.criterion.weighs_one_cluster:
                candidates.append(one_cluster)
    pool = Pool.scored(points, candidates, request.indices, request.noise, request.seed)
    pool = replace(pool, summarised=not request.own)
    pipelines = any(each.algorithm and each.algorithm.prepares_itself for each in candidates)
    if pipelines and data.table is not None:
        return replace(pool, source=take_rows(data.table, rows))
    return pool


def _winner(judgement: Judgement, pool: Pool, criterion: Criterion) -> int:
    if best := best_first(judgement.merit, pool.candidates, 1):
        return best[0]
    undefined = pool.table.attrs.get("reasons", {})
    reasons = {why for index in criterion.indices for why in undefined.get(index.name, {}).values()}
    reasons |= set(filter(None, judgement.reasons))
    if not reasons and any(index.best == "elbow" for index in criterion.indices):
        reasons = {"an elbow needs three numbers of clusters from one algorithm"}
    why = "; ".join(sorted(reasons)[:3]) or "none has at least two clusters, and fewer than points"
    raise ValueError(f"no candidate can be chosen by {criterion.name}: {why}")
