"""Prediction strength (Tibshirani and Walther, 2005): can half the rows predict the other half?"""

from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from paperlib._engine import NOISE, Codes, Ints, Points, count_clusters
from paperlib.clustering import Candidate
from paperlib.clustering.centres import centres_of
from paperlib.selection.criterion import Criterion, Judgement, Pool
from paperlib.selection.labelling import centres_if_round
from paperlib.selection.resampling import DEFAULT_ALGORITHMS, Refits, last_step, overlaps, some_rows

SPLITS = 50
THRESHOLD = 0.8  # the paper suggests 0.8 or 0.9


def judge(pool: Pool) -> Judgement:
    """The merit is the strength, plus the number of clusters if that is above the threshold.

    The paper predicts by the nearest centre. Clusters of other shapes are predicted by the
    nearest row, or they could never be strong.
    """
    n, candidates = pool.points.n, pool.candidates
    refits = Refits(candidates, partial(_objection, n))
    spaces = [last_step(pool, each)[0] for each in candidates]
    by_centre = [
        space.metric == "euclidean" and centres_if_round(each, space)
        for each, space in zip(candidates, spaces, strict=True)
    ]

    def trial(rng: np.random.Generator) -> dict[int, float]:
        rows = halves(n, rng)
        fits = [refits.on(some_rows(pool, each, rng)) for each in rows]
        strengths = dict.fromkeys(fits[0].keys() & fits[1].keys(), 0.0)
        for train, test in (0, 1), (1, 0):
            nearest_rows = cache(partial(_nearest_rows, rows[train], rows[test]))
            for position in strengths:
                known, found = fits[train][position], fits[test][position]
                if min(map(count_clusters, (known, found))) < candidates[position].n_clusters:
                    continue  # a cluster that one half lacks is not predicted
                if by_centre[position] and known.min() != NOISE:
                    predicted = _nearest_centres(spaces[position], rows[train], known, rows[test])
                else:
                    predicted = known[nearest_rows(spaces[position])]
                strengths[position] += _weakest_cluster(found, predicted) / 2
        return strengths

    strength = refits.table(refits.repeat(trial, SPLITS, pool.seed)).mean(axis=0)
    n_clusters = np.array([each.n_clusters for each in candidates])

    def explain(winner: int) -> str:
        if n_clusters[winner] == 1 or strength[winner] <= THRESHOLD:
            best = np.fmax.reduce(strength[n_clusters > 1], initial=0)
            return (
                f"No split into clusters has a prediction strength above {THRESHOLD}; "
                f"the highest is {best:.2f}."
            )
        return (
            f"It has the most clusters of those with a prediction strength above {THRESHOLD}. "
            f"Its own is {strength[winner]:.2f}, over {SPLITS} splits into halves."
        )

    merit = strength + n_clusters * (strength > THRESHOLD)
    columns = pd.DataFrame({"prediction_strength": strength})
    return Judgement(merit, explain, columns, refits.reasons)


def halves(n: int, rng: np.random.Generator) -> list[Ints]:
    return [np.sort(each) for each in np.split(rng.permutation(n), [n // 2])]


def _nearest_centres(points: Points, train: Ints, codes: Codes, test: Ints) -> Codes:
    centres = centres_of(points.X[train], codes)
    return np.asarray(cdist(points.X[test], centres, "sqeuclidean").argmin(axis=1), np.int32)


def _nearest_rows(train: Ints, test: Ints, points: Points) -> Ints:
    """For each test row, a position among the training rows."""
    return np.searchsorted(train, points.nearest_among(test, train, 1)[1][:, 0])


def _weakest_cluster(found: Codes, predicted: Codes) -> float:
    """The least share of a cluster's pairs that are predicted to be together."""
    counts = overlaps(found, predicted, count_clusters(found))[1:]
    sizes, clustered = counts.sum(axis=1), counts[:, 1:]
    together, pairs = (clustered * (clustered - 1)).sum(axis=1), sizes * (sizes - 1)
    return float((together[pairs > 0] / pairs[pairs > 0]).min(initial=1))


def _objection(n: int, candidate: Candidate) -> str | None:
    if candidate.n_clusters == 0:
        return "every point is noise"
    if n // 2 < 2 * candidate.n_clusters:
        return "prediction strength needs two rows per cluster in each half of the data"
    return None


CRITERION = Criterion(
    "prediction_strength",
    judge,
    title="prediction strength",
    relative=True,
    algorithms=DEFAULT_ALGORITHMS,
    weighs_one_cluster=True,
)
