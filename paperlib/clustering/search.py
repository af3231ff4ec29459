"""The candidates that `select` makes for the recommended rule.

Unlike a sweep, the search lets the data say which k to try, and all its algorithms start from two
shared results: Ward's tree, and the communities of one neighbour graph.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperlib._engine import NOISE, Codes, Floats, Points, assign_noise, encode_labels
from paperlib._engine.projection import project
from paperlib._engine.runtime import in_threads
from paperlib.clustering import communities, trees
from paperlib.clustering.algorithms import ALGORITHMS
from paperlib.clustering.candidate import Candidate
from paperlib.clustering.centres import kmeans_from
from paperlib.clustering.mixture import mixture_from
from paperlib.clustering.problem import Algorithm, Fit, Parameters, Problem, cluster_counts
from paperlib.clustering.running import by_size, run_algorithms
from paperlib.clustering.separate import separate_groups

EVERY_K, K_STEP = 10, 1.2  # every k up to 10, and then a fifth more each time
STEPS = 20  # of k-means and of mixtures, which start near their solution
MIXTURE_AXES, MIXTURE_K = 8, 6
GAPS = 4  # cuts at the widest gaps of a tree
CLUMP_SHARE, CLUMP_GAP = 0.01, 3  # a smaller group needs a gap of so many times its widest step


def search(problem: Problem, any_k: bool) -> list[Candidate]:
    """Candidates with the problem's numbers of clusters unless ``any_k`` will do."""
    points = problem.points
    share_work(points, problem.seed)
    if any_k:
        problem = replace(problem, ks=cluster_counts(points, _promising_ks(points)))
    usable = list(WITH_COORDINATES if points.metric == "euclidean" else WITH_DISTANCES)
    candidates = [
        each
        for each in run_algorithms(problem, usable)
        if each.n_clusters == each.parameters.get("k", max(each.n_clusters, 2))
    ]
    if any_k:
        return [*candidates, *_plain_answers(points)]
    return [each for each in candidates if each.n_clusters in problem.ks]


def _plain_answers(points: Points) -> Iterator[Candidate]:
    yield Candidate("one cluster", np.zeros(points.n, np.int32))
    if (codes := points.shared(separate_groups)).any():
        yield Candidate("separate groups", by_size(codes))


def share_work(points: Points, seed: int) -> None:
    """Make the trees and the communities, on all cores."""
    points.shared(communities.graph)
    points.shared(trees.all_distances)
    work: list[Any] = [(trees.tree, "ward"), (trees.tree, "single")]
    work += [(communities.leiden, resolution, seed) for resolution in communities.RESOLUTIONS]
    list(in_threads(lambda job: points.shared(*job), work))


def ladder(n: int) -> list[int]:
    """Numbers of clusters from 2 to 2.5 √n, in steps that grow with them."""
    ks, most = [2], max(3, min(2.5 * n**0.5, n / 4))
    while (k := ks[-1] + 1 if ks[-1] < EVERY_K else round(ks[-1] * K_STEP)) <= most:
        ks.append(k)
    return ks


def _promising_ks(points: Points) -> list[int]:
    """The ladder, and any k at which Ward's tree takes an unusually long step."""
    heights = points.shared(trees.tree, "ward")[::-1, 2][: points.n // 3 + 1]
    heights = heights[heights > 0]
    steps = heights[:-1] / heights[1:]  # the first is the step from 2 clusters to 1
    widest = EVERY_K + 1 + np.argsort(-steps[EVERY_K - 1 :], kind="stable")[:GAPS]
    return sorted({*ladder(points.n), *widest.tolist()})


def _ward_cut(problem: Problem, k: int) -> Codes:
    return encode_labels(trees.cut(problem.points.shared(trees.tree, "ward"), k))


def _kmeans(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    for each in settings:
        yield Fit(kmeans_from(problem.coordinates, _ward_cut(problem, each["k"]), STEPS))


def _mixture(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    X, _ = problem.points.shared(project, MIXTURE_AXES)
    for each in settings:
        memberships = mixture_from(X / X[:, 0].std(), _ward_cut(problem, each["k"]), STEPS)
        yield Fit(memberships.argmax(axis=1), memberships)


def _up_to(most: int, problem: Problem) -> list[Parameters]:
    return [{"k": k} for k in problem.ks if k <= most]


def _paris(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    points = problem.points
    finest = points.shared(communities.leiden, communities.RESOLUTIONS[-1], problem.seed)
    levels = [finest, *communities.paris(points, finest)]
    for each in settings:
        yield Fit(levels[np.clip(finest.max() + 1 - each["k"], 0, len(levels) - 1)])


def _single(problem: Problem, settings: list[Parameters]) -> Iterator[Fit]:
    """Single linkage that counts only real groups. The strays join the nearest."""
    points = problem.points
    merges = points.shared(trees.tree, "single")
    real = _real_groups(merges)
    both_real = real[merges[:, :2].astype(int)].all(axis=1)
    splits = np.flatnonzero(both_real[::-1]) + 2  # the k at which each real group parts
    for each in settings:
        k = splits[min(each["k"] - 1, len(splits)) - 1] if len(splits) else 1
        nodes = trees.cut(merges, k)
        yield Fit(assign_noise(points, encode_labels(np.where(real[nodes], nodes, NOISE))))


def _real_groups(merges: Floats) -> NDArray[np.bool_]:
    """By node of the tree, whether it is more than a clump that chance left on a cluster's edge."""
    n = len(merges) + 1
    sizes, widest_step = np.r_[np.ones(n), merges[:, 3]], np.r_[np.zeros(n), merges[:, 2]]
    gap = np.full(len(sizes), np.inf)
    gap[merges[:, :2].astype(int)] = merges[:, 2:3]
    large, apart = sizes >= CLUMP_SHARE * n, gap > CLUMP_GAP * widest_step
    return np.asarray((sizes >= np.clip(n // 40, 2, 5)) & (large | apart))


_SHAPES = (
    replace(ALGORITHMS["single"], fit=_single, settings=partial(_up_to, EVERY_K)),
    ALGORITHMS["leiden"],
    Algorithm("paris", _paris, shares_work=True),
)
#: Ward's own cuts, other linkages, spectral clustering and HDBSCAN would add only time.
WITH_COORDINATES = (
    replace(ALGORITHMS["kmeans"], fit=_kmeans, random=False, quick=None),
    replace(ALGORITHMS["gmm"], fit=_mixture, settings=partial(_up_to, MIXTURE_K), random=False),
    *_SHAPES,
)
WITH_DISTANCES = (ALGORITHMS["average"], ALGORITHMS["complete"], *_SHAPES)
