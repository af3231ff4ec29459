"""Every index and measure beside every peer that has it, on inputs of several shapes."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Any

import paperlib
from benchmarks.inputs import Input
from benchmarks.peers import PEERS
from benchmarks.timing import timed
from paperlib.indices.registry import ALL_CENTROIDS, CENTROIDS, REGISTRY, SCATTER

INPUTS = [
    Input(300, 2, 3),
    Input(5000, 2, 5),
    Input(5000, 8, 4, unbalanced=True, tied=True),
    Input(5000, 32, 30, unbalanced=True),
    Input(1000, 768, 4),
    Input(200_000, 2, 10),
    Input(200_000, 16, 100),
]
MOST_FOR_PAIRS = 10_000  # beyond this, peers take minutes for an index over all pairs
AGREE = 1e-5  # clusterCrit keeps some terms in single precision
OVER_CENTROIDS = {CENTROIDS, ALL_CENTROIDS, SCATTER}  # these never look at pairs of points


def compare(name: str, data: Input, packages: tuple[str, ...] = ()) -> Iterator[dict[str, Any]]:
    """A row per peer, or one without a peer. `agrees` is None where values need not."""
    if name in REGISTRY:
        call = partial(paperlib.score, data.X, data.labels, name)
    else:
        call = partial(paperlib.similarity, data.labels, data.other, name)
    ours = timed(call, at_least=3)
    row = {"name": name, "input": str(data), "seconds": ours.seconds}
    peers = [peer for peer in PEERS[name] if peer.package in packages or not packages]
    # clusterCrit visits every pair of points, whatever it is asked for.
    peers = [peer for peer in peers if peer.package != "clusterCrit" or data.n <= MOST_FOR_PAIRS]
    if math.isnan(ours.value):  # a singular scatter matrix: there is nothing to compare
        return
    results = [(peer, peer.run(data)) for peer in peers]
    # A peer whose determinant overflows has no answer, and so no time.
    answers = [(peer, theirs) for peer, theirs in results if not math.isnan(theirs.value)]
    if not answers:
        yield row
    for peer, theirs in answers:
        agrees = None
        if peer.factor and not (peer.ties_differ and data.tied):
            agrees = math.isclose(ours.value, peer.factor * theirs.value, rel_tol=AGREE)
        yield row | {"peer": peer.package, "peer_seconds": theirs.seconds, "agrees": agrees}


def run() -> Iterator[dict[str, Any]]:
    for data in INPUTS:
        affordable = [
            name
            for name, index in REGISTRY.items()
            if data.n <= MOST_FOR_PAIRS or set(index.uses) <= OVER_CENTROIDS
        ]
        for name in [*affordable, *paperlib.list_measures().index]:
            yield from compare(name, data)
