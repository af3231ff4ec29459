"""Index values for one partition or for many."""

import warnings
from collections.abc import Hashable, Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from paperlib._engine import NOISE, Floats, Points, Undefined, as_points, check_aligned
from paperlib._engine.labels import encode_candidates, encode_labels, named_candidates
from paperlib._engine.partition import in_batches
from paperlib._engine.points import MEMORY
from paperlib.indices import REGISTRY, Index, IndexSpec, resolve
from paperlib.indices.compute import as_partition, compute
from paperlib.indices.registry import SCATTER

SMALLEST_SAMPLE = 1000  # below this the standard error is not to be trusted


class UndefinedIndexWarning(UserWarning):
    """An index has no value for this partition. The message says why."""


class Estimate(float):
    """What ``score`` returns under ``sample=``: a float with a ``standard_error``."""

    standard_error: float

    def __repr__(self) -> str:
        return f"{float(self)!r} ± {self.standard_error:.2g}"

    __str__ = float.__repr__


def score(
    X: Any,
    labels: Any,
    index: IndexSpec,
    *,
    metric: str | None = None,
    noise: str = "nearest",
    memory: float = MEMORY,
    sample: int | None = None,
    seed: int = 0,
) -> float:
    """The value of one validity index for one partition.

    Parameters
    ----------
    X : array-like of shape (n, P), or (n, n) distances
        A NumPy array, nested lists, a pandas or polars frame, or a SciPy sparse matrix.
    labels : array-like of shape (n,)
        Cluster labels of any type; -1 is noise.
    index : str or Index
        A name from :func:`list_indices`, or the result of :func:`custom_index`.
    metric, noise, memory, sample, seed
        As in :func:`score_table`.

    Returns
    -------
    float
        Infinity is a real limit, as for clusters with no scatter. An undefined value is NaN,
        with an :class:`UndefinedIndexWarning` that says why. Under ``sample=`` the float has a
        ``standard_error``.

    Examples
    --------
    >>> import paperlib
    >>> paperlib.score([[0], [1], [10], [11]], [0, 0, 1, 1], "dunn")
    9.0
    """
    check_aligned(X, labels)
    points = as_points(X, metric, memory)
    chosen = _usable([index], points, sample)
    codes = encode_labels(labels, points.n)
    [[cell]] = compute(points, [codes], [labels], chosen, noise, sample, seed)
    if cell.reason:
        message = f"{chosen[0].name} is undefined: {cell.reason}"
        warnings.warn(message, UndefinedIndexWarning, stacklevel=2)
    if sample is None:
        return cell.value
    estimate = Estimate(cell.value)
    estimate.standard_error = cell.error
    return estimate


