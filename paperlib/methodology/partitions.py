"""A task's candidates: made by the algorithms, as tables that can be stored, and put into pools."""

from collections import defaultdict
from contextlib import nullcontext
from typing import Any

import numpy as np
import pandas as pd

from paperlib._engine.runtime import in_threads, serial
from paperlib.clustering import Candidate
from paperlib.clustering.problem import Algorithm, Parameters, Problem
from paperlib.clustering.running import named_apart, run_batch
from paperlib.indices.registry import Raised
from paperlib.methodology.design import Design
from paperlib.selection.criterion import Pool

Problems = dict[int, Problem]  # by run
Outcome = tuple[Candidate, str | None]  # with the exception, if the fit failed
NO_LABELS = np.empty(0, np.int32)


def cluster(algorithm: Algorithm, problems: Problems) -> pd.DataFrame:
    """A row for each run and setting. Without randomness, one run serves for all."""
    fitted = list(problems) if algorithm.random else [min(problems)]
    found: dict[int, list[Outcome]] = {run: [] for run in fitted}
    jobs = []
    for run in fitted:
        try:
            jobs += [(run, batch) for batch in algorithm.batches(problems[run])]
        except Exception as error:  # in the user's function that gives the grid
            found[run].append((Candidate(algorithm.name, NO_LABELS), str(Raised.of(error))))
    with nullcontext() if algorithm.thread_safe else serial():
        batches = in_threads(lambda job: _attempt(algorithm, problems[job[0]], job[1]), jobs)
        for (run, _), outcomes in zip(jobs, batches, strict=True):
            found[run] += outcomes
    rows = []
    for run in problems:
        outcomes = found.get(run, found[fitted[0]])
        named = named_apart(candidate for candidate, _ in outcomes)
        for each, (_, why) in zip(named, outcomes, strict=True):
            rows.append((run, algorithm.name, each.name, NO_LABELS if why else each.codes, why))
    table = pd.DataFrame(rows, columns=["run", "algorithm", "candidate", "labels", "error"])
    return table.astype({"error": "string"})


def _attempt(algorithm: Algorithm, problem: Problem, settings: list[Parameters]) -> list[Outcome]:
    try:
        return [(each, None) for each in run_batch(problem, (algorithm, settings))]
    except Exception as error:
        if len(settings) == 1:
            return [(Candidate(algorithm.title(settings[0]), NO_LABELS), str(Raised.of(error)))]
    return [outcome for each in settings for outcome in _attempt(algorithm, problem, [each])]


def spot_checks(count: int) -> list[int]:
    """The first, the middle and the last of so many."""
    return sorted({0, count // 2, count - 1}) if count else []


def reproduces(algorithm: Algorithm, problems: Problems, table: pd.DataFrame) -> bool:
    """Whether an algorithm makes some of the table's partitions again."""
    planned = [
        (each, setting) for each in problems.values() for setting in algorithm.settings(each)
    ]
    if len(planned) != len(table):
        return False
    for row in spot_checks(len(table)):
        problem, setting = planned[row]
        [(again, error)] = _attempt(algorithm, problem, [setting])
        if error or not np.array_equal(again.codes, table["labels"].iloc[row]):
            return False
    return True


def make_pools(
    design: Design, problems: Problems, tables: dict[str, pd.DataFrame], given: dict[str, Any]
) -> tuple[list[Pool], pd.DataFrame]:
    """The candidates that compete, and the run, algorithm and name of each in the same order."""
    found: dict[int, dict[str, list[Candidate]]] = {run: defaultdict(list) for run in problems}
    for name, algorithm in design.algorithms.items():
        settings: dict[int, list[Parameters]] = {}
        table = tables[name].assign(position=tables[name].groupby("run").cumcount())
        for run, _, title, labels, _, position in table[table["error"].isna()].to_numpy():
            problem = problems[run]
            settings[run] = settings.get(run) or algorithm.settings(problem)
            parameters = settings[run][position]
            found[run][name].append(
                Candidate(title, labels, algorithm, parameters, seed=problem.seed)
            )
    pools, rows = [], []
    unscored = pd.DataFrame()
    for run, problem in problems.items():
        groups = found[run] | given
        origins = [name for name, group in groups.items() for _ in group]
        everyone = named_apart(each for group in groups.values() for each in group)
        rows += [(run, name, each.name) for name, each in zip(origins, everyone, strict=True)]
        competing = [everyone] if design.pool else groups.values()
        pools += [Pool(problem.points, each, unscored, problem.seed) for each in competing if each]
    return pools, pd.DataFrame(rows, columns=["run", "algorithm", "candidate"])
