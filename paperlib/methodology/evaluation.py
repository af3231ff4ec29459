"""A study from start to end: check its design, finish its tasks, and gather their records."""

import os
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import partial
from itertools import product
from numbers import Integral
from typing import Any

import pandas as pd

from paperlib._engine import NOISE
from paperlib._engine.runtime import progress
from paperlib._jobs.workers import run_all
from paperlib.measures import check_reference
from paperlib.methodology.design import (
    Design,
    algorithms_of,
    check_distinct,
    criteria_of,
    measures_of,
)
from paperlib.methodology.failures import list_failures, only_errors, stop_if_broken, warn_once
from paperlib.methodology.partitions import spot_checks
from paperlib.methodology.records import COLUMNS, GIVEN, LEFT_OUT, REFERENCE, direction, with_notes
from paperlib.methodology.results import Results
from paperlib.methodology.sources import PreparedDataset, add_given, naming, prepare
from paperlib.methodology.study import Study
from paperlib.methodology.tasks import Task, finish

# The runs of a task share their distances, but an interruption loses them together.
RUNS_PER_TASK = 5  # times an algorithm's usual number of runs, which is larger if they are cheap


def evaluate(
    datasets: Any = None,
    indices: Any = None,
    algorithms: Any = None,
    *,
    partitions: Any = None,
    reference: bool = False,
    measures: Any = None,
    runs: int | None = None,
    seed: int = 0,
    scaling: str = "auto",
    k: int | Iterable[int] | Callable[[int], Iterable[int]] | None = None,
    kmeans_init: str = "random",
    pool: bool = True,
    metric: str | None = None,
    noise: str = "nearest",
    reference_noise: str = "drop",
    n_jobs: int | None = -1,
    results: str | os.PathLike[str] | None = None,
) -> Study:
    """Cluster labelled data, and record how well each index tells the good partitions.

    With no arguments this is the experiment of Gurrutxaga et al. (2011). Datasets, indices,
    algorithms and measures each take one item, a list, or a dict that names your own.

    If an index, an algorithm or a measure raises, the study warns once, keeps the message in
    `Study.failures`, and goes on. It stops if one does nothing else on the first, the middle and
    the last dataset, which it takes first.

    Parameters
    ----------
    datasets : optional
        Names for `load_dataset`; the suites ``"factorial"``, ``"shapes"`` and ``"real"``; `Dataset`
        objects; pairs ``(X, labels)``; table files, or pairs ``(file, label column)``; folders for
        `load_folder`. With several reference labelings, a partition is judged by the one that
        suits it best.
    indices : optional
        Names from `list_indices`, or ``"all"`` of them; any criterion that `select` takes; pairs
        ``(f, best)`` of your own ``f(X, labels)`` and ``"max"``, ``"min"`` or ``"elbow"``; or what
        `custom_index` returns.
    algorithms : optional
        Names, estimators, functions or ``(estimator, grid)`` pairs, as in `sweep`. The default,
        ``"lloyd"``, is the paper's k-means, weak on purpose with its one start. ``"kmeans"`` is a
        good one. With ``partitions`` the default is no algorithm.
    partitions : dict, optional
        More candidates, made elsewhere: ``{name: labels}`` or a frame with a column for each. With
        several datasets, ``{dataset: {name: labels}}``. Their algorithm is called ``"given"``.
    reference : bool
        Whether each dataset's first reference labeling is a candidate too.
    measures : optional
        Names from `list_measures`, or pairs of your own ``f(reference, labels)`` and ``"max"`` or
        ``"min"``. The default is the paper's five.
    runs : int, optional
        How often to cluster each dataset: by default 10 times with ``"lloyd"``, otherwise once.
        An algorithm with no randomness gives the same partitions in every run. That adds no false
        certainty, because intervals and tests count datasets and not runs.
    seed : int
        A run depends only on this, the dataset and the run's number, whatever else is in the study.
    scaling : {"auto", "raw", "minmax", "zscore"}
        ``"auto"`` prepares every dataset as `select` does, and the records' column ``scaling`` says
        how. With no ``datasets`` it is ``"minmax"``, as in the paper's experiment. A pipeline among
        the algorithms gets the data as they were given.
    k : int, iterable of int, or function of the number of points, optional
        The numbers of clusters to try; by default 2 to √n.
    kmeans_init : {"random", "k-means++", "box", "partition"}
        The start of ``"lloyd"``: k of the points, drawn uniformly or by k-means++; k places in
        the data's bounding box; or the means of a random partition.
    pool : bool
        Whether an index chooses among all algorithms' partitions at once, or within each.
    metric, noise : str
        As in `score_table`.
    reference_noise : {"drop", "credit", "cluster"}
        The ``noise`` of `similarity`. By default, reference points labelled -1 are clustered but do
        not count in similarities, and `Study.left_out` says how many there are. ``"credit"``
        rewards a candidate for finding them.
    n_jobs : int
        Worker processes, of one thread each; 1 keeps to this process and one core. With -1 the
        study uses every core, and starts processes only if it proves long. Inside
        ``joblib.parallel_config("dask")`` it runs on the Dask cluster. The results are the same.
    results : path, optional
        A folder that keeps finished work, so that the same call resumes an interrupted study and
        a changed call computes only what changed. That includes your own functions and what
        they use. `load_study` reads the finished study.

    Returns
    -------
    Study

    Examples
    --------
    >>> import paperlib
    >>> study = paperlib.evaluate("Spheres", ["dunn", "mcclain_rao"], "ward")
    >>> study.picks("classical")[["index", "k", "success"]]
             index   k  success
    0         dunn   4     True
    1  mcclain_rao  14    False
    """
    only_given = algorithms is None and partitions is not None
    named = {} if only_given else algorithms_of(algorithms, kmeans_init)
    usual_runs = [each.runs for each in named.values()] or [1]
    runs = max(usual_runs) if runs is None else runs
    for name, value, least in (("runs", runs, 1), ("seed", seed, 0)):
        if not isinstance(value, Integral) or value < least:
            raise ValueError(f"{name} must be a whole number of at least {least}; got {value!r}.")
    criteria, similarities = criteria_of(indices, metric), measures_of(measures)
    design = Design(criteria, similarities, named, int(seed), bool(pool), noise, reference_noise)
    prepared = prepare(datasets, scaling, k, metric)
    add_given(prepared, partitions, reference)
    _check(design, prepared)

    size = RUNS_PER_TASK * min(usual_runs)
    blocks = [range(runs)[start : start + size] for start in range(0, runs, size)]
    tasks = [Task(i, *each) for i, each in enumerate(product(prepared, blocks))]
    folder = None if results is None else Results(results, design)
    study = Study(_run(design, tasks, folder, n_jobs))
    if folder:
        study.save(folder.folder)
    warn_once(only_errors(study.failures))
    return study


