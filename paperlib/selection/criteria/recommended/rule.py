"""The merit of each candidate in a pool, and the reasons for the winner's."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from paperlib._engine import Codes, Floats, Points
from paperlib._engine.labels import noise_as_cluster
from paperlib._engine.rows import sample_rows
from paperlib.clustering import communities
from paperlib.clustering.separate import separate_groups
from paperlib.measures import similarity
from paperlib.selection.cloud import LEAST_ROWS, is_one_cloud
from paperlib.selection.criteria.recommended.evidence import EVIDENCE, MEASUREMENTS, measure
from paperlib.selection.criteria.recommended.links import Links
from paperlib.selection.criteria.recommended.network import Network, network_for, shipped
from paperlib.selection.criteria.recommended.structure import LEAST_SIZE, Structure, remote
from paperlib.selection.criterion import Judgement, Pool
from paperlib.selection.ties import ALIKE, best_first

SAMPLE, MOST_ROWS, ROWS_PER_CLUSTER = 3500, 8500, 25
LAST = -100.0  # below any score of the network
CLEAR = 1.0  # a smaller lead is a close call
# A few points on the edge of a large cluster change the evidence by no more than chance does.
SLIVER_SIZE, SLIVER_SHARE, SLIVER_COST = 10, 0.05, 0.5
# The evidence averages over clusters, so among many it hardly shows that one was cut in two.
MANY, HALVING_COST = 10, 1.0
APART, ENTANGLED = 0.02, 0.15  # shares of a cluster's edges that go to one other
TESTED_GROUPS = 4  # the largest


def judge(pool: Pool, networks: Mapping[str, Network] | None = None) -> Judgement:
    """The network's score. Only differences between candidates for the same data have a meaning.

    A candidate that only parts tiny clusters from the rest comes last, and the fewer points it
    parts the later. One that gives the plain answer comes first, whatever its score.
    """
    if pool.points.coincide:
        raise ValueError("all points coincide, so no clustering is better than another")
    sample = pool.on_rows(sample_rows(pool.points, _sample_size(pool), pool.codes))
    evidence, n = measure_pool(sample), pool.points.n
    network = (networks or shipped())[network_for(evidence)]
    merits = network.score(evidence)
    for i, candidate in enumerate(pool.candidates):
        if not 1 < candidate.n_clusters < n:
            merits[i] = np.nan
        elif np.isnan(merits[i]):
            merits[i] = LAST - np.bincount(candidate.codes + 1).max() / n
        else:
            merits[i] -= SLIVER_COST * _has_sliver(sample.codes[i])
            merits[i] -= HALVING_COST * _halves_a_cluster(sample.points, sample.codes[i])
    plain = _gives_plain_answer(sample)
    if (others := merits[~plain & (merits > LAST)]).size:
        merits[plain] = np.fmax(merits[plain], others.max() + CLEAR)
    return Judgement(merits, partial(_explain, pool, network, evidence, merits, plain))


def measure_pool(pool: Pool) -> pd.DataFrame:
    """The measurements, a row per candidate. Remote outliers are left out of them."""
    pool = pool.on_rows(np.flatnonzero(~remote(pool.points)))
    if pool.points.n <= 3 or pool.points.coincide:
        return pd.DataFrame(np.nan, range(len(pool.candidates)), MEASUREMENTS)
    return measure(Structure(pool.points, pool.seed), pool.codes)


def _has_sliver(codes: Codes) -> bool:
    """Whether a cluster is tiny beside the usual one, yet too large to be tidied away."""
    sizes = np.bincount(codes + 1)[1:]
    limit = min(SLIVER_SIZE, SLIVER_SHARE * (sizes @ sizes) / sizes.sum())
    return bool(((sizes >= LEAST_SIZE) & (sizes < limit)).any())


def _halves_a_cluster(points: Points, codes: Codes) -> bool:
    """Whether two of many clusters are entangled, while the usual one stands wholly apart."""
    codes = noise_as_cluster(codes)
    # The neighbours of a smaller cluster must reach into others.
    large = np.bincount(codes) > communities.NEIGHBOURS
    if large.sum() < MANY:
        return False
    _, neighbours = communities.neighbours(points)
    links = Links(codes, neighbours, points.shared(communities.edge_weights))
    leaks = links.leaks[np.ix_(large, large)].max(axis=1)
    return bool(np.median(leaks) < APART and leaks.max() > ENTANGLED)


def _gives_plain_answer(pool: Pool) -> NDArray[np.bool_]:
    """Which candidates are the data's one cloud, or else its far-apart groups if each is one."""
    points = pool.points
    whole = np.array([not codes.any() for codes in pool.codes])
    if any(whole) and points.shared(is_one_cloud):
        return whole
    groups = points.shared(separate_groups)
    same = np.array([np.array_equal(codes, groups) for codes in pool.codes]) & ~whole
    if not same.any():
        return np.zeros_like(whole)
    sizes = np.bincount(groups)
    largest = [
        k for k in np.argsort(-sizes, kind="stable")[:TESTED_GROUPS] if sizes[k] >= LEAST_ROWS
    ]
    parts = (points.subset(np.flatnonzero(groups == k)) for k in largest)
    # Each test is a simulation, and among several one may fail by chance: try that one again.
    plain = all(part.coincide or is_one_cloud(part) or is_one_cloud(part, seed=1) for part in parts)
    return same if plain else np.zeros_like(whole)


