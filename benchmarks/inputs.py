"""Seeded inputs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfTransformer


@dataclass(frozen=True)
class Input:
    """n points with P features in K overlapping Gaussian clusters."""

    n: int
    P: int
    K: int
    unbalanced: bool = False  #: the k-th cluster's share falls as 1/k
    tied: bool = False  #: coordinates are whole numbers, so that most distances tie
    shift: float = 0.0

    def __str__(self) -> str:
        traits = ["unbalanced"] * self.unbalanced + ["tied"] * self.tied
        traits += [f"shifted by {self.shift:g}"] * bool(self.shift)
        return ", ".join([f"{self.n:,} × {self.P:,}", f"K = {self.K}", *traits])

    @cached_property
    def labels(self) -> NDArray[np.int64]:
        weights = np.arange(1.0, self.K + 1) ** -float(self.unbalanced)
        ends = weights.cumsum() / weights.sum() * self.n
        return np.random.default_rng(0).permutation(ends.searchsorted(np.arange(self.n), "right"))

    @cached_property
    def X(self) -> NDArray[np.float64]:
        rng = np.random.default_rng(1)
        X = rng.normal(size=(self.n, self.P))
        X += rng.normal(0, 2 * self.K ** (1 / self.P), (self.K, self.P))[self.labels]
        return (X.round() if self.tied else X) + self.shift

    @cached_property
    def other(self) -> NDArray[np.int64]:
        """A second partition, with a third of the labels redrawn."""
        rng = np.random.default_rng(2)
        return np.where(rng.random(self.n) < 1 / 3, rng.integers(0, self.K, self.n), self.labels)


@dataclass(frozen=True)
class Documents(Input):
    """Sparse tf-idf of n documents over P words, on K topics. Word counts follow Zipf's law."""

    length: int = 120

    def __str__(self) -> str:
        return f"{super().__str__()}, sparse tf-idf"

    @cached_property
    def X(self) -> csr_matrix:
        rng, frequencies = np.random.default_rng(1), 1 / np.arange(1, self.P + 1)
        words = rng.choice(self.P, (self.n, self.length), p=frequencies / frequencies.sum())
        # Half the words are common to all topics. For the others, each topic has its own order.
        words[:, ::2] = (words[:, ::2] + self.labels[:, None] * (self.P // self.K)) % self.P
        rows = np.repeat(np.arange(self.n), self.length)
        counts = csr_matrix((np.ones(words.size), (rows, words.ravel())), (self.n, self.P))
        return TfidfTransformer().fit_transform(counts)


@dataclass(frozen=True)
class Topics(Input):
    """Like sentence embeddings: unit vectors in float32, each topic with directions of its own."""

    unbalanced: bool = True

    def __str__(self) -> str:
        return f"{super().__str__()}, float32 unit vectors"

    @cached_property
    def X(self) -> NDArray[np.float32]:
        rng, X = np.random.default_rng(1), np.empty((self.n, self.P), np.float32)
        for topic in range(self.K):
            members = np.flatnonzero(self.labels == topic)
            centre, *directions = rng.standard_normal((9, self.P), np.float32)
            rows = rng.standard_normal((len(members), self.P), np.float32) + centre
            rows += 0.2 * rng.standard_normal((len(members), 8), np.float32) @ directions
            X[members] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        return X
