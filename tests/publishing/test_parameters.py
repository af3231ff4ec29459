from collections import defaultdict

import jupytext
import pytest

from paperlib.publishing import build
from paperlib.publishing.pages import find_pages
from paperlib.publishing.parameters import CHECKS, checked, declared

CELL = """\
# %% tags=["parameters"]
seed = 0
runs = 10  # repetitions
k_max: int = None
shift = 5  # comments are for readers; at least 10
colour = "#ff0000"
names = ["a", "b"]
gaps = [0.5]
full = False
"""
PARAMETERS = declared(jupytext.reads(CELL, "py:percent"))


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("seed", "0", 0),
        ("seed", "4294967295", 2**32 - 1),
        ("k_max", "5", 5),
        ("k_max", "None", None),
        ("shift", "-1", -1),
        ("colour", "red", "red"),
        ("names", "T&U, Breast cancer", ["T&U", "Breast cancer"]),
        ("names", '["3x3", "no"]', ["3x3", "no"]),
        ("gaps", "1,.5", [1.0, 0.5]),
        ("full", "True", True),
    ],
)
def test_text_becomes_the_type_of_the_default(name, text, value):
    assert repr(checked({name: text}, PARAMETERS)) == repr({name: value})


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("runs", "2.5", "not a valid integer"),
        ("runs", "true", "not a valid integer"),
        ("runs", "None", "not a valid integer"),
        ("names", "a,a", "twice"),
        ("gaps", "half", "not a valid float"),
        ("full", "maybe", "not a valid boolean"),
    ],
)
def test_text_of_another_type_is_refused(name, text, message):
    with pytest.raises(ValueError, match=message):
        checked({name: text}, PARAMETERS)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"run": "50"}, "did you mean 'runs'"),
        ({"runs": "0"}, "x>=1"),
        ({"seed": "-1"}, "between 0 and"),
        ({"seed": "4294967296"}, "between 0 and"),
        ({"ccr_algorithms": "ward,kmeens"}, "'kmeens'.*kmeans"),
        ({"datasets": "Iris,Glas"}, "Glas"),
        ({"datasets": ""}, "datasets cannot be ''"),
        ({"indices": "dun"}, "dunn"),
        ({"scaling": "minimax"}, "minmax"),
        ({"kmeans_init": "best"}, "random"),
        ({"k_max": "1"}, "x>=2"),
        ({"k_min": "6", "k_max": "4"}, "k_min"),
        ({"k_min": "50"}, "k_min"),
    ],
)
def test_the_book_refuses_before_any_work(tmp_path, given, message):
    with pytest.raises(ValueError, match=message):
        build(tmp_path / "out", given)
    assert not (tmp_path / "out").exists()


NOTEBOOKS = {
    page: jupytext.read(path) for page, path in find_pages(["*"]).items() if path.suffix == ".py"
}


def test_a_name_means_one_thing_throughout_the_book():
    versions = defaultdict(set)
    for notebook in NOTEBOOKS.values():
        for name, parameter in declared(notebook).items():
            versions[name].add(repr(parameter))
    assert {name: found for name, found in versions.items() if len(found) > 1} == {}
    assert CHECKS.keys() <= versions.keys()


@pytest.mark.parametrize("page", NOTEBOOKS)
def test_papermill_sees_every_parameter_with_its_type_and_meaning(page):
    defaults = {}
    for cell in NOTEBOOKS[page].cells:
        if "parameters" in cell.metadata.get("tags", []):
            exec(cell.source, {}, defaults)
    defaults.pop("__annotations__", None)
    parameters = declared(NOTEBOOKS[page]).values()
    assert {parameter.name: parameter.default for parameter in parameters} == defaults
    for parameter in parameters:
        assert parameter.meaning
        assert parameter.type_name != "NoneType"
