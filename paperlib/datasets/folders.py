"""Benchmark batteries on disk, in the layout of Gagolewski's (2022) suite."""

import glob
import os
import re
from pathlib import Path

import numpy as np

from paperlib._engine import Floats, check_data
from paperlib.datasets.dataset import Dataset


def load_folder(folder: str | os.PathLike[str]) -> list[Dataset]:
    """Load every dataset in a folder and its subfolders.

    ``NAME.data`` is a matrix with whitespace between the numbers. ``NAME.labels0``,
    ``NAME.labels1`` and so on are its reference labelings, one integer per point, where 0 marks
    noise. Any of them may end in ``.gz``. A dataset is named by its path, such as
    ``"sipu/flame"``, and the folder that holds it becomes the factor ``"battery"``.

    Examples
    --------
    >>> import tempfile
    >>> import numpy as np
    >>> from paperlib.datasets import load_folder
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     np.savetxt(f"{folder}/line.data", [0, 1, 10, 11, 50])
    ...     np.savetxt(f"{folder}/line.labels0", [1, 1, 2, 2, 0], "%d")
    ...     (line,) = load_folder(folder)
    >>> line.name, line.n_clusters, line.labels.tolist()
    ('line', 2, [0, 0, 1, 1, -1])
    """
    root = Path(folder).resolve()
    # Archives from macOS hold a hidden twin of each file.
    files = sorted([*root.rglob("[!.]*.data"), *root.rglob("[!.]*.data.gz")])
    if not files:
        raise ValueError(f"{folder} holds no NAME.data or NAME.data.gz file.")
    return [load_matrix(file, root) for file in files]


def load_matrix(file: Path, root: Path) -> Dataset:
    """One dataset of a battery, named by its path from ``root``."""
    stem = file.name.removesuffix(".gz").removesuffix(".data")
    if not (labelings := labelings_of(file)):
        raise ValueError(f"{file} has no reference labels: {stem}.labels0 is missing.")
    X = _read(file)
    references = []
    for path in labelings:
        labels = _read(path).ravel()
        if len(labels) != len(X):
            raise ValueError(f"{path} has {len(labels)} labels for {len(X)} points.")
        if (labels % 1).any():
            raise ValueError(f"{path} has a label that is not a whole number.")
        if (labels == 0).any() and (labels < 0).any():
            raise ValueError(f"{path} has labels below 0, but 0 is noise. Number clusters from 1.")
        references.append(np.maximum(labels, 0).astype(np.int64) - 1)
    name, factors = (file.parent / stem).relative_to(root).as_posix(), {"battery": file.parent.name}
    return Dataset(name, X, references[0], factors=factors, references=references)


def labelings_of(file: Path) -> list[Path]:
    """The files of reference labels beside a matrix, in the order of their numbers."""
    stem = file.name.removesuffix(".gz").removesuffix(".data")
    numbered = [
        (int(match[1]), path)
        for path in file.parent.glob(f"{glob.escape(stem)}.labels*")
        if (match := re.search(r"\.labels(\d+)(\.gz)?$", path.name))  # and so no backup copies
    ]
    return [path for _, path in sorted(numbered)]


def _read(path: Path) -> Floats:
    try:
        if not path.stat().st_size:
            raise ValueError("it is empty.")
        return check_data(np.loadtxt(path, ndmin=2, encoding="utf-8-sig"))
    except (ValueError, OSError, EOFError) as error:
        raise ValueError(f"Cannot read {path}: {error}") from error
