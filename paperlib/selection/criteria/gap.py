"""The gap statistic (Tibshirani, Walther and Hastie, 2001): tighter than data with no clusters?"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paperlib._engine import NOISE, Codes, Floats, Ints, Points
from paperlib._engine.labels import noise_as_cluster
from paperlib.clustering import Candidate
from paperlib.clustering.centres import centres_of
from paperlib.clustering.estimators import from_estimator
from paperlib.clustering.problem import Problem
from paperlib.selection.criterion import Criterion, Judgement, Pool
from paperlib.selection.resampling import DEFAULT_ALGORITHMS, Refits, last_step, new_seed

REFERENCES = 100
CLEARLY = 2  # standard errors by which another gap must be higher, to be worth a mention


def judge(pool: Pool) -> Judgement:
    """Each curve over k stops at one candidate. The merit ranks those first, then all by gap."""
    if pool.points.metric != "euclidean":
        raise ValueError(f"gap needs Euclidean coordinates, not metric={pool.points.metric!r}")
    candidates = pool.candidates
    reasons = Refits(candidates, _objection).reasons
    k = np.array([each.n_clusters for each in candidates])
    gap, error = np.full((2, len(candidates)), np.nan)
    stops = np.zeros(len(candidates), dtype=bool)
    for curve in _curves(candidates, reasons):
        points, members = _as_clustered(pool, [candidates[position] for position in curve])
        gaps, errors, failures = _gaps(points, members, pool.seed)
        stops[curve] |= _stops(k[curve], gaps, errors)
        for position, value, spread, failure in zip(curve, gaps, errors, failures, strict=True):
            reasons[position] = failure
            if np.isnan(gap[position]) or value > gap[position]:  # one cluster lies on every curve
                gap[position], error[position] = value, spread

    def explain(winner: int) -> str:
        text = f"Its gap is {gap[winner]:.2f}"
        if (k[~np.isnan(gap)] > k[winner]).any():
            text += ", and it is the first along k that the next does not beat by a standard error"
        if np.nanmax(gap - CLEARLY * error) > gap[winner]:
            highest = np.lexsort([k, -gap])[0]
            text += f". The gap is higher still, at {gap[highest]:.2f}, with {k[highest]} clusters"
        return f"{text}."

    merit = pd.Series(gap).rank(method="dense").to_numpy() + len(candidates) * stops
    return Judgement(merit, explain, pd.DataFrame({"gap": gap, "gap_error": error}), reasons)


def _gaps(
    points: Points, candidates: list[Candidate], seed: int
) -> tuple[Floats, Floats, list[str | None]]:
    """The gaps, their standard errors, and why any are missing.

    References are uniform in the box around the data along their principal axes.
    """
    refits = Refits(candidates, _objection)
    if points.sparse and 8 * np.prod(points.X.shape) > points.memory:
        raise ValueError("gap draws dense references, too large for these data; reduce the columns")
    X = points.X.toarray() if points.sparse else points.X  # type: ignore[attr-defined]
    centre = X.mean(axis=0)
    axes = np.linalg.svd(X - centre, full_matrices=False).Vh
    along = (X - centre) @ axes.T
    low, high = along.min(axis=0), along.max(axis=0)

    def trial(rng: np.random.Generator) -> dict[int, float]:
        reference = Points(centre + rng.uniform(low, high, along.shape) @ axes, "euclidean")
        fits = refits.on(Problem(reference, reference.X, [], new_seed(rng)))
        return {position: _log_within(reference.X, codes) for position, codes in fits.items()}

    expected = refits.table(refits.repeat(trial, REFERENCES, seed))
    observed = [_log_within(X, each.codes) for each in candidates]
    errors = expected.std(axis=0) * np.sqrt(1 + 1 / REFERENCES)
    return expected.mean(axis=0) - observed, errors, refits.reasons


def _log_within(X: Floats, codes: Codes) -> float:
    """The logarithm of the squared distances from the points to their clusters' centres."""
    codes = noise_as_cluster(codes)
    sizes = np.bincount(codes)
    firsts = np.empty(len(sizes), np.int64)
    firsts[codes] = np.arange(len(codes))
    X = X - X[firsts][codes]  # so that a cluster of equal rows gives exactly 0
    residuals = X - centres_of(X, codes)[codes]
    total = np.vdot(residuals, residuals)
    return float(np.log(total)) if total else -np.inf


def _stops(k: Ints, gap: Floats, error: Floats) -> NDArray[np.bool_]:
    """Marks the smallest k with Gap(k) ≥ Gap(next) - s(next), or else the largest."""
    curve = pd.DataFrame({"gap": gap, "bar": gap - error}).groupby(k).max().dropna()
    enough = curve["gap"] >= curve["bar"].shift(-1, fill_value=-np.inf)
    return np.isin(k, curve.index[enough][:1]) & ~np.isnan(gap)


def _curves(candidates: Sequence[Candidate], reasons: list[str | None]) -> list[list[int]]:
    """The positions of candidates that differ only in k. One cluster starts every curve."""
    curves, alone = defaultdict(list), []
    for position, each in enumerate(candidates):
        if reasons[position]:
            continue
        if each.algorithm is None:
            alone.append(position)
        else:
            others = {
                n: v for n, v in each.parameters.items() if n not in ("k", each.algorithm.count)
            }
            curves[each.algorithm, repr(others)].append(position)
    return [[*curve, *alone] for curve in curves.values()]


def _as_clustered(pool: Pool, curve: list[Candidate]) -> tuple[Points, list[Candidate]]:
    """References are drawn where a pipeline's last step works, and only that step clusters them."""
    points, clusterer = last_step(pool, curve[0])
    if clusterer is None:
        return points, curve
    algorithm = from_estimator(clusterer)
    return points, [
        replace(each, algorithm=algorithm, parameters={"k": _k_asked(each)})
        if each.algorithm
        else each
        for each in curve
    ]


def _k_asked(candidate: Candidate) -> int | None:
    count = candidate.algorithm.count if candidate.algorithm else None
    k: int | None = candidate.parameters.get("k", candidate.parameters.get(count or "k"))
    return k


def _objection(candidate: Candidate) -> str | None:
    if candidate.algorithm and _k_asked(candidate) is None:
        return "gap needs an algorithm that is told the number of clusters"
    if candidate.codes.min() == NOISE:
        return "gap needs every point in a cluster"
    if candidate.n_clusters == len(candidate.codes):
        return "gap needs fewer clusters than points"
    return None


CRITERION = Criterion(
    "gap",
    judge,
    title="the gap statistic",
    relative=True,
    algorithms=DEFAULT_ALGORITHMS,
    weighs_one_cluster=True,
)
