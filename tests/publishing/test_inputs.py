import sys
from pathlib import Path

import pytest

import paperlib
from paperlib.publishing.inputs import read_datasets, read_index

TABLE = "x,y,class\n0,0,a\n0,1,a\n9,0,b\n9,1,b\n"
MODULE = "import paperlib\n{name} = paperlib.custom_index(lambda X, labels: {value}, 'max')\n"


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.mark.parametrize("given", ["Iris,mine.csv", "Iris, mine.csv", ["Iris", "mine.csv"]])
def test_names_and_files_mix(given):
    Path("mine.csv").write_text(TABLE)
    datasets = read_datasets(given)
    assert [(data.name, len(data.X)) for data in datasets] == [("Iris", 150), ("mine", 4)]


def test_an_edited_module_is_read_again():
    for value in (1, 2):
        Path("mine.py").write_text(MODULE.format(name="constant", value=value))
        index = read_index("mine:constant")
        assert index.name == "constant"
        assert paperlib.score([0, 1, 5, 6], [0, 0, 1, 1], index) == value


def test_a_module_may_import_its_neighbour():
    Path("my_neighbour.py").write_text("VALUE = 7")
    module = MODULE.format(name="constant", value="my_neighbour.VALUE")
    Path("mine.py").write_text("import my_neighbour\n" + module)
    index = read_index("mine:constant")
    assert paperlib.score([0, 1, 5, 6], [0, 0, 1, 1], index) == 7


def test_the_users_own_never_pass_for_the_papers():
    Path("Iris.csv").write_text(TABLE)
    Path("mine.py").write_text(MODULE.format(name="dunn", value=1))
    [data], index = read_datasets("Iris.csv"), read_index("mine:dunn")
    assert (data.name, index.name) == ("Iris.csv", "mine:dunn")


@pytest.mark.parametrize(
    ("read", "given", "cause"),
    [
        (read_datasets, "iris", "neither a file nor a dataset.*Iris"),
        (read_datasets, "Iris,Iris", "Two datasets are named"),
        (read_index, "dun", "dunn"),
        (read_index, "missing:index", "missing.py"),
        (read_index, "mine:other", "must define other as paperlib.custom_index"),
    ],
)
def test_a_mistake_is_named(read, given, cause):
    Path("mine.py").write_text(MODULE.format(name="constant", value=1))
    with pytest.raises(ValueError, match=cause):
        read(given)
