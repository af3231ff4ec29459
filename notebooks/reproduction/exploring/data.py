"""What the explorer shows. Values and verdicts are the study's own: the browser judges nothing."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.colors import to_hex

from paperlib._engine import Floats, Points
from paperlib._engine.projection import project
from paperlib._engine.runtime import one_thread
from paperlib.clustering.running import quietly
from paperlib.datasets import Dataset
from paperlib.methodology.design import algorithms_of
from paperlib.methodology.kmeans import problem_of_run
from paperlib.methodology.methodologies import alternative
from paperlib.methodology.partitions import cluster
from paperlib.plots.partitions import COLOURS
from paperlib.publishing.inputs import as_list
from paperlib.reproduction import Experiment, display

# A label takes a byte. With many partitions fewer points are drawn, to keep the page small.
MOST_LABELS, FEWEST_POINTS, MOST_POINTS = 1_500_000, 100, 1000
STRONG_COLOURS = 9  # further clusters take other shapes
GRID = 1000  # positions are whole numbers up to this
FIRST_LABEL = ord("0")  # the character of cluster 0; noise has the one before it


class View(NamedTuple):
    dataset: str
    run: int
    index: str
    measure: str


def collect(experiment: Experiment) -> dict[str, Any]:
    """The experiment as JSON values."""
    study = experiment.study
    room = int(np.clip(MOST_LABELS // len(study.records), FEWEST_POINTS, MOST_POINTS))
    picks = pd.concat({each: study.picks(each) for each in ["classical", *study.measures]})
    picks = picks.droplevel(1).rename_axis("target").reset_index()
    picks_by_run = dict(iter(picks.groupby(["dataset", "run"])))
    datasets = []
    for name, records in study.records.groupby("dataset", sort=False):
        data = experiment.dataset(name)
        drawn = np.sort(np.random.default_rng(0).permutation(len(data.X))[:room])
        labels = _partitions(experiment, data).map(lambda codes, drawn=drawn: _pack(codes, drawn))
        records = records.join(labels, on=["run", "candidate"]).query("k > 0")  # 0: the fit failed
        x, y = _positions(data.X)[drawn].T.tolist()
        runs = [
            _run(rows, picks_by_run[name, run], study.indices, study.measures)
            for run, rows in records.groupby("run")
        ]
        datasets.append(
            {"name": name, "shape": data.X.shape, "trueK": int(data.n_clusters), "runs": runs}
            | {"x": x, "y": y, "reference": _pack(data.labels, drawn)}
        )
    return {
        "datasets": datasets,
        "indices": _described(study.indices, display.INDEX_TITLES),
        "measures": _described(study.measures, display.TARGET_TITLES),
        "colours": [to_hex(colour) for colour in COLOURS[:STRONG_COLOURS]],
        "start": _most_telling(picks)._asdict(),
    }


def unpack(labels: str) -> np.ndarray:
    return np.array([ord(label) - FIRST_LABEL for label in labels])


def _pack(labels: np.ndarray, drawn: np.ndarray) -> str:
    return "".join(map(chr, FIRST_LABEL + labels[drawn])) if len(labels) else ""


def _partitions(experiment: Experiment, data: Dataset) -> pd.Series:
    """The labels by run and candidate. Records hold none, so the same seeds make them again."""
    points, ks = Points(data.X), experiment.ks(len(data.X))
    runs = range(experiment.runs)
    problems = {run: problem_of_run(points, data.X, ks, run, experiment.seed) for run in runs}
    algorithms = algorithms_of(as_list(experiment.algorithms) or None, experiment.kmeans_init)
    with quietly(), one_thread():
        made = pd.concat([cluster(algorithm, problems) for algorithm in algorithms.values()])
    return made.set_index(["run", "candidate"])["labels"]


def _positions(X: Floats) -> np.ndarray:
    """Two features or principal components, centred in a square and on one scale."""
    xy = X if X.shape[1] <= 2 else project(Points(X), 2)[0]
    if xy.shape[1] == 1:  # spread the points out, by their row
        xy = np.c_[xy, np.linspace(0, np.ptp(xy), len(xy))]
    centred = xy - (xy.min(axis=0) + xy.max(axis=0)) / 2
    return np.round(GRID * (0.5 + centred / (np.ptp(xy, axis=0).max() or 1))).astype(int)


def _run(rows: pd.DataFrame, picks: pd.DataFrame, indices: dict, measures: dict) -> dict[str, Any]:
    """One run. Candidates are known by their position."""
    positions = {candidate: position for position, candidate in enumerate(rows["candidate"])}
    successes: dict[str, dict[str, bool]] = {}
    picked = {}
    for target, index, candidate, success in picks[
        ["target", "index", "candidate", "success"]
    ].to_numpy():
        successes.setdefault(target, {})[index] = bool(success)
        picked[index] = positions.get(candidate)
    most_similar = {}
    for name, best in measures.items():
        similarity = rows[name].to_numpy(float) * (1 if best == "max" else -1)
        most_similar[name] = np.flatnonzero(alternative(similarity) == 0).tolist()
    return {name: rows[name].tolist() for name in ("candidate", "algorithm", "k", "labels")} | {
        "values": {name: list(map(_short, rows[name])) for name in [*indices, *measures]},
        "picked": picked,
        "mostSimilar": most_similar,
        "success": successes,
    }


def _short(value: float) -> float | None:
    """Five digits. JSON has no NaN or infinity."""
    return float(f"{value:.5g}") if np.isfinite(value) else None


def _described(directions: dict[str, str], titles: dict[str, str]) -> list[dict[str, str]]:
    return [
        {"name": name, "title": titles.get(name, name), "best": best}
        for name, best in directions.items()
    ]


def _most_telling(picks: pd.DataFrame) -> View:
    """The first case that succeeds under VI only, or else the first of all."""
    success = picks.set_index(["target", "dataset", "run", "index"])["success"]
    dataset, run, index = (success.xs("vi") > success.xs("classical")).idxmax()
    return View(dataset, int(run), index, "vi")
