"""Threads, processes, interruption, and what an import costs."""

import os
import pickle
import signal
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from joblib import Parallel, delayed
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_info, threadpool_limits

import paperlib
from paperlib._engine.runtime import in_threads, one_thread, progress, serial
from paperlib.measures import MEASURES

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and fork")


def table(n_features):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, 1100)
    return paperlib.score_table(rng.normal(size=(1100, n_features)) + labels[:, None], [labels])


def python(code, **env):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, env=os.environ | env, capture_output=True, check=True).stdout


def test_the_thread_count_changes_no_bit():
    code = f"import pickle, runpy, sys; t = runpy.run_path({__file__!r})['table'](3);"
    five = pickle.loads(python(code + "pickle.dump(t, sys.stdout.buffer)", NUMBA_NUM_THREADS="5"))
    with serial():
        pd.testing.assert_frame_equal(five, table(3), check_exact=True)


def test_calls_from_several_threads_agree_and_leave_blas_as_it_was():
    expected, before = table(30), threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        for found in pool.map(table, [30] * 4):
            pd.testing.assert_frame_equal(found, expected, rtol=1e-12)
    assert threadpool_info() == before


def test_calls_from_joblib_workers_agree():
    X = np.random.default_rng(0).normal(size=(1500, 2))
    job = delayed(paperlib.score)(X, X[:, 0] > 0, "gamma")
    assert Parallel(2)([job, job]) == [paperlib.score(X, X[:, 0] > 0, "gamma")] * 2


@posix_only
def test_a_forked_child_gets_threads_of_its_own():
    code = """
import os, signal
from paperlib._engine.runtime import in_threads
list(in_threads(abs, range(9)))
if os.fork() == 0:
    signal.alarm(20)
    print(sum(in_threads(abs, range(9))))
else:
    os.wait()
"""
    assert python(code, NUMBA_NUM_THREADS="2").strip() == b"36"


@posix_only
def test_ctrl_c_ends_hours_of_work():
    code = """
import signal, numpy as np, paperlib
signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.default_rng(0).normal(size=(2_000_000, 2))
paperlib.score(X[:2000], X[:2000, 0] > 0, "silhouette")
print(flush=True)
paperlib.score(X, X[:, 0] > 0, "silhouette")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code], **pipes) as process:
        try:
            process.stdout.readline()
            time.sleep(1)
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_an_error_in_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_threads(lambda x: 1 / x, [3, 2, 1, 0, 1]))


def test_progress_shows_on_a_terminal_only(monkeypatch):
    items = [1, 2]
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: False)
    assert progress(items, "work") is items
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    bar = progress(items, "work")
    assert type(bar).__name__ == "tqdm"
    assert list(bar) == items


def test_scoring_loads_nothing_heavy():
    code = """
import sys, paperlib
print("numpy" in sys.modules)
paperlib.score([0, 1, 10, 11], [0, 0, 1, 1], "silhouette")
print({"sklearn", "matplotlib", "sphinx", "IPython", "dask"} & set(sys.modules))
"""
    assert python(code).split() == [b"False", b"set()"]


def limits():
    return [library["num_threads"] for library in threadpool_info()]


def test_scoring_leaves_the_limits_as_they_were_and_the_user_in_control():
    with threadpool_limits(3):
        table(30)
        assert set(limits()) == {3}
    table(30)
    for limit in (1, 2):
        with threadpool_limits(limit):
            assert set(limits()) == {limit}


def test_one_thread_nests_and_may_be_left_in_any_order():
    with threadpool_limits(2), ThreadPoolExecutor(1) as other:
        first, second = one_thread(), one_thread()
        first.__enter__()
        with one_thread():
            other.submit(second.__enter__).result()
        assert set(limits()) == set(other.submit(limits).result()) == {1}
        first.__exit__(None, None, None)
        other.submit(second.__exit__, None, None, None).result()
        assert set(limits()) == {2}


def test_without_the_compiler_every_value_is_the_same():
    code = f"import pickle, runpy, sys; t = runpy.run_path({__file__!r})['every_value']();"
    found = python(code + "pickle.dump(t, sys.stdout.buffer)", NUMBA_DISABLE_JIT="1")
    np.testing.assert_allclose(pickle.loads(found), every_value(), rtol=1e-9)


def every_value():
    rng, labels = np.random.default_rng(0), np.arange(60) % 2
    noisy = np.where(np.arange(60) < 3, -1, labels)
    X, wide = rng.normal(size=(60, 2)) + labels[:, None], rng.normal(size=(60, 24))
    inputs = [(X, None), (X.round(), "cityblock"), (wide, None), (cdist(X, X), "precomputed")]
    inputs += [(csr_array(X.round()), None), (X, "gower"), (10 * X, "haversine")]
    with warnings.catch_warnings(action="error"):
        tables = [paperlib.score_table(X, [labels, noisy], metric=metric) for X, metric in inputs]
        measures = [paperlib.similarity(labels, noisy, name) for name in MEASURES]
    return np.concatenate([measures, *(each.to_numpy().ravel() for each in tables)])


def test_worker_threads_neither_search_for_libraries_nor_load_scikit_learn():
    """One beside the other can deadlock."""
    program = """
import sys, threading, numpy, paperlib, threadpoolctl
threads, search = set(), threadpoolctl.ThreadpoolController.__init__
def watched(self):
    if sys._getframe(1).f_globals["__name__"].startswith("paperlib"):
        threads.add(threading.current_thread().name)
    search(self)
def on_import(event, arguments):
    if event == "import" and arguments[0].startswith("sklearn"):
        threads.add(threading.current_thread().name)
threadpoolctl.ThreadpoolController.__init__ = watched
sys.addaudithook(on_import)
X = numpy.random.default_rng(0).normal(size=(200, 4))
paperlib.select(X), paperlib.sweep(X, k=[2, 3])
print(*threads)
"""
    env = os.environ | {"NUMBA_NUM_THREADS": "3"}
    printed = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert printed.split() == ["MainThread"]
