"""The three examples of the paper's section 3. They involve no index."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

from paperlib._engine import NOISE, Codes, Floats, Ints
from paperlib.datasets import Dataset
from paperlib.measures import similarity_table
from paperlib.methodology import paper_partitions
from paperlib.reproduction import published

ROUNDING = 1e-9


def resample_runs(runs: int, experiments: int, rng: np.random.Generator) -> Ints:
    """A row of ten runs for each experiment. Every run is used equally often, give or take one.

    Examples
    --------
    >>> samples = resample_runs(4, 2, np.random.default_rng(0))
    >>> samples.shape, np.bincount(samples.ravel()).tolist()
    ((2, 10), [5, 5, 5, 5])
    """
    repeated = np.resize(np.arange(runs), experiments * published.RUNS)
    return rng.permutation(repeated).reshape(experiments, published.RUNS)


def vi_of(reference: Codes, partitions: list[Codes]) -> Floats:
    """Each partition's variation of information from the reference, whose noise does not count."""
    return similarity_table(reference, partitions, ["vi"])["vi"].to_numpy(float)


def kmeans_vi(data: Dataset, ks: list[int], runs: int, seed: int, start: str) -> pd.DataFrame:
    """The VI of the experiment's partitions, with a row per run and a column per k."""
    made = [paper_partitions(data.X, ks, run, seed, start) for run in range(runs)]
    vi = vi_of(data.labels, [run[k] for run in made for k in ks])
    return pd.DataFrame(vi.reshape(runs, len(ks)), columns=ks)


def spheres_found(spheres: Dataset, start: str, samples: Ints) -> Ints:
    """In each experiment, the runs whose four clusters are exactly the spheres."""
    vi = kmeans_vi(spheres, [4], samples.max() + 1, 0, start)
    return np.asarray((vi[4].to_numpy()[samples] < ROUNDING).sum(axis=1))


def three_beats_two(letters: Dataset, start: str, samples: Ints) -> Ints:
    """In each experiment on T&U, the runs whose three clusters beat every run's two clusters."""
    vi = kmeans_vi(letters, [2, 3], samples.max() + 1, 0, start)
    best_of_two = vi[2].to_numpy()[samples].min(axis=1, keepdims=True)
    return np.asarray((vi[3].to_numpy()[samples] < best_of_two).sum(axis=1))


def figure_3(spheres: Dataset, runs: int, seed: int, start: str) -> tuple[Codes, Codes]:
    """Spheres in four clusters with two discs merged, and in five with them apart.

    The first is from the first run that merges two whole discs, or else the worst run. The second
    is the partition into five that comes closest to parting them and leaving the rest alone.
    """
    made = [paper_partitions(spheres.X, [4, 5], run, seed, start) for run in range(runs)]
    fours, fives = ([run[k] for run in made] for k in (4, 5))
    two_discs = len(spheres.X) // 2
    merged = [labels for labels in fours if np.bincount(labels).max() == two_discs]
    four = merged[0] if merged else fours[vi_of(spheres.labels, fours).argmax()]
    discs_apart = spheres.labels * spheres.n_clusters + four
    return four, fives[vi_of(discs_apart, fives).argmin()]


class SingleLinkage:
    """The cuts of a dataset by single linkage.

    Examples
    --------
    >>> SingleLinkage(Dataset("Pairs", [0, 1, 5, 6, 50], [0, 0, 1, 1, -1])).first_perfect()
    3
    """

    def __init__(self, data: Dataset) -> None:
        self.data, self.tree = data, linkage(data.X, "single")

    def cut(self, k: int) -> Codes:
        return np.asarray(fcluster(self.tree, k, "maxclust"))

    def is_perfect(self, k: int) -> bool:
        """Whether the points that are not noise are grouped exactly as in the reference."""
        kept = self.data.labels != NOISE
        cut = self.cut(k)[kept].tolist()
        pairs = set(zip(self.data.labels[kept].tolist(), cut, strict=True))
        return len(pairs) == len(set(cut)) == self.data.n_clusters

    def first_perfect(self) -> int:
        """The fewest clusters of a perfect cut. If there is none, the number of points."""
        least = self.data.n_clusters
        most = least + int(np.sum(self.data.labels == NOISE))
        return next(filter(self.is_perfect, range(least, most + 1)), len(self.data.X))

    def is_as_in_figure_1(self) -> bool:
        """Four clusters are three discs joined, one disc, and two stray points. Ten are perfect."""
        cut, labels = self.cut(4), self.data.labels
        strays = np.sum(np.bincount(cut)[cut[labels == NOISE]] == 1)
        discs = {tuple(np.unique(labels[(cut == c) & (labels != NOISE)])) for c in np.unique(cut)}
        joined = strays == 2 and sorted(map(len, discs)) == [0, 1, 3]
        return bool(joined) and self.first_perfect() == published.LINKAGE_K