def _run(
    design: Design, tasks: list[Task], folder: Results | None, n_jobs: int | None
) -> pd.DataFrame:
    """The records of all the tasks. Three from far apart go first, to show what never works."""
    trials = set(spot_checks(len(tasks)))
    queue = sorted(tasks, key=lambda task: task.position not in trials)
    begun = map(folder.load, queue) if folder else iter(queue)
    tables = {}
    with closing(run_all(partial(finish, design), begun, len(tasks), n_jobs)) as finished:
        for task in progress(finished, "Evaluating", len(tasks)):
            tables[task.position] = task.all_records()
            if folder and task.changed:  # only this process writes, so workers need no shared disk
                folder.save(task)
            if task.position in trials and trials <= tables.keys():
                so_far = _gather(design, [tasks[i] for i in tables], list(tables.values()))
                failures = list_failures(so_far, design.criteria, design.measures)
                stop_if_broken(so_far, only_errors(failures))
    return _gather(design, tasks, [tables[task.position] for task in tasks])


def _check(design: Design, prepared: list[PreparedDataset]) -> None:
    factors = {factor for data in prepared for factor in data.factors}
    scored = with_notes([*design.criteria, *design.measures])
    check_distinct("columns", [*COLUMNS, LEFT_OUT, "scaling", *factors, *scored])
    check_distinct("algorithms", [*design.algorithms, GIVEN, REFERENCE])
    for data in prepared:
        with naming(data.name):
            _check_dataset(design, data)


def _check_dataset(design: Design, data: PreparedDataset) -> None:
    if not design.algorithms and GIVEN not in data.given:
        raise ValueError("it has no partitions, and there is no algorithm.")
    if REFERENCE in data.given and not design.pool:
        raise ValueError("with pool=False, the reference would compete with nothing.")
    if design.reference_noise == "drop":
        for reference in data.references:
            check_reference(reference)
    for algorithm in design.algorithms.values():
        algorithm.check(data.points.n, data.points.metric)


def _gather(design: Design, tasks: list[Task], tables: list[pd.DataFrame]) -> pd.DataFrame:
    """One table: what each candidate is, its dataset's factors, similarities and index values."""
    about = pd.DataFrame(
        {"dataset": each.data.name, "scaling": each.data.scaling, **each.data.factors}
        for each in tasks
    )
    for factor in about:
        if pd.api.types.infer_dtype(about[factor]).startswith("mixed"):  # Parquet needs one type
            about[factor] = about[factor].map(str, na_action="ignore")
    left_out = [max((labels == NOISE).sum() for labels in each.data.references) for each in tasks]
    if any(left_out) and design.reference_noise == "drop":
        about[LEFT_OUT] = left_out
    about = about.loc[about.index.repeat(list(map(len, tables)))].reset_index(drop=True)
    records = pd.concat([about, pd.concat(tables, ignore_index=True)], axis=1)
    scored = with_notes([*design.measures, *design.criteria, "candidate"])
    records = records.filter([*dict.fromkeys([*COLUMNS, *about.columns, *scored])]).copy()
    records.attrs = {
        "indices": {name: direction(each) for name, each in design.criteria.items()},
        "measures": {name: each.best for name, each in design.measures.items()},
        "pool": design.pool,
    }
    return records
