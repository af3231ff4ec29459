"""From the clustering of some rows to labels for any others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from paperlib._engine import NOISE, Ints, Points
from paperlib._engine.rows import BLOCK, nearest_of
from paperlib.clustering import Candidate
from paperlib.clustering.centres import centres_of
from paperlib.clustering.running import by_size
from paperlib.preparation import Data

REACH = 2  # times the farthest sampled row of a cluster
WITH_CENTRES = ("euclidean", "cosine")
ROUND_CLUSTERS = 0.98  # the share of rows that lie nearest to their own cluster's centre


@dataclass(frozen=True)
class Labeller:
    """Gives each point the label of the nearest reference point."""

    references: Points
    labels: NDArray[Any]
    rows: Ints  #: where the references are among all rows, for precomputed distances

    def __call__(self, X: Any) -> NDArray[Any]:
        return self.labels[nearest_of(self.references, self.rows, X)[1]]


def label_all_rows(
    candidate: Candidate, compared: Points, rows: Ints, data: Data, sampled: bool
) -> tuple[NDArray[Any], Labeller]:
    """Labels for all the data, from the candidate's for its ``compared`` points, the ``rows``.

    Round clusters from a sample are refined on all rows, by a step of k-means.
    """
    everything, labeller = data.points, Labeller(compared, candidate.labels, rows)
    if len(rows) == everything.n:
        return candidate.labels[np.argsort(rows)], labeller
    if sampled and (centres := centres_if_round(candidate, compared)):
        names = candidate.labels[np.unique(candidate.codes, return_index=True)[1]]
        centres, kept = _refined(centres, everything, rows)
        labeller = Labeller(centres, names[kept], rows)
        labels = labeller(everything.X)
    else:
        labels = np.empty(everything.n, candidate.labels.dtype)
        others = np.setdiff1d(everything.ids, rows, assume_unique=True)
        labels[rows] = candidate.labels
        few = len(others) <= BLOCK  # many would be a large copy
        labels[others] = labeller(everything.X[others]) if few else labeller(everything.X)[others]
    if candidate.algorithm is None or candidate.algorithm.own:
        return labels, labeller
    renumbered = np.full(candidate.n_clusters + 1, NOISE, np.int32)
    renumbered[labels] = by_size(labels)
    return np.where(data.blank, NOISE, renumbered[labels]), replace(
        labeller, labels=renumbered[labeller.labels]
    )


def _refined(centres: Points, points: Points, sample: Ints) -> tuple[Points, Ints]:
    """The means of the rows nearest to each centre, and which centres have any.

    Rows far beyond those of the sample are left out: one could drag a mean from its cluster.
    """
    lengths, nearest = nearest_of(centres, sample, points.X)
    radii = np.full(centres.n, -np.inf)
    np.maximum.at(radii, nearest[sample], lengths[sample])
    weights = (lengths <= REACH * radii[nearest]).astype(np.float64)
    if points.metric == "cosine":
        weights /= np.sqrt(np.einsum("ij,ij->i", points.X, points.X))
    members = csr_array((weights, (nearest, points.ids)), shape=(centres.n, points.n))
    kept = np.unique(nearest[sample])
    means = (members @ points.X)[kept] / members.sum(axis=1)[kept, None]
    return Points(means, points.metric), kept


def centres_if_round(candidate: Candidate, points: Points) -> Points | None:
    """The clusters' centres, if nearly every point lies nearest to its own."""
    if points.metric not in WITH_CENTRES or points.sparse or candidate.codes.min() == NOISE:
        return None
    means = centres_of(points.embedded, candidate.codes)
    if points.metric == "cosine" and not means.any(axis=1).all():
        return None  # opposite directions have no centre
    centres = Points(means, points.metric)
    right = nearest_of(centres, points.ids, points.X)[1] == candidate.codes
    by_cluster = np.bincount(candidate.codes, right) / np.bincount(candidate.codes)
    return centres if min(right.mean(), by_cluster.mean()) >= ROUND_CLUSTERS else None
