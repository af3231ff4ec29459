"""From the book's parameters ``datasets`` and ``indices`` to the things that they name."""

import logging
import runpy
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from paperlib.datasets import Dataset, load_dataset, read_dataset
from paperlib.datasets.loading import SHIPPED
from paperlib.indices import REGISTRY, Index
from paperlib.selection.criteria import CRITERIA, as_criterion

Names = str | Sequence[str] | None


def as_list(names: Names) -> list[str]:
    """A parameter as a list. Plain papermill hands over ``-p datasets Iris,Glass`` as a string."""
    if isinstance(names, str):
        names = names.split(",")
    return [str(name).strip() for name in names or []]


def read_datasets(names: Names) -> list[Dataset]:
    """The datasets that a parameter names, unscaled."""
    datasets = [read_data(source) for source in as_list(names)]
    found = [data.name for data in datasets]
    if twice := {name for name in found if found.count(name) > 1}:
        raise ValueError(f"Two datasets are named {min(twice)!r}.")
    return datasets


def read_data(source: str) -> Dataset:
    """A shipped dataset, or a table file. A file never takes the name of a shipped dataset."""
    if source in SHIPPED:
        return load_dataset(source)
    path = Path(source).expanduser()
    if not path.is_file():
        raise ValueError(f"{source!r} is neither a file nor a dataset ({', '.join(SHIPPED)}).")
    # A note on a column that is left out belongs on the page. On stderr it would fail the build.
    logger, notes = logging.getLogger("paperlib"), logging.StreamHandler(sys.stdout)
    logger.addHandler(notes)
    try:
        data = read_dataset(path)
    finally:
        logger.removeHandler(notes)
    if data.name in SHIPPED:
        data.name = path.name
    return data


def read_index(source: str) -> str | Index:
    """A built-in name, or ``module:name`` for the user's own, which never takes a built-in one."""
    module, colon, name = source.partition(":")
    if not colon:
        as_criterion(source)  # refuses an unknown name
        return source
    path = Path(module.replace(".", "/")).with_suffix(".py")
    if not path.is_file():
        raise ValueError(f"The index {source!r} needs the file {path.resolve()}.")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # the module may import its neighbours
    index = runpy.run_path(str(path)).get(name)  # unlike an import, this sees later edits
    if not isinstance(index, Index):
        raise ValueError(
            f"{path} must define {name} as paperlib.custom_index(function, 'max' or 'min')."
        )
    name = source if name in REGISTRY or name in CRITERIA else name
    return replace(index, name=name, title=name)
