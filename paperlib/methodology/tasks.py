"""A task is some runs on one dataset. It computes what is not stored, and can go to a worker."""

from collections.abc import Collection
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from paperlib._engine.runtime import one_thread
from paperlib.clustering.problem import Algorithm
from paperlib.clustering.running import quietly
from paperlib.indices.registry import Raised
from paperlib.methodology import records
from paperlib.methodology.design import Design
from paperlib.methodology.kmeans import problem_of_run
from paperlib.methodology.partitions import Problems, cluster, make_pools, reproduces, spot_checks
from paperlib.methodology.sources import PreparedDataset
from paperlib.selection.criterion import Pool

RECOMPUTED_WITHIN = 1e-9  # the relative rounding error allowed when a stored value is checked


@dataclass(frozen=True)
class Task:
    """The work to do, and what is known of its results."""

    position: int
    data: PreparedDataset
    runs: range
    #: by algorithm, with a row for each run and candidate
    partitions: dict[str, pd.DataFrame] = field(default_factory=dict)
    records: pd.DataFrame = field(default_factory=pd.DataFrame)
    changed: bool = False  #: whether it holds more than was stored

    def all_records(self) -> pd.DataFrame:
        """The records, then a row with no clusters and no values for each fit that failed."""
        tables = [self.records]
        for table in self.partitions.values():
            if len(failed := table.dropna(subset="error")):
                notes = records.notes("candidate", list(map(Raised, failed["error"])))
                failed = failed[["run", "algorithm", "candidate"]]
                tables.append(failed.assign(k=0, true_k=self.data.true_k, tie_order=0, **notes))
        return pd.concat(tables, ignore_index=True)


def finish(design: Design, task: Task) -> Task:
    """Make the missing partitions, then the missing columns of the records."""
    with quietly(), one_thread():
        try:
            return _finish(design, task)
        except Exception as error:
            error.add_note(f"This happened on the dataset {task.data.name}.")
            raise


def _finish(design: Design, task: Task) -> Task:
    data = task.data
    points = copy(data.points)  # what it caches is freed with the task
    problems = {r: problem_of_run(points, data.table, data.ks, r, design.seed) for r in task.runs}
    made = {
        name: cluster(algorithm, problems)
        for name, algorithm in design.algorithms.items()
        if not _still_right(task.partitions.get(name), algorithm, problems)
    }
    partitions = task.partitions | made
    pools, rows = make_pools(design, problems, partitions, data.given)
    if not pools:
        return replace(task, partitions=partitions, records=rows, changed=True)

    stored = pd.DataFrame() if made else task.records
    names = [*design.criteria, *design.measures]
    missing = [name for name in names if not _reusable(stored, name, design, data, pools)]
    if not missing:
        return task
    columns: records.Columns = {name: rows[name] for name in rows.columns}
    columns |= records.describe(pools, data.true_k, data.references)
    kept = records.with_notes(name for name in names if name not in missing)
    columns |= {name: stored[name] for name in kept if name in stored}
    columns |= _compute(missing, design, data, pools)
    return replace(task, partitions=partitions, records=pd.DataFrame(columns), changed=True)


def _compute(
    names: Collection[str], design: Design, data: PreparedDataset, pools: list[Pool]
) -> records.Columns:
    criteria = [each for name, each in design.criteria.items() if name in names]
    measures = [each for name, each in design.measures.items() if name in names]
    values = records.index_values(pools, criteria, design.noise)
    return values | records.similarities(pools, measures, data.references, design.reference_noise)


# A fingerprint of the user's code cannot see what it reads from files, the environment or `eval`.
# So a little of its stored work is done again, and compared.


def _still_right(stored: pd.DataFrame | None, algorithm: Algorithm, problems: Problems) -> bool:
    """Whether an algorithm's partitions are stored, and can be reused."""
    if stored is None or stored["error"].notna().any():  # the cause may be gone
        return False
    return not algorithm.own or reproduces(algorithm, problems, stored)


def _reusable(
    stored: pd.DataFrame, name: str, design: Design, data: PreparedDataset, pools: list[Pool]
) -> bool:
    """Whether a column is stored, and the user's function gives some of its values again."""
    if name not in stored or records.raised(name) in stored:
        return False
    if not design.is_own(name):
        return True
    first = pools[0]
    rows = list(range(len(first.candidates)))
    if name in design.measures or design.criteria[name].index:
        valued = np.flatnonzero(stored[name][: len(rows)].notna()).tolist() or rows
        rows = [valued[position] for position in spot_checks(len(valued))]
    sample = replace(first, candidates=[first.candidates[row] for row in rows])
    again = _compute([name], design, data, [sample])[name]
    return np.allclose(again, stored[name][rows], RECOMPUTED_WITHIN, 0, equal_nan=True)
