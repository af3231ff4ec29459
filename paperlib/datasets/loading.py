"""Any shipped dataset, by name."""

from paperlib.datasets.dataset import Dataset
from paperlib.datasets.paper import SYNTHETIC, draw_synthetic
from paperlib.datasets.real import REAL, load_real

SHIPPED = SYNTHETIC + REAL


def load_dataset(name: str, *, separation: float = 1.0, seed: int = 0) -> Dataset:
    """Load a dataset by name, unscaled. Nothing is downloaded.

    Parameters
    ----------
    name : str
        One of the 2011 paper's ten (Spheres, Noisy, Density, Size, 3x3, Arcs, T&U, Iris, Glass,
        Ecoli), or another of the thirty real ones in `paperlib.datasets.REAL`.
    separation : float, default=1.0
        Multiplies the space between the clusters of a synthetic dataset.
    seed : int, default=0
        Draws the points of a synthetic dataset.

    Examples
    --------
    >>> from paperlib import load_dataset
    >>> load_dataset("Iris")
    <Dataset Iris: 150 points, 4 features, 3 clusters>
    """
    if name in SYNTHETIC:
        return draw_synthetic(name, separation, seed)
    if name in REAL:
        return load_real(name)
    raise ValueError(f"Unknown dataset {name!r}. Choose from {', '.join(SHIPPED)}.")
