"""The speed-ups that the project aims at."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from clustpy.metrics.internal import cvnn_score
from scipy.spatial.distance import pdist

import paperlib
from benchmarks.catalogue import compare
from benchmarks.inputs import Documents, Input
from benchmarks.peers import in_r
from benchmarks.timing import timed
from paperlib.reproduction.published import INDICES as SEVEN

PLANE, SMALL, MILLION = Input(5000, 2, 5), Input(300, 2, 3), Input(1_000_000, 16, 10)
# The index, the input, the least speed-up, and the peers it is asked over (by default, all).
TARGETS = [
    ("gamma", PLANE, 15, ()),
    ("c_index", PLANE, 15, ()),
    ("silhouette", PLANE, 10, ()),
    ("dunn", PLANE, 10, ()),
    ("silhouette", Input(10_000, 384, 10), 2, ("scikit-learn",)),  # the others take minutes
    ("silhouette", Documents(20_000, 50_000, 20), 2, ("scikit-learn",)),
    ("calinski_harabasz", MILLION, 3, ()),
    ("davies_bouldin", MILLION, 3, ()),
    *(
        (name, SMALL, 2, ("scikit-learn",))
        for name in ("silhouette", "calinski_harabasz", "davies_bouldin")
    ),
]


def many_partitions() -> Iterator[dict[str, Any]]:
    """The paper's seven indices on k-means partitions with K from 2 to 70."""
    candidates = paperlib.sweep(PLANE.X, ["kmeans"], k=range(2, 71))
    ours = timed(partial(paperlib.score_table, PLANE.X, candidates, SEVEN), at_least=5).seconds
    row = {"name": "the paper's seven", "input": "69 partitions of 5,000 × 2", "seconds": ours}
    criteria = "calinski_harabasz c_index gamma g_plus davies_bouldin mcclain_rao dunn"
    each = [in_r(criteria, PLANE, labels).seconds for labels in [*candidates.values()][::34]]
    theirs = np.mean(each) * len(candidates)
    yield row | {"peer": "clusterCrit (extrapolated)", "peer_seconds": theirs, "target": 300}
    sort = timed(lambda: np.sort(pdist(PLANE.X)), at_least=3).seconds
    yield row | {"peer": "one `np.sort(pdist(X))`", "peer_seconds": sort, "target": 1 / 6}


def cvnn_among_candidates(data: Input) -> dict[str, Any]:
    """CVNN only means anything in a comparison. The catalogue times one partition alone."""
    candidates = list(paperlib.sweep(data.X, "kmeans", range(2, 11)).values())
    ours = timed(partial(paperlib.score_table, data.X, candidates, "cvnn"), at_least=3)
    theirs = timed(partial(cvnn_score, data.X, candidates))
    return {
        "name": "cvnn",
        "input": f"{len(candidates)} partitions of {data.n:,} × {data.P}",
        "seconds": ours.seconds,
        "peer": "ClustPy",
        "peer_seconds": theirs.seconds,
        "target": 2,
    }


def run() -> Iterator[dict[str, Any]]:
    yield from many_partitions()
    for name, data, target, packages in TARGETS:
        for row in compare(name, data, packages):
            yield row | {"target": target}
    yield from map(cvnn_among_candidates, [PLANE, Input(1000, 768, 4)])
