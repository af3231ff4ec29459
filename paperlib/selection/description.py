"""Each cluster in words: how firm it is, and which columns set it apart."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from paperlib._engine import NOISE, Codes, Floats, Ints
from paperlib._engine.labels import noise_as_cluster
from paperlib._engine.rows import random_rows
from paperlib.clustering import Candidate
from paperlib.preparation import Data
from paperlib.preparation.tables import take_rows
from paperlib.selection import tallies
from paperlib.selection.criterion import Judgement, Pool

ROWS = 5000
TRAITS = 3
NOTABLE = 0.5  # the least difference from the other rows, in standard deviations


def describe_clusters(
    pool: Pool, winner: int, labels: Any, data: Data, rows: Ints, judgement: Judgement
) -> pd.DataFrame:
    """A row per cluster of the final ``labels``. The pool's points are these ``rows``."""
    some = np.sort(random_rows(pool.points.n, ROWS))
    chosen = Candidate("", labels[rows[some]])
    found, first = np.unique(chosen.codes, return_index=True)
    about = {"firmness": _firmness(pool, winner, some, chosen.codes)[: chosen.n_clusters]}
    if judgement.by_cluster:  # refining may have moved some rows from one cluster to another
        overlaps = pd.crosstab(chosen.codes, pool.candidates[winner].codes[some])
        codes = overlaps.idxmax(axis=1).to_numpy()[found != NOISE]
        about |= {name: values[winner][codes] for name, values in judgement.by_cluster.items()}
    about["set apart by"] = np.full(chosen.n_clusters, "", object)
    if data.table is not None and chosen.n_clusters > 1:
        values, names, is_flag = data.preparation.describing(take_rows(data.table, rows[some]))
        about["set apart by"] = _traits(values, names, is_flag, chosen.codes)
    return pd.DataFrame(about, chosen.labels[first[found != NOISE]])


def _firmness(pool: Pool, winner: int, rows: Ints, codes: Codes) -> Floats:
    """Each cluster's Jaccard index with its best match from another algorithm: their median."""
    own, others = pool.candidates[winner].algorithm_name, defaultdict(list)
    for position, each in enumerate(pool.candidates):
        if position != winner and each.n_clusters > 1:
            others[each.algorithm_name].append(noise_as_cluster(each.codes)[rows])
    if own:  # its other numbers of clusters are no second opinion
        others.pop(own, None)
    codes = noise_as_cluster(codes)
    if not others or codes.max() == 0:
        return np.full(codes.max() + 1, np.nan)
    best = [tallies.matches(codes, np.array(each))[1].max(axis=0) for each in others.values()]
    return np.asarray(np.median(best, axis=0))


def _traits(values: Any, names: list[str], is_flag: list[bool], codes: Codes) -> Any:
    """For each cluster, the columns whose means differ most from those of the other rows."""
    clustered = np.flatnonzero(codes != NOISE)
    members = csr_array(
        (np.ones(len(clustered)), (codes[clustered], clustered)),
        shape=(codes.max() + 1, len(codes)),
    )
    if isinstance(values, np.ndarray):
        origin, known = np.nan_to_num(np.fmin.reduce(values)), ~np.isnan(values)
        values = np.nan_to_num(values - origin)
        sums, counts, total = members @ values, members @ known, known.sum(axis=0)
    else:
        origin, values = 0, csr_array(values, dtype=np.float64)
        sums, counts, total = (members @ values).toarray(), members.sum(axis=1)[:, None], len(codes)
    with np.errstate(all="ignore"):
        overall = values.sum(axis=0) / total
        spread = np.sqrt((values * values).sum(axis=0) / total - overall**2)
        inside, outside = sums / counts, (overall * total - sums) / (total - counts)
        effects = np.nan_to_num(np.abs(inside - outside) / spread, posinf=0)
    lacks_rare_category = (inside < outside) & is_flag & (outside < 0.5)
    effects[lacks_rare_category] = 0
    inside, outside, traits = inside + origin, outside + origin, []
    for k, effect in enumerate(effects):
        telling = [j for j in np.argsort(-effect, kind="stable")[:TRAITS] if effect[j] >= NOTABLE]
        traits.append(
            "; ".join(_trait(names[j], inside[k, j], outside[k, j], is_flag[j]) for j in telling)
        )
    return np.array(traits, object)


def _trait(name: str, inside: float, outside: float, is_flag: bool) -> str:
    if is_flag:
        return f"{name} ({inside:.0%}, others {outside:.0%})"
    decimals = max(0, 1 - int(np.floor(np.log10(abs(inside - outside) or 1))))
    side = "high" if inside > outside else "low"
    return f"{side} {name} ({inside:z,.{decimals}f}, others {outside:z,.{decimals}f})"
