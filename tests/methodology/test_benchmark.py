"""The kept records of the book's benchmark are those of today's code, and give honest advice."""

import numpy as np
import pandas as pd
import pytest
from standard import OUTSIDE, RECORDS, advice, benchmark

import paperlib
from paperlib.methodology.baselines import FIXED, RANDOM

KEYS = ["candidates", "situation", "kind", "replicate", "dataset"]
STALE = "run: paperlib build --only benchmark/which_index -p full_benchmark true"


@pytest.fixture(scope="module")
def kept():
    return pd.read_parquet(RECORDS)


def test_the_records_cover_every_dataset_and_no_unknown_index(kept):
    """They may lack a new index. The book then names it."""
    indices = {*paperlib.list_indices().index, *benchmark.COMBINED}
    assert set(kept.attrs["indices"]) <= indices, STALE
    outside = pd.read_csv(OUTSIDE, index_col=KEYS)
    assert set(outside) <= {*indices, RANDOM, FIXED}, f"remove its column from {OUTSIDE}"
    assert list(kept["dataset"].unique()) == [data.name for data in benchmark.datasets()], STALE


@pytest.mark.slow
def test_a_slice_gives_the_kept_records(kept):
    """One small dataset of each kind. Rounding may differ between machines, and move a few fits."""
    small = [data for data in benchmark.datasets() if len(data.X) <= 500]
    np.random.default_rng(0).shuffle(small)
    chosen = list({data.factors["kind"]: data for data in small}.values())
    keys = ["dataset", "algorithm", "candidate"]
    fresh = benchmark.run(chosen, n_jobs=1).set_index(keys)
    old = kept[kept["dataset"].isin([data.name for data in chosen])].set_index(keys)
    assert set(fresh.index) == set(old.index), STALE
    old = old.loc[fresh.index]
    same = (fresh["adjusted_rand"] - old["adjusted_rand"]).abs() < 1e-6
    assert same.groupby("algorithm").mean().min() >= 0.9, STALE
    indices = list(kept.attrs["indices"])
    moved = (fresh[indices].astype(int) - old[indices].astype(int))[same].abs() > 2
    assert not list(moved.columns[moved.mean() > 0.02]), STALE


def test_ranks_pick_what_values_pick():
    chosen = [data for data in benchmark.datasets() if data.name == "Zoo"]
    compact = benchmark.as_study(benchmark.run(chosen, n_jobs=1))
    whole = paperlib.evaluate(chosen, list(compact.indices), benchmark.ALGORITHMS, scaling="raw")
    pd.testing.assert_frame_equal(compact.regret(), whole.regret(), atol=1e-6)


@pytest.mark.parametrize(
    ("fresh", "outside", "fixed", "holds"),
    [(0.05, 0.1, 0.2, True), (0.15, 0, 0.2, False), (0, 0.15, 0.2, False), (0, 0.05, 0.05, False)],
)
def test_a_leader_must_hold_where_it_was_not_named(fresh, outside, fixed, holds):
    inside = regrets([0, 0.01], [fresh, 0], fixed=fixed)
    advised = advice.advise(inside, regrets([outside, 0], fixed=fixed), "all")
    assert advised[["leader", "holds"]].to_numpy().tolist() == [["dunn", holds]]


def test_an_index_that_a_record_lacks_is_named_and_never_advised():
    inside, outside = regrets([0, 0.01], [0, 0]), regrets([0, 0]).drop(columns="dunn")
    assert advice.advise(inside, outside, "all")["leader"].tolist() == ["gamma"]
    assert set(advice.lacking(outside)) - set(advice.lacking(inside)) == {"dunn"}


def regrets(*replicates, fixed=0.2):
    keys = [("all", advice.ANY, "shapes", number, "d") for number in range(len(replicates))]
    found = pd.DataFrame(replicates, pd.MultiIndex.from_tuples(keys, names=KEYS), ["dunn", "gamma"])
    return found.assign(**{RANDOM: 0.5, FIXED: fixed})
