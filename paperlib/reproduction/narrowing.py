"""Every experiment that the paper's words allow, narrowed by evidence that involves no index.

The rule, which was fixed before any index was computed on these drawings:

1. Draw each group of datasets `N_DRAWINGS` times within `RANGES`. The drawings take turns through
   every start of k-means in `STARTS`, with features scaled and unscaled. A real dataset has one
   "drawing" for each of these.
2. Redraw the points, at most `MAX_REDRAWS` times, until the clusters are separated and Noisy is
   cut as in Figure 1.
3. A drawing is allowed if that succeeds, and if each count of Table 3 and of section 3 lies in
   the central 95% of its ten-run experiments. A start is allowed if it leaves a drawing of every
   group.
4. The default drawing is the allowed one under which those counts are likeliest, among those with
   the library's default start and scaling.
"""

from dataclasses import asdict, dataclass, replace
from itertools import chain, product
from math import isqrt

import numpy as np
import pandas as pd
from scipy.stats import binom

from paperlib._engine import Floats, Ints, count_clusters
from paperlib.datasets import Dataset, load_dataset, scale
from paperlib.datasets.paper import Arcs, Discs, Drawing, Letters, Mesh, draw_synthetic
from paperlib.methodology import paper_partitions
from paperlib.reproduction import examples, published

N_DRAWINGS = 240
MAX_REDRAWS = 200
RUNS = 100  # of k-means on each drawing
EXPERIMENTS = 2000  # resampled from those runs
TAIL = 0.025
STARTS = ("random", "box", "partition")
SCALINGS = ("minmax", "raw")
SETTINGS = list(product(SCALINGS, STARTS))

#: datasets that the paper bases on one another share a drawing
GROUPS = {
    "Four discs": ["Spheres", "Noisy", "Density", "Size"],
    **{name: [name] for name in ("3x3", "Arcs", "T&U", "Iris", "Glass", "Ecoli")},
}
KINDS = {"Four discs": Discs, "3x3": Mesh, "Arcs": Arcs, "T&U": Letters}
#: the least and the most of each quantity; None is yes or no
RANGES: dict[str, dict[str, tuple[float, float] | None]] = {
    "Four discs": {
        "gap": (0.25, 2.5),
        "gaussian": None,
        "noise_margin": (0, 1),
        "dense_diameter": (0.2, 0.8),
        "dense_diagonal": None,
        "large_diagonal": None,
    },
    "3x3": {"gap": (0.25, 2.5), "gaussian": None},
    "Arcs": {
        "degrees": (90, 180),
        "step": (0.3, 0.95),
        "jitter": (0, 0.03),
        "stretch": (0.5, 2.5),
        "diagonal": None,
    },
    "T&U": {
        "gap": (0.25, 2),
        "gap_below": (0.25, 3),
        "gap_above": (0.25, 3),
        "depth": (1, 6),
        "bar": (0.5, 1.3),
    },
}


@dataclass(frozen=True)
class Version:
    """A group's datasets as the authors may have had them, and their start of k-means."""

    group: str
    number: int
    seed: int = 0  # of the points

    @property
    def scaling(self) -> str:
        return SETTINGS[self.number % len(SETTINGS)][0]

    @property
    def start(self) -> str:
        return SETTINGS[self.number % len(SETTINGS)][1]

    @property
    def drawing(self) -> Drawing | None:
        if self.group not in KINDS:
            return None
        rng = np.random.default_rng([list(KINDS).index(self.group), self.number])
        values = {
            name: round(rng.uniform(*limits), 2) if limits else bool(rng.integers(2))
            for name, limits in RANGES[self.group].items()
        }
        drawing: Drawing = KINDS[self.group](**values, seed=self.seed)
        return drawing

    def dataset(self, name: str) -> Dataset:
        drawing = self.drawing
        data = draw_synthetic(name, drawing=drawing) if drawing else load_dataset(name)
        return Dataset(name, scale(data.X, self.scaling), data.labels, data.n_clusters)


def every_version() -> list[Version]:
    """The family, before any narrowing."""
    return [
        Version(group, number)
        for group in GROUPS
        for number in range(N_DRAWINGS if group in KINDS else len(SETTINGS))
    ]


