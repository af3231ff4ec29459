"""Which other package computes what, under which name."""

import subprocess
import warnings
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
from clustpy.metrics.internal import cvnn_score, disco_score
from genieclust import cluster_validity, compare_partitions
from hdbscan.validity import validity_index
from permetrics import ClusteringMetric
from sklearn import metrics
from sklearn.neighbors import kneighbors_graph

from benchmarks.inputs import Input
from benchmarks.timing import Timed, timed


class Peer(NamedTuple):
    package: str
    run: Callable[[Input], Timed]
    factor: float | None  #: from its value to ours; None if its formula or tie rule differs
    ties_differ: bool  #: whether the values are equal only if no distances tie


PEERS: dict[str, list[Peer]] = defaultdict(list)
R_PACKAGES = ("clusterCrit", "clValid", "fpc")
WARM_UP = Input(300, 2, 3)  # a slow call is timed only once, so it must not be the first


@cache
def r_process() -> tuple["subprocess.Popen[str]", str]:
    """A running R, and its version of clusterCrit."""
    command = ["Rscript", str(Path(__file__).with_suffix(".R"))]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    return process, process.stdout.readline().strip()


def in_r(criteria: str, data: Input, labels: Any = None) -> Timed:
    """Time criteria, separated by spaces, in one call of clusterCrit; or one of clValid or fpc."""
    process, _ = r_process()
    columns = [*data.X.T, data.labels if labels is None else labels, data.other]
    with NamedTemporaryFile() as file:
        np.array(columns).tofile(file.name)
        print(
            file.name, data.n, data.P, *criteria.split(), sep="\t", file=process.stdin, flush=True
        )
        return Timed(*map(float, process.stdout.readline().split()))


def _quietly(call: Callable[[Input], Any], data: Input) -> Timed:
    with warnings.catch_warnings(action="ignore"):
        call(WARM_UP)
        return timed(partial(call, data))


def _add(
    package: str,
    find: Callable[[str], Callable[[Input], Any]],
    names: str,
    ties_differ: bool = False,
) -> None:
    """Register entries such as ``ours=theirs*factor``. A ``*`` alone means values may differ."""
    for entry in names.split():
        both, star, factor = entry.partition("*")
        ours, _, theirs = both.partition("=")
        call = find(theirs or ours)
        run = call if package in R_PACKAGES else partial(_quietly, call)
        to_ours = float(factor or 1) if factor or not star else None
        PEERS[ours].append(Peer(package, run, to_ours, ties_differ))


def _genieclust(name: str) -> Callable[[Input], Any]:
    if name.startswith("gdi"):
        return lambda d: cluster_validity.generalised_dunn_index(d.X, d.labels, *map(int, name[3:]))
    return lambda d: getattr(cluster_validity, f"{name}_index")(d.X, d.labels)


def _permetrics(name: str) -> Callable[[Input], Any]:
    options = {"use_modified": False, "use_normalized": False}  # the usual Dunn and K² det W
    return lambda d: getattr(ClusteringMetric(X=d.X, y_pred=d.labels), f"{name}_index")(**options)


def _accuracy(data: Input) -> float:
    """genieclust scales it to 0 for a share of 1 / K."""
    scaled = compare_partitions.normalized_pivoted_accuracy(data.labels, data.other)
    return (scaled * (data.K - 1) + 1) / data.K


def _modularity(data: Input) -> float:
    nearest = kneighbors_graph(data.X, 10, n_jobs=-1)
    clusters = [np.flatnonzero(data.labels == k).tolist() for k in range(data.K)]
    return nx.community.modularity(nx.from_scipy_sparse_array(nearest + nearest.T), clusters)


# Both packages halve the mean distance inside a cluster, which doubles five of these.
GDI = " ".join(f"gdi{i}{j}" + "*0.5" * (j == 2) for i in range(1, 6) for j in range(1, 4))

_add(
    "scikit-learn",
    lambda name: lambda d: getattr(metrics, f"{name}_score")(d.X, d.labels),
    "calinski_harabasz davies_bouldin silhouette",
)
_add(
    "scikit-learn",
    lambda name: lambda d: getattr(metrics, f"{name}_score")(d.labels, d.other),
    "rand adjusted_rand fowlkes_mallows nmi=normalized_mutual_info ami=adjusted_mutual_info",
)
_add(
    "genieclust",
    _genieclust,
    f"""calinski_harabasz davies_bouldin=negated_davies_bouldin*-1 trace_w=negated_wcss*-1
    dunn=gdi11 ball_hall=negated_ball_hall* silhouette silhouette_by_cluster=silhouette_w wcnn*
    dunn_owa=dunnowa* {GDI}""",
)
_add(
    "genieclust",
    lambda name: lambda d: getattr(compare_partitions, f"{name}_score")(d.labels, d.other),
    "rand adjusted_rand fowlkes_mallows=fm nmi=normalized_mi ami=adjusted_mi",
)
_add(
    "permetrics",
    _permetrics,
    """calinski_harabasz davies_bouldin silhouette dunn xie_beni* r_squared log_ss_ratio det_ratio
    log_det_ratio ksq_detw banfeld_raftery ball_hall* trace_w=sum_squared_error""",
)
_add(
    "permetrics",
    lambda name: lambda d: getattr(ClusteringMetric(d.labels, d.other), f"{name}_score")(),
    """rand adjusted_rand fowlkes_mallows jaccard precision recall czekanowski_dice kulczynski
    hubert=hubert_gamma phi mcnemar=mc_nemar* rogers_tanimoto russel_rao sokal_sneath1
    sokal_sneath2""",
)
_add(
    "genieclust",
    lambda name: lambda d: getattr(compare_partitions, name)(d.labels, d.other),
    "normalized_clustering_accuracy",
)
_add("genieclust", lambda _: _accuracy, "accuracy")
_add("ClustPy", lambda _: lambda d: disco_score(d.X, d.labels.copy()), "disco")
_add("ClustPy", lambda _: lambda d: cvnn_score(d.X, d.labels), "cvnn*")
_add("networkx", lambda _: _modularity, "modularity", ties_differ=True)
_add("clValid", lambda name: partial(in_r, name), "connectivity", ties_differ=True)
_add("fpc", lambda name: partial(in_r, name), "cvnn*")
_add("hdbscan", lambda _: lambda d: validity_index(d.X, d.labels), "dbcv*")
_add(
    "clusterCrit",
    lambda name: partial(in_r, name),
    f"""ball_hall banfeld_raftery c_index calinski_harabasz davies_bouldin dunn ksq_detw* pbm sd_dis
    log_ss_ratio mcclain_rao ratkowsky_lance sd_scat trace_w trace_wib wemmert_gancarski
    xie_beni=ray_turi xie_beni_by_point=xie_beni silhouette_by_cluster=silhouette scott_symons*
    gamma* g_plus* tau* det_ratio* log_det_ratio* s_dbw* point_biserial* {GDI}
    czekanowski_dice hubert* jaccard kulczynski mcnemar* phi* precision rand recall rogers_tanimoto
    russel_rao sokal_sneath1 sokal_sneath2 fowlkes_mallows=folkes_mallows""",
)
