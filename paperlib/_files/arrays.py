"""NumPy's and SciPy's own files. They hold nothing but features, so nothing is guessed."""

from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from paperlib._files.features import Features
from paperlib._files.formats import read_table
from paperlib._files.labels import label_column, read_labels
from paperlib._files.table import Table

ARRAYS = (".npy", ".npz")
NUMBER_KINDS = "biuf"  # NumPy's booleans, integers and floats


def read_array(path: Path, label_files: list[Path], transpose: bool) -> tuple[Table, Features]:
    """A table with a record for each row and no columns to write back, and the array itself."""
    values = _load(path)
    if values.ndim == 1 and isinstance(values, np.ndarray):
        values = values[:, np.newaxis]
    if values.ndim != 2 or values.dtype.kind not in NUMBER_KINDS:
        raise ValueError(
            f"{path.name} holds {values.dtype} in the shape {values.shape}, not rows of numbers."
        )
    values = values.T if transpose else values
    n = values.shape[0]
    table = Table(pd.DataFrame(index=range(n)))
    labels = {str(file): _labels(file) for file in label_files}
    return table, Features(values, table.cells, [], np.ones(n, bool), labels, left_out={}, notes=[])


def _load(path: Path) -> Any:
    """Neither call runs a pickle."""
    from scipy.sparse import load_npz

    sparse = path.suffix.lower() == ".npz"
    try:
        return load_npz(path) if sparse else np.lib.format.open_memmap(path, "r")
    except (ValueError, KeyError, EOFError, BadZipFile) as error:
        saved_by = "a matrix from scipy.sparse.save_npz" if sparse else "numbers from numpy.save"
        raise ValueError(f"{path.name} does not hold {saved_by}, or is damaged.") from error


def _labels(path: Path) -> list[Any]:
    """From a vector, from a table's only column, or from its column of labels."""
    if path.suffix.lower() == ".npy":
        return list(np.atleast_1d(np.squeeze(_load(path))).tolist())
    table = read_table(path)
    [position] = [0] if len(table.names) == 1 else table.find([label_column(table)])
    if (gaps := table.text(position).isna()).any():
        raise ValueError(f"{path.name}: {table.where(np.argmax(gaps), position)} has no label.")
    return read_labels(table, position, np.ones(len(gaps), bool))