def examine(version: Version) -> pd.DataFrame:
    """Set a version against the published facts that involve no index.

    Returns
    -------
    DataFrame
        A row per fact: our ``mean`` count in ten runs, the ``chance`` of exactly the published
        one, and whether that ``fits``. It is empty if the clusters are never separated.
    """
    found = _with_fitting_points(version)
    if found is None:
        return pd.DataFrame()
    rows = {}
    samples = examples.resample_runs(RUNS, EXPERIMENTS, np.random.default_rng(0))
    for name in GROUPS[found.group]:
        data = found.dataset(name)
        failures = binom.pmf(range(published.RUNS + 1), published.RUNS, _failure_rate(data, found))
        rows[name, "Table 3"] = _against(published.assumption_failures()[name], failures)
        if name == "Noisy":
            cut = examples.SingleLinkage(data).is_as_in_figure_1()
            rows[name, "Figure 1"] = {"mean": np.nan, "chance": float(cut), "fits": cut}
        if name == "T&U":
            counts = examples.three_beats_two(data, found.start, samples)
            rows[name, "Figure 2"] = _against(published.THREE_BEATS_TWO, _shares(counts))
        if name == "Spheres":
            counts = examples.spheres_found(data, found.start, samples)
            rows[name, "Figure 3"] = _against(published.SPHERES_FOUND, _shares(counts))
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis(["dataset", "fact"])
    key = pd.DataFrame([asdict(found)] * len(table))
    return key.join(table.reset_index())


def _with_fitting_points(version: Version) -> Version | None:
    """The first points that are separated and, if any are, cut as in Figure 1."""
    if version.group not in KINDS:
        return version
    names = GROUPS[version.group]
    redrawn = [replace(version, seed=seed) for seed in range(MAX_REDRAWS)]

    def separated(each: Version) -> bool:
        clean = (each.dataset(name) for name in names if name != "Noisy")
        return all(examples.SingleLinkage(data).is_perfect(data.n_clusters) for data in clean)

    def as_in_figure_1(each: Version) -> bool:
        return examples.SingleLinkage(each.dataset("Noisy")).is_as_in_figure_1()

    preferred = filter(as_in_figure_1, redrawn if "Noisy" in names else [])
    return next(filter(separated, chain(preferred, redrawn)), None)


def _failure_rate(data: Dataset, version: Version) -> float:
    """How often the partition with the least VI has the wrong number of clusters."""
    ks = list(range(2, isqrt(len(data.X)) + 1))
    runs = [paper_partitions(data.X, ks, run, 0, version.start) for run in range(RUNS)]
    made = [labels for run in runs for labels in run.values()]
    vi = examples.vi_of(data.labels, made).reshape(RUNS, len(ks))
    best = vi <= vi.min(axis=1, keepdims=True) + examples.ROUNDING
    right_k = np.reshape(list(map(count_clusters, made)), vi.shape) == data.n_clusters
    return float(np.mean(~(best & right_k).any(axis=1)))


def _shares(counts: Ints) -> Floats:
    return np.bincount(counts, minlength=published.RUNS + 1) / len(counts)


def _against(count: int, chances: Floats) -> dict[str, float]:
    """A published count against the chances of the counts 0 to 10."""
    fits = min(chances[: count + 1].sum(), chances[count:].sum()) >= TAIL
    mean = float(chances @ np.arange(len(chances)))
    return {"mean": round(mean, 2), "chance": round(chances[count], 4), "fits": fits}


def narrow(facts: pd.DataFrame) -> pd.DataFrame:
    """Apply steps 3 and 4 to the tables from `examine`.

    Returns
    -------
    DataFrame
        A row per ``version``: whether it is ``allowed``, and whether it is its group's ``default``.
    """
    by_version = facts.groupby(["group", "number", "seed"], sort=False)
    table = by_version.agg(likelihood=("chance", "prod"), allowed=("fits", "all"))
    found = [Version(*key) for key in table.index.tolist()]
    table = table.reset_index().assign(
        version=pd.Series(found),
        start=[each.start for each in found],
        scaling=[each.scaling for each in found],
    )
    groups_left = table[table["allowed"]].groupby("start")["group"].nunique()
    table["allowed"] &= table["start"].map(groups_left) == len(GROUPS)
    eligible = table.query("allowed and start == 'random' and scaling == 'minmax'")
    table["default"] = table.index.isin(eligible.groupby("group")["likelihood"].idxmax())
    return table
