import numpy as np
import pandas as pd
import pytest
from accounting import AGREES, OTHER_VERSION, UNEXPLAINED, VARIANT, account

import paperlib
from paperlib.datasets.paper import DRAWINGS
from paperlib.reproduction import Experiment, Family, cell_tests, published
from paperlib.reproduction.family import screen_variants
from paperlib.reproduction.narrowing import Version, every_version, examine
from paperlib.reproduction.variants import FORMULAS

FAMILY = Family()
SLICE = np.random.default_rng(0).choice(every_version(), 8, replace=False).tolist()


@pytest.mark.parametrize("version", [*SLICE, Version("Four discs", 6), Version("Iris", 3)], ids=str)
def test_the_record_of_the_narrowing_is_current(version):
    recorded = FAMILY.facts.query("group == @version.group and number == @version.number")
    now = examine(version).reindex(columns=recorded.columns)
    pd.testing.assert_frame_equal(now, recorded.reset_index(drop=True), check_dtype=False)


def test_the_default_drawings_are_those_of_the_rule():
    assert {name: FAMILY.members[0][name].drawing for name in DRAWINGS} == DRAWINGS
    assert set(FAMILY.members[0].values()) == set(FAMILY.versions.query("default")["version"])


def test_members_are_allowed_share_a_start_and_are_all_recorded():
    allowed = set(FAMILY.versions.query("allowed")["version"])
    for member in FAMILY.members:
        assert set(member.values()) <= allowed
        assert len({version.start for version in member.values()}) == 1
    wanted = {(name, each.number) for member in FAMILY.members for name, each in member.items()}
    assert set(FAMILY.rates.index.droplevel("target")) == wanted


def test_the_recorded_variants_are_those_that_real_data_admit():
    screened = screen_variants(FAMILY.rates)
    recorded = FAMILY.outcomes_of("Size", FAMILY.members[0]["Size"]).columns
    assert set(recorded) == {*published.INDICES, *screened.index[screened["admitted"]]}


def test_table_3_rules_out_unscaled_iris():
    iris = FAMILY.versions.query("group == 'Iris'")
    assert iris["allowed"].tolist() == (iris["scaling"] == "minmax").tolist()


@pytest.mark.parametrize(
    ("dataset", "index", "target", "finding"),
    [
        ("Iris", "dunn", "vi", AGREES),
        ("Ecoli", "calinski_harabasz", "vi", OTHER_VERSION),
        ("Ecoli", "g_plus", "classical", VARIANT),
        ("T&U", "calinski_harabasz", "classical", UNEXPLAINED),
    ],
)
def test_each_kind_of_account(dataset, index, target, finding):
    cells = cell_tests(Experiment(long_runs=30, datasets=dataset, indices=index))
    found = account(cells.loc[published.TARGETS], FAMILY)
    assert found.loc[(target, dataset, index), "finding"] == finding


def test_a_count_that_nothing_gives_is_unexplained():
    cells = cell_tests(Experiment(long_runs=10, datasets="Spheres", indices=published.INDICES[5]))
    invented = cells.loc[published.TARGETS].assign(published=10, agrees=False)
    found = account(invented, FAMILY)
    assert set(found["finding"]) == {UNEXPLAINED}
    assert not found["whole"].any()


@pytest.mark.parametrize(
    ("title", "value"),
    [
        ("Calinski-Harabasz on unsquared distances", 20 / (4 / 2)),
        ("Calinski-Harabasz without cluster sizes", 50 / (4 / 2)),
        ("Calinski-Harabasz over k, not k − 1", (100 / 2) / (4 / 2)),
        ("Davies-Bouldin with summed distances", 4 / 10),
        ("Davies-Bouldin over later clusters only", 2 / 10 / 2),
        ("Davies-Bouldin with a mean for the maximum", 2 / 10),
    ],
)
def test_variants_by_hand(title, value):
    index = FORMULAS[title].named(title)
    assert paperlib.score([0, 2, 10, 12], [0, 0, 1, 1], index) == pytest.approx(value)
