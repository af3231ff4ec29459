"""Plain `select(X)` beside other ways to find the clusters, in time and adjusted Rand index."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

import paperlib
from benchmarks.inputs import Input, Topics
from benchmarks.real import evoc, kmeans_by_silhouette, reduced
from benchmarks.timing import timed
from notebooks.recommended.training.real import read_folder

SMALL, LARGE, MAPPED = Input(2000, 12, 6), Topics(100_000, 384, 120), Topics(1_000_000, 384, 120)
TEXTBOOK = {"k-means by silhouette": kmeans_by_silhouette}
WARM_UP_ROWS = 5000
PROGRAM = """
import sys, time, numpy, paperlib
X = numpy.load(sys.argv[1], mmap_mode="r")
start = time.perf_counter()
labels = paperlib.select(X).labels
print(time.perf_counter() - start)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
numpy.save(sys.argv[2], labels)
"""


def select(X: Any) -> Any:
    return paperlib.select(X).labels


def approximate_leiden(X: Any) -> Any:
    import igraph
    from pynndescent import NNDescent

    neighbours, _ = NNDescent(reduced(X, 50), n_neighbors=15, n_jobs=-1).neighbor_graph
    edges = np.column_stack([np.arange(len(X)).repeat(14), neighbours[:, 1:].ravel()])
    return igraph.Graph(len(X), edges).community_leiden("modularity").membership


def side_by_side(
    title: str, X: Any, truth: Any, peers: dict[str, Callable[[Any], Any]]
) -> Iterator[dict[str, Any]]:
    def measure(name: str, tool: Callable[[Any], Any]) -> tuple[str, float]:
        tool(X[:WARM_UP_ROWS])  # nobody's compile time counts here
        seconds, labels = timed(partial(tool, X), 3 if len(X) <= WARM_UP_ROWS else 1)
        quality = "" if truth is None else f" ({adjusted_rand_score(truth, labels):.2f})"
        return name + quality, seconds

    name, seconds = measure("`select(X)`", select)
    row = {"name": name, "input": title, "seconds": seconds, "target": 2}
    for peer, peer_seconds in map(measure, peers, peers.values()):
        yield row | {"peer": peer, "peer_seconds": peer_seconds}


def run() -> Iterator[dict[str, Any]]:
    yield from side_by_side(str(SMALL), SMALL.X, SMALL.labels, TEXTBOOK)
    told = KMeans(LARGE.K, random_state=0).fit_predict
    peers = {"k-means told K": told, "EVoC": evoc, "PCA, pynndescent, Leiden": approximate_leiden}
    yield from side_by_side(str(LARGE), LARGE.X, LARGE.labels, peers)


def run_real(folder: str) -> Iterator[dict[str, Any]]:
    """Every dense dataset of that size, with tables as z-scores.

    The rule was fitted on these, so its quality is left to `benchmarks.real`, which refits it.
    """
    for data in read_folder(folder):
        n, P = data.X.shape
        if 2000 <= n <= 3000 and 12 <= P <= 384 and not issparse(data.X):
            X = scale(data.X.astype(float)) if data.kind == "table" else data.X
            name = data.name.removeprefix(f"{data.kind}-").replace("_", " ")
            yield from side_by_side(f"{name}, {n:,} × {P}", X, None, TEXTBOOK)


def run_mapped() -> Iterator[dict[str, Any]]:
    """A million rows from a memory-mapped file, in a process of its own."""
    with TemporaryDirectory() as folder:
        data, labels = Path(folder, "X.npy"), Path(folder, "labels.npy")
        np.save(data, MAPPED.X)
        output = subprocess.check_output([sys.executable, "-c", PROGRAM, data, labels])
        quality = adjusted_rand_score(MAPPED.labels, np.load(labels))
    seconds, kib = map(float, output.split())
    yield {
        "name": f"`select(X)` ({quality:.2f}), memory beyond the mapped file",
        "input": str(MAPPED),
        "seconds": seconds,
        "gib": kib / 2**20 - MAPPED.X.nbytes / 2**30,
        "most_seconds": 60,
        "most_gib": 1,
    }
