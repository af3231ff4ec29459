"""The book's parameters: found in the notebooks, and checked before any work is done."""

import ast
import difflib
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import click
import papermill.translators
from nbformat import NotebookNode
from sklearn.utils import check_random_state

from paperlib.clustering import ALGORITHMS
from paperlib.clustering.lloyd import STARTS
from paperlib.datasets import PAPER_DATASETS, SCALINGS
from paperlib.methodology.kmeans import PAPER_KMEANS
from paperlib.publishing.inputs import read_data, read_datasets, read_index

TYPES = {"bool": click.BOOL, "float": click.FLOAT, "int": click.INT}

# What a type cannot tell. A check gets the value, or each item of a list, and may raise ValueError.
CHECKS: dict[str, Callable[[Any], object]] = {
    "algorithms": click.Choice([PAPER_KMEANS, *ALGORITHMS]),
    "ccr_algorithms": click.Choice(ALGORITHMS),
    "ccr_draws": click.IntRange(min=1),
    "ccr_k_max": click.IntRange(min=10),
    "datasets": read_data,
    "indices": read_index,
    "k_max": click.IntRange(min=2),
    "k_min": click.IntRange(min=2),
    "kmeans_init": click.Choice(STARTS),
    "long_runs": click.IntRange(min=10),
    "runs": click.IntRange(min=1),
    "scaling": click.Choice(SCALINGS),
    "seed": check_random_state,
}


@dataclass(frozen=True)
class Parameter:
    """A line of a ``parameters`` cell: ``name[: type] = default  # meaning``.

    A default of None needs a type, written without ``| None``, which papermill cannot read.
    """

    name: str
    default: Any
    type_name: str
    meaning: str

    def parse(self, text: str) -> Any:
        """The value that command-line text stands for."""
        if self.default is None and text.lower() in ("none", "null"):
            return None
        if not self.type_name.startswith("list["):
            return self._item(text, self.type_name)
        items = [item.strip(" '\"") for item in text.strip("[]").split(",")]
        if len(set(items)) < len(items):
            raise ValueError(f"{self.name} has a value twice: {text!r}")
        item_type = self.type_name.removeprefix("list[").removesuffix("]")
        return [self._item(item, item_type) for item in items]

    def _item(self, text: str, type_name: str) -> Any:
        try:
            value = TYPES.get(type_name, click.STRING)(text)
            if self.name in CHECKS:
                CHECKS[self.name](value)
        except (ValueError, click.BadParameter) as error:
            raise ValueError(f"{self.name} cannot be {text!r}: {error}") from None
        return value


def declared(notebook: NotebookNode) -> dict[str, Parameter]:
    """The parameters of one notebook, as papermill sees them."""
    cells = [cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", [])]
    found = papermill.translators.PythonTranslator.inspect(cells[0]) if cells else []
    parameters = {}
    for name, annotation, source, meaning in found:
        try:
            default = ast.literal_eval(source)
        except (ValueError, SyntaxError):  # papermill cuts a default such as "#ff0000" short
            default = source
        type_name = _type_name(default) if annotation == "None" else annotation
        parameters[name] = Parameter(name, default, type_name, meaning)
    return parameters


def _type_name(default: Any) -> str:
    if isinstance(default, list):
        return f"list[{_type_name(default[0]) if default else 'str'}]"
    return type(default).__name__


def checked(given: Mapping[str, str], known: Mapping[str, Parameter]) -> dict[str, Any]:
    """Turn command-line text into values, or say what is wrong with it."""
    if unknown := given.keys() - known:
        name = min(unknown)
        close = difflib.get_close_matches(name, known, n=1)
        names = ", ".join(sorted(known)) or "none"
        hint = f"did you mean {close[0]!r}?" if close else f"these pages take {names}"
        raise ValueError(f"unknown parameter {name!r}; {hint}")
    values = {name: known[name].parse(text) for name, text in given.items()}
    if values.keys() & {"datasets", "k_min", "k_max"}:
        _check_range_of_k(values)
    return values


def _check_range_of_k(values: Mapping[str, Any]) -> None:
    datasets = read_datasets(values.get("datasets") or PAPER_DATASETS)
    smallest = min(len(data.X) for data in datasets)
    k_min, k_max = values.get("k_min", 2), values.get("k_max") or math.isqrt(smallest)
    if not k_min <= k_max < smallest:
        raise ValueError(
            f"need k_min <= k_max < {smallest}, the size of the smallest dataset;"
            f" got {k_min} and {k_max}"
        )
