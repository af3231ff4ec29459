"""What the criteria that refit share: clustering other data as each candidate was made."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from copy import deepcopy
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from paperlib._engine import Codes, Floats, Ints, Points
from paperlib._engine.runtime import in_threads, one_thread, serial
from paperlib.clustering.candidate import Candidate
from paperlib.clustering.problem import Problem
from paperlib.clustering.running import quietly, run_batch
from paperlib.indices.registry import Raised
from paperlib.preparation.tables import take_rows
from paperlib.selection.criterion import Pool

DEFAULT_ALGORITHMS = ("kmeans", "average")
MADE_ELSEWHERE = "labels made elsewhere cannot be refitted; give algorithms, or the result of sweep"


class Refits:
    """Refits those of the candidates that can be, and keeps the reasons why others cannot.

    ``objection`` gives a criterion's own reason to leave a candidate out. One cluster is the same
    on any data, so it needs no algorithm.
    """

    def __init__(
        self, candidates: Sequence[Candidate], objection: Callable[[Candidate], str | None]
    ) -> None:
        self.candidates = candidates
        self.reasons: list[str | None] = [
            MADE_ELSEWHERE if each.algorithm is None and each.codes.any() else objection(each)
            for each in candidates
        ]
        batches = defaultdict(list)
        for position, each in enumerate(candidates):
            if each.algorithm and not self.reasons[position]:
                algorithm = each.algorithm.quick or each.algorithm
                batches[algorithm, None if algorithm.shares_work else position].append(position)
        self._batches = [(algorithm, batch) for (algorithm, _), batch in batches.items()]

    def repeat(
        self, trial: Callable[[np.random.Generator], Any], times: int, seed: int
    ) -> list[Any]:
        """The results of a trial that calls `on`, on all cores. Each has its own random stream."""

        def run(rng: np.random.Generator) -> Any:
            with one_thread():
                return trial(rng)

        thread_safe = all(algorithm.thread_safe for algorithm, _ in self._batches)
        with quietly(), one_thread(), nullcontext() if thread_safe else serial():
            return list(in_threads(run, streams(seed, times), "Refitting"))

    def on(self, problem: Problem) -> dict[int, Codes]:
        """Each candidate's clustering of other points, by its position."""
        found = {
            position: np.zeros(problem.points.n, np.int32)
            for position, each in enumerate(self.candidates)
            if each.algorithm is None and not self.reasons[position]
        }
        for algorithm, batch in self._batches:
            settings = [dict(self.candidates[position].parameters) for position in batch]
            try:
                made = run_batch(problem, (algorithm, settings))
            except Exception as error:
                for position in batch:
                    self.reasons[position] = Raised.of(error)
            else:
                found |= {position: each.codes for position, each in zip(batch, made, strict=True)}
        return found

    def table(self, trials: Sequence[dict[int, float]]) -> Floats:
        """A row per trial and a column per candidate. One that ever failed has only NaN.

        So has one cluster if it is left alone, since it would then win for want of a rival.
        """
        values = np.full((len(trials), len(self.candidates)), np.nan)
        judged = [position for position, reason in enumerate(self.reasons) if not reason]
        if any(self.candidates[position].n_clusters > 1 for position in judged):
            values[:, judged] = [[trial[position] for position in judged] for trial in trials]
        return values


def streams(seed: int, count: int) -> list[np.random.Generator]:
    return np.random.default_rng(seed).spawn(count)


def new_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def some_rows(pool: Pool, rows: Ints, rng: np.random.Generator) -> Problem:
    """Part of the pool's data, to be clustered afresh."""
    points = pool.points.subset(rows)
    table = points.X if pool.source is None else take_rows(pool.source, rows)
    return Problem(points, table, [], new_seed(rng))


def last_step(pool: Pool, candidate: Candidate) -> tuple[Points, Any]:
    """The points as a pipeline's last step saw them, and that step. Else the pool's, and None."""
    if candidate.algorithm is None or not candidate.algorithm.prepares_itself:
        return pool.points, None
    X = pool.points.X if pool.source is None else pool.source
    problem = Problem(pool.points, X, [], candidate.seed)
    with quietly(), one_thread():
        [(_, model)] = candidate.algorithm.fit(problem, [dict(candidate.parameters)])
        while isinstance(model, Pipeline):
            if len(model) > 1:  # fitted again, since some steps cannot transform
                X = clone(model[:-1]).fit_transform(deepcopy(X))  # a copy: it may write
            model = model[-1]
    return Points(X, pool.points.metric, pool.points.memory), model


def overlaps(first: Codes, second: Codes, n_first: int) -> Ints:
    """The points in each cluster of one and of the other. Row 0 and column 0 count the noise."""
    width = second.max() + 2
    cells = (first + 1).astype(np.int64) * width + second + 1
    return np.bincount(cells, minlength=(n_first + 1) * width).reshape(-1, width)
