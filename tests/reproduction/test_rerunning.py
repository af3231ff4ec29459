"""A reader's own file, index and algorithm, from the command line to the tables."""

import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
import numpy as np
import pandas as pd
import pytest

from paperlib.cli import main
from paperlib.publishing import SOURCES
from paperlib.reproduction import Experiment

pytestmark = pytest.mark.slow

VALUES = {"datasets": "Iris,mine.csv", "indices": "dunn,mymodule:myindex", "algorithms": "ward"}
OPTIONS = [word for name, value in VALUES.items() for word in ("-p", name, value)]


def write_data(classes):
    """Three tight groups, of which `classes` names some alike, and a column to leave out."""
    points = np.random.default_rng(0).normal(np.repeat([0, 20, 40], 12), size=(2, 36)).T
    table = pd.DataFrame(points, columns=["x", "y"]).assign(label=np.repeat(list(classes), 12))
    table.assign(note=[f"row {i}" for i in range(36)]).to_csv("mine.csv", index=False)


def write_index(favourite_k):
    Path("mymodule.py").write_text(
        "import paperlib\n"
        f"def near(X, labels): return abs(labels.max() + 1 - {favourite_k})\n"
        "myindex = paperlib.custom_index(near, 'min')\n"
    )


@pytest.fixture(autouse=True)
def _readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    write_data("abc")
    write_index(3)


def built_table_2():
    assert main(["build", "--only", "reproduction/classical", *OPTIONS]) == 0
    page = Path("_build/html/reproduction/classical.html").read_text()
    assert "(the paper:" not in page
    [file] = Path("_build/html").rglob("table-2-data.csv")
    table = pd.read_csv(file, index_col="dataset")
    assert set(table.pop("source")) == {"ours"}
    return table.drop("Total").T.to_dict("list")


def test_the_build_follows_edits_to_the_module_and_the_file():
    assert built_table_2() == {"Iris": [0, 10], "mine": [10, 10]}
    write_index(2)
    assert built_table_2() == {"Iris": [0, 0], "mine": [10, 0]}
    write_data("aab")
    assert built_table_2() == {"Iris": [0, 0], "mine": [0, 10]}


@pytest.mark.parametrize("page", ["alternative", "measures"])
def test_plain_papermill_takes_the_same_values(page):
    jupytext.write(jupytext.read(SOURCES / f"notebooks/reproduction/{page}.py"), "in.ipynb")
    command = [sys.executable, "-m", "papermill", "in.ipynb", "out.ipynb", "-k", "python3"]
    subprocess.run([*command, "-l", "python", *OPTIONS], check=True, capture_output=True)
    cells = nbformat.read("out.ipynb", 4).cells
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    text = "".join(output.get("text/markdown", "") for output in outputs)
    assert "| mine | 10 | 10 |" in text
    assert "In brackets" not in text
    assert "the paper:" not in text


def test_an_index_that_raises_loses_only_those_partitions():
    Path("mymodule.py").write_text(
        "import paperlib\n"
        "myindex = paperlib.custom_index(lambda X, labels: 1 / int(labels.max() - 1), 'max')\n"
    )
    study = Experiment(0, 1, 10, "Noisy,mine.csv", "mymodule:myindex", algorithms="ward").study
    assert study.successes("classical")["myindex"].to_dict() == {"Noisy": 0, "mine": 1}
    assert study.failures["candidate"].tolist() == ["ward k=2"] * 2
