import numpy as np
import pytest
from scipy.stats import binom

from paperlib.reproduction import Experiment, cell_tests, published
from paperlib.reproduction.claims import CLAIMS
from paperlib.reproduction.examples import resample_runs
from paperlib.reproduction.judging import published_evidence


def test_the_copied_tables_add_up_to_the_printed_totals():
    totals = published.successes().groupby("target", sort=False).sum()
    assert totals.to_numpy().tolist() == [
        [39, 29, 29, 34, 15, 0, 29],
        [58, 66, 65, 42, 35, 0, 58],
        [49, 56, 61, 55, 26, 8, 37],
        [59, 63, 62, 44, 22, 0, 46],
        [60, 61, 59, 44, 23, 0, 47],
        [56, 59, 60, 45, 23, 2, 41],
    ]
    assert published.datasets()["assumption_failures"].sum() == 68


@pytest.mark.parametrize("name", CLAIMS)
def test_the_paper_meets_its_own_conditions(name):
    holds, _ = CLAIMS[name].test(published_evidence())
    assert holds.all()


@pytest.mark.parametrize(
    ("name", "printed"),
    [("gain", [25, 46.3]), ("real_data", [5.2, 41.9]), ("real_tied", [0, 71.1]), ("discs", [89.7])],
)
def test_figures_from_the_tables_are_those_of_the_text(name, printed):
    _, figures = CLAIMS[name].test(published_evidence())
    assert [round(figure.item(), 1) for figure in figures.values()] == printed


def test_resampled_experiments_are_binomial():
    counts = (resample_runs(200, 2000, np.random.default_rng(0)) < 60).sum(axis=1)
    assert counts.mean() == pytest.approx(3)
    assert counts.var() == pytest.approx(binom.var(10, 0.3), rel=0.1)


def test_every_published_cell_is_tested():
    cells = cell_tests(Experiment(long_runs=10))
    assert cells.groupby("target", sort=False).size().tolist() == [70] * 6 + [10]
    assert cells.loc[("rand", "Glass", "g_plus"), "published"] == 5


@pytest.mark.parametrize(
    ("settings", "cells"),
    [
        ({}, 7),
        ({"algorithms": "lloyd", "k_max": 12}, 7),
        ({"algorithms": "ward"}, 0),
        ({"algorithms": "lloyd,ward"}, 0),
        ({"k_max": 5}, 0),
        ({"k_min": 3}, 0),
    ],
)
def test_only_the_same_experiment_is_set_against_the_paper(settings, cells):
    experiment = Experiment(0, 2, 10, "Iris,Wine", "dunn,silhouette", **settings)
    assert len(cell_tests(experiment)) == cells
