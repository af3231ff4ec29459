"""The results folder reuses all that it may, and nothing else."""

import importlib
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from sklearn.cluster import KMeans

from paperlib import Dataset, evaluate, load_dataset
from paperlib._jobs.fingerprint import fingerprint, library_fingerprint
from paperlib.methodology import load_study

IRIS = load_dataset("Iris")
BASE = {"datasets": IRIS, "indices": ["dunn", "sd"], "runs": 2, "k": [2, 3, 9], "n_jobs": 1}
CHANGES = {
    "point": {"datasets": Dataset("Iris", IRIS.X[::-1], IRIS.labels), "scaling": "minmax"},
    "labels": {"datasets": Dataset("Iris", IRIS.X, IRIS.labels // 2, 3, IRIS.factors)},
    "true k": {"datasets": Dataset("Iris", IRIS.X, IRIS.labels, 9, IRIS.factors)},
    "factor": {"datasets": Dataset("Iris", IRIS.X, IRIS.labels, 3, {"kind": "flowers"})},
    "seed": {"seed": 1},
    "runs": {"runs": 3},
    "k": {"k": [2, 3, 8]},
    "scaling": {"scaling": "zscore"},
    "start": {"kmeans_init": "k-means++"},
    "algorithm": {"algorithms": {"lloyd": KMeans(n_init=1)}},
    "index": {"indices": {"dunn": "silhouette", "sd": "sd"}},
    "measure": {"measures": {"vi": (lambda reference, labels: labels.max(), "min")}},
}


def same(a, b):
    assert_frame_equal(a.records, b.records, check_exact=True)
    assert_frame_equal(a.picks(), b.picks())


def notebook(source, name="f"):
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope[name]


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_never_served_stale_results(tmp_path, change):
    before = evaluate(**BASE, results=tmp_path)
    after = evaluate(**BASE | CHANGES[change], results=tmp_path)
    assert not after.records.equals(before.records)
    same(after, evaluate(**BASE | CHANGES[change]))
    same(after, load_study(tmp_path))


@pytest.mark.parametrize(
    "change",
    [{"pool": False}, {"noise": "drop"}, {"metric": "cityblock"}, {"reference_noise": "credit"}],
)
def test_scoring_rules_are_never_stale(tmp_path, change):
    base = BASE | {"algorithms": ["average", "hdbscan"], "datasets": "Noisy"}
    base["indices"] = "sd" if "pool" in change else "dunn"
    before = evaluate(**base, results=tmp_path)
    after = evaluate(**base | change, results=tmp_path)
    assert not after.records.equals(before.records)
    same(after, evaluate(**base | change))


class Logged(KMeans):
    """Notes each fit in a file, and takes its number of steps from the environment."""

    def fit_predict(self, X):
        log("fit")
        return self.set_params(max_iter=int(os.getenv("WEIGHT", "1"))).fit(X).labels_


def log(event):
    with Path("log").open("a") as file:
        print(event, file=file)


def events():
    found = Counter(Path("log").read_text().split())
    Path("log").unlink()
    return found


def test_stored_work_is_only_sampled_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    old = {"old": (lambda X, labels: log("old") or labels.max(), "max"), "sd": "sd"}
    new = {"new": (lambda X, labels: log("new") or labels.max(), "max"), "ccr_cv": "ccr_cv"}
    base = BASE | {"algorithms": Logged(n_init=1), "k": range(2, 12), "runs": 1}
    evaluate(**base | {"indices": old}, results="r")
    assert events() == {"fit": 10, "old": 10}
    evaluate(**base | {"indices": new}, results="r")
    assert events() == {"fit": 3, "new": 10}
    both = evaluate(**base | {"indices": old | new}, results="r")
    assert events() == {"fit": 3, "old": 3, "new": 3}
    same(both, evaluate(**base | {"indices": old | new}))


HIDDEN = {
    "environment": "import os\ndef f(a, labels): return labels.max() * int(os.getenv('WEIGHT'))",
    "file": "def f(a, labels):\n  with open('w') as file: return labels.max() * int(file.read())",
    "eval": "def f(a, labels): return labels.max() * eval('w')",
}


@pytest.mark.parametrize("role", ["indices", "measures"])
@pytest.mark.parametrize("source", HIDDEN)
def test_what_code_does_not_show_is_never_stale(tmp_path, monkeypatch, source, role):
    monkeypatch.chdir(tmp_path)
    function = notebook(HIDDEN[source])
    for weight in (1, 2):
        monkeypatch.setenv("WEIGHT", str(weight))
        Path("w").write_text(str(weight))
        function.__globals__["w"] = weight
        study = evaluate(**BASE | {role: (function, "max")}, results="r")
        assert study.records["f"].max() == 8 * weight


def test_an_algorithm_that_reads_the_environment_is_never_stale(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = BASE | {"algorithms": Logged(n_init=1)}
    before = evaluate(**arguments, results="r")
    monkeypatch.setenv("WEIGHT", "100")
    after = evaluate(**arguments, results="r")
    assert not after.records.equals(before.records)
    same(after, evaluate(**arguments))


def test_an_edited_notebook_index_is_computed_again(tmp_path):
    for weight in (1, 2):
        index = notebook(f"w = {weight}\ndef f(X, labels): return w * labels.max()")
        study = evaluate(**BASE | {"indices": (index, "max")}, results=tmp_path)
        assert study.records["f"].max() == 8 * weight
    same(study, load_study(tmp_path))


@pytest.mark.parametrize("role", ["indices", "measures", "algorithms"])
def test_a_failure_is_tried_again(tmp_path, role):
    def three_clusters(count):
        return count != 3 or float((tmp_path / "weight.txt").read_text())

    own = {
        "indices": (lambda X, labels: three_clusters(labels.max() + 1), "max"),
        "measures": (lambda reference, labels: three_clusters(labels.max() + 1), "max"),
        "algorithms": lambda X, k: three_clusters(k) and np.arange(len(X)) % k,
    }
    arguments = BASE | {role: {"f": own[role]}}
    with pytest.warns(RuntimeWarning, match="f raised 2 time"):
        evaluate(**arguments, results=tmp_path)
    causes = load_study(tmp_path).failures
    assert causes["reason"].str.startswith("FileNotFoundError").tolist() == [True, True]
    (tmp_path / "weight.txt").write_text("1.5")
    same(evaluate(**arguments, results=tmp_path), evaluate(**arguments))


def test_other_given_partitions_are_scored_anew(tmp_path):
    for labels in (IRIS.labels, IRIS.labels // 2):
        arguments = BASE | {"partitions": {"mine": labels}}
        same(evaluate(**arguments, results=tmp_path), evaluate(**arguments))


@pytest.mark.parametrize(
    "source",
    [
        "def f(): return VALUE",
        "def f(a=VALUE): return a",
        "def f(*, a=VALUE): return a",
        "w = {'a': [VALUE]}\ndef f(): return [w for _ in 'x']",
        "import numpy as np\nw = np.full(5000, 0); w[2500] = VALUE\ndef f(): return np.sum(w)",
        "def g(): return f() + VALUE\ndef f(): return g()",
        "def make(w): return lambda: w\nf = make(VALUE)",
        "import functools\nf = functools.partial(max, VALUE)",
        "import functools\n@functools.cache\ndef g(): return VALUE\ndef f(): return g()",
        "import functools as t\nf = t.update_wrapper(t.partial(max, default=VALUE), max)",
        "import functools as t\nclass D:\n  def __init__(s, g): t.update_wrapper(s, g); s.w = VALUE"
        "\n  def __call__(s): return s.w\n@D\ndef f(): pass",
        "import functools as t\nclass A:\n  @t.wraps(max)\n  def g(s): return s.w\n"
        "a = A(); a.w = VALUE; f = a.g",
        "class A:\n  @staticmethod\n  def __call__(): return VALUE\nf = A()",
        "import numpy as np\nf = np.vectorize(lambda x: x, otypes='i' * VALUE)",
        "import numba\n@numba.njit\ndef g(): return VALUE\ndef f(): return g()",
        "import numpy as np\n@np.errstate(all='ignore')\ndef f(): return VALUE",
        "class A:\n  def g(self): return VALUE\nclass B(A):\n  def g(self): super().g()\nf = B()",
        "class A:\n  @property\n  def g(self): return VALUE\n  def h(self): pass\nf = A().h",
        "import dataclasses\n@dataclasses.dataclass\nclass A:\n  w: int\nf = A(VALUE)",
        "from sklearn.cluster import KMeans\nf = KMeans(n_init=VALUE)",
        "from sklearn.metrics import silhouette_score as s\nf = lambda X, y: s(X, y) * VALUE",
    ],
)
def test_fingerprints_follow_code_and_not_its_place(source):
    first, moved, edited = (
        fingerprint(notebook(blank + source.replace("VALUE", value)))
        for blank, value in (("", "1"), ("\n\nunused = 5\n", "1"), ("", "2"))
    )
    assert first == moved != edited


@pytest.mark.parametrize("use", ["import own\nf = own.g", "def f():\n  import own\n  own.g()"])
def test_fingerprints_follow_the_users_modules(tmp_path, monkeypatch, use):
    monkeypatch.syspath_prepend(tmp_path)
    found = []
    for value in (1, 1, 22):
        (tmp_path / "own.py").write_text(f"def h(): return {value}\ndef g(): return h()")
        importlib.invalidate_caches()
        found.append(fingerprint(notebook(use)))
        del sys.modules["own"]
    assert found[0] == found[1] != found[2]


def test_the_librarys_own_data_files_count(tmp_path):
    found = []
    for release, weights in {"a": b"1", "b": b"1", "c": b"2"}.items():
        (tmp_path / release).mkdir()
        (tmp_path / release / "weights.npz").write_bytes(weights)
        found.append(library_fingerprint(str(tmp_path / release)))
    assert found[0] == found[1] != found[2]


def test_what_cannot_be_hashed_matches_nothing():
    lock = threading.Lock()
    assert fingerprint(lambda: lock) != fingerprint(lambda: lock)


@pytest.mark.parametrize("kind", ["partitions", "records"])
def test_damaged_files_are_made_again(tmp_path, kind):
    before = evaluate(**BASE, results=tmp_path)
    (file,) = (tmp_path / kind).iterdir()
    file.write_bytes(file.read_bytes()[:100])
    same(evaluate(**BASE, results=tmp_path), before)
    assert len(pd.read_parquet(file)) == 6


def flips(content, count):
    """Copies with one bit flipped: at random, and in each byte near the end, with the checksum."""
    anywhere = np.random.default_rng(0).integers(8 * len(content), size=count)
    for bit in [*anywhere, *range(8 * len(content) - 80 * count, 8 * len(content), 81)]:
        damaged = bytearray(content)
        damaged[bit // 8] ^= 1 << bit % 8
        yield damaged


@pytest.mark.parametrize("kind", ["partitions", "records"])
def test_a_flipped_bit_is_mended(tmp_path, kind):
    before = evaluate(**BASE, results=tmp_path)
    (file,) = (tmp_path / kind).iterdir()
    whole = file.read_bytes()
    for damaged in flips(whole, 10):
        file.write_bytes(damaged)
        same(evaluate(**BASE, results=tmp_path), before)
        assert file.read_bytes() == whole


def test_a_flipped_bit_in_a_study_is_refused(tmp_path):
    evaluate(**BASE).save(tmp_path)
    file = tmp_path / "study.parquet"
    for damaged in flips(file.read_bytes(), 500):
        file.write_bytes(damaged)
        with pytest.raises(ValueError, match="is damaged"):
            load_study(tmp_path)


FORMAT_1 = Path(__file__).with_name("format_1")  # never write it again: users have such files


def test_a_study_stored_in_format_1_loads():
    study = load_study(FORMAT_1)
    assert study.indices == {"dunn": "max", "trace_w": "elbow", "picky": "min"}
    assert study.measures == {"vi": "min", "adjusted_rand": "max"}
    assert study.records["dunn"].tolist()[:3] == pytest.approx([18 / 12, 8 / 2, 1 / 2])
    assert study.successes("vi", by=["size", "algorithm"]).loc[("tiny", "ward")].tolist() == [
        1,
        1,
        0,
    ]
    assert set(study.failures["reason"]) == {"RuntimeError: not three"}


@pytest.mark.filterwarnings("ignore:picky raised")
def test_todays_files_still_have_format_1(tmp_path):
    def picky(X, labels):
        if labels.max() == 2:
            raise RuntimeError("not three")
        return labels.max()

    x = [0, 1, 2, 10, 11, 12, 30, 31, 32]
    evaluate(
        Dataset("line", x, np.repeat([0, 1, 2], 3), factors={"size": "tiny"}),
        ["dunn", "trace_w", (picky, "min")],
        ["ward", "single"],
        measures=["vi", "adjusted_rand"],
        k=[2, 3, 4],
        pool=False,
        results=tmp_path,
    )
    new, old = (pd.read_parquet(folder / "study.parquet") for folder in (tmp_path, FORMAT_1))
    assert_frame_equal(new.drop(columns="picky raised"), old, check_dtype=False)
    assert new.attrs == old.attrs


def test_another_format_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no finished study"):
        load_study(tmp_path)
    table = pd.DataFrame({"a": np.arange(2)})
    table.attrs["paperlib_format"] = 99
    table.to_parquet(tmp_path / "study.parquet")
    with pytest.raises(ValueError, match="format 99"):
        load_study(tmp_path)


SCRIPT = """
import os, sys, time
import paperlib

def mine(X, labels):
    with open("calls", "a") as log:
        print(len(X), file=log)
    if len(X) == 214 and os.path.exists("hang"):
        time.sleep(600)
    return labels.max() in {2, 3} or "a" in {"b", "c", "d"}

names = ["Arcs", "Glass", "Spheres", "Noisy", "Iris"]  # the first, middle and last go first
def study(**how):
    return paperlib.evaluate(names, ["dunn", (mine, "max")], runs=2, n_jobs=1, **how)

study(results="resumed")
os.rename("calls", "resumed_calls")
study().save("fresh")
"""


def test_resumes_after_kill(tmp_path):
    calls, hang = tmp_path / "calls", tmp_path / "hang"
    calls.touch()
    hang.touch()
    with subprocess.Popen([sys.executable, "-c", SCRIPT], cwd=tmp_path) as process:
        try:
            while "214" not in calls.read_text():
                assert process.poll() is None
                time.sleep(0.05)
        finally:
            process.kill()
    calls.unlink()
    hang.unlink()
    subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, check=True)
    resumed = Counter((tmp_path / "resumed_calls").read_text().split())
    assert max(resumed["100"], resumed["200"]) == 3 < min(resumed["214"], resumed["225"])
    same(load_study(tmp_path / "resumed"), load_study(tmp_path / "fresh"))
    assert {file.suffix for file in (tmp_path / "resumed").rglob("*.*")} == {".parquet"}