def score_table(
    X: Any,
    candidates: Any,
    indices: Iterable[IndexSpec] | str | None = None,
    *,
    metric: str | None = None,
    noise: str = "nearest",
    memory: float = MEMORY,
    sample: int | None = None,
    seed: int = 0,
    groups: Sequence[Hashable] | None = None,
) -> pd.DataFrame:
    """Many indices for many partitions of one dataset, sharing all the work they can.

    Parameters
    ----------
    X : array-like of shape (n, P), or (n, n) distances
        A NumPy array, nested lists, a pandas or polars frame, or a SciPy sparse matrix.
    candidates : sequence of label vectors, or {name: labels}
        Labels may be of any type; -1 is noise. A frame gives one candidate per column.
    indices : list of str or Index, optional
        By default, every index that the data, ``metric`` and ``sample`` allow.
    metric : str, optional
        A name that ``scipy.spatial.distance.cdist`` takes; ``"haversine"`` for latitude and
        longitude in degrees; ``"gower"`` for a frame of numbers, categories and text, with gaps;
        or ``"precomputed"``. By default it is Euclidean, and data that look like a distance matrix
        are refused. Sparse data take the Euclidean, squared Euclidean, cityblock and cosine
        metrics. An index that needs Euclidean coordinates refuses any other metric.
    noise : {"nearest", "drop", "cluster"}
        Each noise point joins its nearest clustered point, so that all candidates are scored on
        the same points; or is left out; or all form one more cluster. DBCV and DISCO have their
        own rules.
    memory : int
        Bytes of working memory, beyond the input and a few numbers per point and candidate.
    sample : int, optional
        Estimate the indices that average over pairs from about this many points (at least 1,000),
        drawn from every cluster and from its outliers. Centroid and scatter indices stay exact,
        as do all where that is as quick: on few points, or with very many clusters. Those built
        on extremes or neighbours cannot be estimated, and refuse.
    seed : int
        Seeds the sample.
    groups : sequence, optional
        A key per candidate. ``sd`` and ``cvnn``, which depend on the other candidates, then look
        only at those with the same key.

    Returns
    -------
    DataFrame
        A row per candidate and a column per index. Infinity is a real limit. An undefined value
        is NaN, and ``table.attrs["reasons"][index][candidate]`` says why. Under ``sample=``,
        ``table.attrs["standard_errors"]`` has the same layout.

    Examples
    --------
    >>> import paperlib
    >>> candidates = {"two": [0, 0, 1, 1], "one": [0, 0, 0, 0]}
    >>> table = paperlib.score_table([0, 1, 10, 11], candidates, ["dunn", "davies_bouldin"])
    >>> table
         dunn  davies_bouldin
    two   9.0             0.1
    one   NaN             NaN
    >>> table.attrs["reasons"]["dunn"]
    {'one': 'there is only one cluster'}
    """
    points = as_points(X, metric, memory)
    if indices is None:
        indices = [each for each in REGISTRY.values() if not _objection(each, points, sample)]
    chosen = _usable([indices] if isinstance(indices, str) else indices, points, sample)
    candidates = named_candidates(candidates)
    check_aligned(X, *candidates.values())
    named = encode_candidates(candidates, points.n)
    if groups is not None and len(groups) != len(named):
        raise ValueError(f"there are {len(groups)} groups for {len(named)} candidates")
    rows = compute(
        points, [*named.values()], candidates.values(), chosen, noise, sample, seed, groups
    )

    names = [index.name for index in chosen]
    values = np.array([[cell.value for cell in row] for row in rows])
    table = pd.DataFrame(values, pd.Index(list(named), tupleize_cols=False), names)
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    reasons = {
        index: {name: cell.reason for name, cell in zip(named, cells, strict=True) if cell.reason}
        for index, cells in columns.items()
    }
    table.attrs["reasons"] = {index: found for index, found in reasons.items() if found}
    if sample is not None:
        table.attrs["standard_errors"] = {
            index: {name: cell.error for name, cell in zip(named, cells, strict=True)}
            for index, cells in columns.items()
        }
    return table


def silhouette_widths(
    X: Any, labels: Any, *, metric: str | None = None, noise: str = "nearest"
) -> Floats:
    """Each point's silhouette width; NaN for noise under ``noise="drop"``.

    The parameters are those of :func:`score`.

    Examples
    --------
    >>> import paperlib
    >>> paperlib.silhouette_widths([0, 1, 10], [0, 0, 1]).round(2)
    array([0.9 , 0.89, 0.  ])
    """
    check_aligned(X, labels)
    points = as_points(X, metric)
    codes = encode_labels(labels, points.n)
    p = as_partition(points, codes, noise)
    if p is None or not 1 < p.K < p.n:
        raise ValueError("silhouettes need at least two clusters, and fewer clusters than points")
    widths = np.full(points.n, np.nan)
    try:
        [found] = [each.means.widths for each in in_batches(points, [p])]
    except Undefined as reason:
        raise ValueError(f"silhouettes are undefined: {reason}") from None
    widths[codes != NOISE if noise == "drop" else slice(None)] = found
    return widths


def _usable(specs: Iterable[IndexSpec], points: Points, sample: int | None) -> list[Index]:
    """Resolve the indices asked for, and refuse any that cannot honour the request."""
    if sample is not None and not (isinstance(sample, Integral) and sample >= SMALLEST_SAMPLE):
        raise ValueError(f"sample must be a count of at least {SMALLEST_SAMPLE}, not {sample!r}")
    chosen: dict[str, Index] = {}
    for index in map(resolve, specs):
        if objection := _objection(index, points, sample):
            raise ValueError(f"{index.name} {objection}")
        if chosen.setdefault(index.name, index) != index:
            raise ValueError(f"two indices are named {index.name!r}; name one with custom_index")
    if not chosen:
        raise ValueError("there are no indices to compute")
    return list(chosen.values())


def _objection(index: Index, points: Points, sample: int | None) -> str:
    if not index.allows(points.metric):
        if index.needs == "features":
            return "needs coordinates, for the number of features, not a precomputed matrix"
        return f"needs Euclidean coordinates, so it cannot use metric={points.metric!r}"
    if points.sparse and SCATTER in index.uses:
        return "needs a dense scatter matrix of all features; pass X.toarray(), or reduce X"
    if sample is not None and any(each.sampled == "refused" for each in index.uses):
        return "rests on extreme distances, which a sample misses; compute it without sample="
    return ""
