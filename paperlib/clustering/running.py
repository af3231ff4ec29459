"""Running algorithms on all cores, and naming what they make."""

import warnings
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from itertools import chain, count
from threading import RLock
from typing import Any

import numpy as np

from paperlib._engine import NOISE, Codes, encode_labels
from paperlib._engine.runtime import in_threads, one_thread, serial
from paperlib.clustering.candidate import Candidate
from paperlib.clustering.problem import Algorithm, Parameters, Problem

_warning_filters = RLock()


def run_algorithms(problem: Problem, algorithms: list[Algorithm]) -> list[Candidate]:
    """A candidate for each setting of each algorithm."""
    points = problem.points
    jobs = []
    for algorithm in algorithms:
        algorithm.check(points.n, points.metric)
        jobs += [(algorithm, batch) for batch in algorithm.batches(problem)]

    thread_safe = all(algorithm.thread_safe for algorithm in algorithms)
    # On one BLAS thread, sums have a fixed order.
    with one_thread(), nullcontext() if thread_safe else serial():
        made = in_threads(partial(run_batch, problem), jobs, "Clustering")
        candidates = named_apart(chain.from_iterable(made))
    own = {algorithm for algorithm in algorithms if algorithm.own}
    return [
        each if each.algorithm in own else replace(each, labels=by_size(each.labels))
        for each in candidates
    ]


def named_apart(candidates: Iterable[Candidate]) -> list[Candidate]:
    named: dict[str, Candidate] = {}
    for each in candidates:
        name = unused_name(str(each.name), named)
        named[name] = each if name == each.name else replace(each, name=name)
    return list(named.values())


def run_batch(problem: Problem, job: tuple[Algorithm, list[Parameters]]) -> list[Candidate]:
    algorithm, settings = job
    with one_thread():  # again, since OpenMP has a limit for each thread
        fits = list(algorithm.fit(problem, settings))
    candidates = []
    for parameters, fit in zip(settings, fits, strict=True):
        name = algorithm.title(parameters)
        encode_labels(fit.labels, problem.points.n)  # refuses a wrong length or a missing label
        labels = np.asarray(fit.labels)
        candidates.append(Candidate(name, labels, algorithm, parameters, problem.seed))
    return candidates


def by_size(labels: Any) -> Codes:
    """Number the clusters from the largest down."""
    codes = encode_labels(labels)
    order = np.argsort(-np.bincount(codes + 1)[1:], kind="stable")
    return np.append(np.argsort(order), NOISE).astype(np.int32)[codes]


@contextmanager
def quietly() -> Iterator[None]:
    """Hide routine warnings: a poor fit is only a poor candidate.

    The filters belong to the whole process, hence the lock. scikit-learn is slow to import, so it
    loads only here, but before any thread needs it: loading beside a running fit can deadlock.
    """
    for module in ("cluster", "manifold", "mixture"):
        import_module(f"sklearn.{module}")
    from sklearn.exceptions import ConvergenceWarning

    with _warning_filters, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "Graph is not fully connected")
        yield


def unused_name(name: str, taken: Container[str]) -> str:
    options = (name if i == 1 else f"{name}#{i}" for i in count(1))
    return next(option for option in options if option not in taken)
