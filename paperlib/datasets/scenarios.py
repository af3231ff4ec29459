"""Generated data for studying CCR-CV. Neither paper publishes its points, so these are our own."""

import numpy as np

from paperlib.datasets.dataset import Dataset, with_noise
from paperlib.datasets.shapes import shapes_suite
from paperlib.datasets.suites import factorial_suite

_FIVE = [(0, 0), (14, 2), (27, -1), (5, 15), (21, 16)]

# Centres, sizes and standard deviations of Gaussian clusters, and the share of noise added.
_SCENARIOS = {
    "Well separated": (_FIVE, [200] * 5, [1] * 5, 0),
    "Noise": (_FIVE, [200] * 5, [1] * 5, 0.05),
    "Density": ([(0, 0), (12, 0), (12, 10)], [500, 100, 50], [1] * 3, 0),
    "Subclusters": ([(0, 0), (5, 2), (25, 0), (27, 5), (12, 22)], [200] * 5, [1] * 5, 0),
    "Skewed": ([(0, 0), (15, 5), (15, -5)], [1000, 50, 50], [3.5, 0.8, 0.8], 0),
}


def liu_scenarios(seed: int = 0) -> list[Dataset]:
    """Five plane datasets, each with one of the difficulties that Liu et al. (2010) describe.

    Examples
    --------
    >>> from paperlib.datasets import liu_scenarios
    >>> {dataset.name: dataset.n_clusters for dataset in liu_scenarios()}
    {'Well separated': 5, 'Noise': 5, 'Density': 3, 'Subclusters': 5, 'Skewed': 3}
    """
    datasets = []
    for name, (centres, sizes, spreads, noise) in _SCENARIOS.items():
        rng = np.random.default_rng(seed)  # afresh, so that Noise adds to the same clusters
        labels = np.repeat(np.arange(len(sizes)), sizes)
        X = rng.normal(np.array(centres)[labels], np.array(spreads)[labels, None])
        strays = rng.uniform(X.min(axis=0), X.max(axis=0), (round(noise * len(X)), 2))
        datasets.append(with_noise(name, np.vstack([X, strays]), labels))
    return datasets


def twelve_generated(seed: int = 0) -> list[Dataset]:
    """Four sets of Gaussian clusters from the factorial suite, and the eight plane shapes.

    Examples
    --------
    >>> from paperlib.datasets import twelve_generated
    >>> [dataset.name for dataset in twelve_generated()][3:6]
    ['Overlapping, noisy', 'Rings', 'Arcs']
    """
    chosen = {}
    for dataset in factorial_suite(1, seed):
        factors = dataset.factors
        if (factors["clusters"], factors["features"], factors["density_ratio"]) == (4, 2, 1):
            spacing = "Overlapping" if factors["overlap"] else "Apart"
            chosen[spacing + (", noisy" if factors["noise"] else "")] = dataset
    for dataset in shapes_suite(1, seed):
        if (dataset.factors["features"], dataset.factors["noise"]) == (2, 0):
            chosen[dataset.factors["shape"].capitalize()] = dataset
    return [Dataset(name, dataset.X, dataset.labels) for name, dataset in chosen.items()]
