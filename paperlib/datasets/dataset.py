"""Points together with the partition that is taken to be right."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from paperlib._engine import (
    NOISE,
    Floats,
    Ints,
    check_aligned,
    check_data,
    count_clusters,
    encode_labels,
)


class Dataset:
    """Points and their reference labels.

    Parameters
    ----------
    name : str
        What tables call the dataset.
    X : array-like of shape (n_points, n_features)
        The points.
    labels : array-like of shape (n_points,)
        The reference partition, with -1 for noise. It is stored as codes 0, 1, ...
    n_clusters : int, optional
        The right number of clusters. By default, the number in `labels`.
    factors : dict, optional
        Properties to group results by, such as ``{"overlap": True}``.
    references : sequence of array-like, optional
        Every acceptable reference partition. It is stored with `labels` first.

    Examples
    --------
    >>> from paperlib import Dataset
    >>> Dataset("Pairs", [[0], [1], [10], [11], [50]], [7, 7, 3, 3, -1])
    <Dataset Pairs: 5 points, 1 features, 2 clusters>
    """

    def __init__(
        self,
        name: str,
        X: ArrayLike,
        labels: ArrayLike,
        n_clusters: int | None = None,
        factors: Mapping[str, Any] | None = None,
        references: Sequence[ArrayLike] = (),
    ) -> None:
        check_aligned(X, labels, *references)
        self.name = name
        self.X = check_data(X)
        self.labels = encode_labels(labels, len(self.X))
        self.n_clusters = count_clusters(self.labels) if n_clusters is None else n_clusters
        self.factors = dict(factors or {})
        others = (encode_labels(reference, len(self.X)) for reference in references)
        self.references = (self.labels, *(r for r in others if not np.array_equal(r, self.labels)))

    def __repr__(self) -> str:
        points, features = self.X.shape
        size = f"{points} points, {features} features, {self.n_clusters} clusters"
        return f"<Dataset {self.name}: {size}>"


def with_noise(name: str, X: Floats, labels: Ints, factors: Mapping[str, Any] = {}) -> Dataset:
    """A dataset whose rows beyond the last label are noise."""
    labels = np.pad(labels, (0, len(X) - len(labels)), constant_values=NOISE)
    return Dataset(name, X, labels, factors=factors)