def _sample_size(pool: Pool) -> int:
    if pool.summarised:
        return MOST_ROWS
    most_clusters = max(each.n_clusters for each in pool.candidates)
    return int(np.clip(ROWS_PER_CLUSTER * most_clusters, SAMPLE, MOST_ROWS))


def _explain(
    pool: Pool,
    network: Network,
    evidence: pd.DataFrame,
    merits: Floats,
    plain: NDArray[np.bool_],
    winner: int,
) -> str:
    """Say on what evidence the winner beats the best candidate that really differs from it."""
    ranked = best_first(np.where(merits > LAST, merits, np.nan), pool.candidates, len(merits))
    measured = (i for i in ranked if evidence.iloc[i].notna().all())
    codes = pool.codes
    others = (i for i in measured if similarity(codes[winner], codes[i], "adjusted_rand") <= ALIKE)
    runner_up = next(others, None)
    if merits[winner] <= LAST:
        text = "No candidate has two clusters of more than a few points; this one comes closest."
    elif runner_up is None:
        text = "Every other candidate is nearly the same, or has no two clusters of any size."
    elif plain[winner] and pool.candidates[winner].n_clusters > 1:
        text = "Every gap between its clusters is wider than they are, and each is a single cloud."
    elif plain[winner]:
        text = (
            "The data show no more structure than a null reference: one cloud with the same values "
            f"and correlations. The best way to slice it is {pool.candidates[runner_up].name!r}; "
            "k= forces a split."
        )
    else:
        lead = network.lead(evidence.iloc[[winner, runner_up]])
        text = _comparison(pool.candidates[runner_up].name, lead)
    if (n := pool.points.n) > (size := _sample_size(pool)):
        text += (
            f" The evidence comes from a fixed sample of {size:,} of the {n:,} points, so a "
            f"cluster of under about {5 * n // size:,} points goes unseen unless it lies "
            "far from the rest."
        )
    return text


def _comparison(runner_up: object, lead: dict[str, float]) -> str:
    parts = {topic: sum(lead[name] for name in names) for topic, names in EVIDENCE.items()}
    ranked = sorted(parts, key=lambda topic: -parts[topic])
    gains = [f"{topic} ({parts[topic]:+.1f})" for topic in ranked[:3] if parts[topic] >= 0.05]
    losses = [f"{topic} ({parts[topic]:+.1f})" for topic in ranked[:-3:-1] if parts[topic] <= -0.05]
    total = sum(lead.values())
    text = (
        f"Its merit is {total:.1f} above that of {runner_up!r}, the best candidate that really "
        f"differs: {'a close call' if total < CLEAR else 'a clear lead'}."
    )
    for side, reasons in (("For", gains), ("Against", losses)):
        text += f" {side} it: {'; '.join(reasons)}." if reasons else ""
    return text
