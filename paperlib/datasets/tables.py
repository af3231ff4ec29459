"""A labelled dataset from the user's own table."""

import logging
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from paperlib._files.features import choose_features
from paperlib._files.formats import read_table
from paperlib._files.labels import label_column
from paperlib.datasets.dataset import Dataset


def read_dataset(
    path: str | PathLike[str],
    labels: str | None = None,
    *,
    columns: Sequence[str] | None = None,
    ignore: Sequence[str] | None = None,
    drop_missing: bool = False,
    **layout: Any,
) -> Dataset:
    """Read a table with reference labels. Columns that are left out are logged as a warning.

    Parameters
    ----------
    path : path
        A CSV, TSV, Excel, Parquet, ARFF or Orange file.
    labels : str, optional
        The column of labels. By default, the one that the file flags as the class, or the one
        named class, label, target or cluster, or else the only text column that repeats.
    columns, ignore : list of str, optional
        Use exactly these features, or leave these out.
    drop_missing : bool
        Leave out rows with a gap.
    **layout
        ``header``, ``delimiter``, ``decimal``, ``encoding`` or ``sheet``, as on the command line.

    Returns
    -------
    Dataset
        Named after the file, and not scaled.

    Examples
    --------
    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from paperlib.datasets import read_dataset
    >>> with TemporaryDirectory() as folder:
    ...     path = Path(folder, "pets.csv")
    ...     _ = path.write_text("kg;kind\\n4,5;cat\\n3,5;cat\\n30;dog\\n")
    ...     read_dataset(path).X.ravel().tolist()
    [4.5, 3.5, 30.0]
    """
    table = read_table(path, **layout)
    features = choose_features(
        table,
        columns=columns,
        ignore=ignore,
        labels=[labels or label_column(table)],
        missing="drop" if drop_missing else "refuse",
    )
    for note in features.notes:
        logging.getLogger("paperlib").warning("%s: %s", Path(path).name, note)
    [reference] = features.labels.values()
    return Dataset(Path(path).stem, features.values, reference)
