"""Whole tasks, through the library and through the command line."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import paperlib
from benchmarks.inputs import Input
from benchmarks.timing import timed

FIRST_USE = """
import paperlib
from paperlib.reproduction.published import INDICES
iris = paperlib.load_dataset("Iris")
paperlib.score_table(iris.X, [iris.labels], INDICES)
"""


def _process(*arguments: Any, **variables: str) -> Any:
    command, env = [sys.executable, *arguments], os.environ | variables
    return partial(subprocess.run, command, env=env, check=True, capture_output=True)


def _tasks(folder: Path) -> Iterator[tuple[str, Any, int, float | None]]:
    """What is done, how, the number of tries, and the limit in seconds."""
    command = partial(_process, "-m", "paperlib")
    yield "`import paperlib`", _process("-c", "import paperlib"), 5, 1
    yield "`paperlib --help`", command("--help"), 5, 0.3
    first_use = _process("-c", FIRST_USE, NUMBA_CACHE_DIR=str(folder / "compiled"))
    yield "A script that scores the paper's seven indices: first ever run", first_use, 1, 20
    yield "The same, run again", first_use, 3, None
    yield "`evaluate()`, the paper's experiment", paperlib.evaluate, 3, 3

    data = Input(1000, 4, 5)
    candidates = paperlib.sweep(data.X, ["kmeans", "ward", "average", "single"], k=range(2, 27))
    pool = f"100 candidates on {data.n:,} × {data.P}"
    yield f"All indices, {pool}", partial(paperlib.score_table, data.X, candidates), 3, None
    for by in ("ccr_cv", "recommended"):
        choose = partial(paperlib.select, data.X, candidates, by=by)
        yield f'`select(X, candidates, by="{by}")`, {pool}', choose, 3, None

    iris, wine = folder / "iris.csv", folder / "wine.csv"
    for file in (iris, wine):
        X = paperlib.load_dataset(file.stem.title()).X
        pd.DataFrame(X).add_prefix("x").to_csv(file, index=False)
    nothing_compiled = command("select", iris, NUMBA_CACHE_DIR=str(folder / "empty"))
    yield "`paperlib select` on Iris, 150 × 4: first ever run", nothing_compiled, 1, None
    yield "`paperlib select` on Iris, run again", command("select", iris), 5, 1.5
    yield "`paperlib select` on Wine, 178 × 13, which is scaled", command("select", wine), 5, None
    yield "The same with `--report`", command("select", wine, "--report", folder / "r.html"), 5, 3

    for data in (Input(150, 4, 3), Input(2000, 8, 5), Input(2000, 384, 5), Input(100_000, 8, 5)):
        size, file = f"{data.n:,} × {data.P}", folder / "data.csv"
        pd.DataFrame(data.X).add_prefix("x").assign(group=data.labels).to_csv(file, index=False)
        yield f"`select(X)`, {size}", partial(paperlib.select, data.X), 2, None
        select = command("select", file, "--ignore", "group")
        tries, limit = (5, 1.5) if data.n == 150 else (2, None)
        yield f"`paperlib select`, {size}", select, tries, limit
        if data.n == 2000:
            yield f"`paperlib score`, {size}", command("score", file, "--labels", "group"), 2, None


def run() -> Iterator[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        for name, call, tries, limit in _tasks(Path(folder)):
            yield {"name": name, "seconds": timed(call, tries).seconds, "most_seconds": limit}


def run_book() -> Iterator[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        compiled = str(Path(folder, "compiled"))
        build = _process("-m", "paperlib", "build", "--out", folder, NUMBA_CACHE_DIR=compiled)
        for name, limit in [("with nothing compiled or cached", 300), ("run again", None)]:
            seconds = timed(build).seconds
            yield {"name": f"`paperlib build`, {name}", "seconds": seconds, "most_seconds": limit}
