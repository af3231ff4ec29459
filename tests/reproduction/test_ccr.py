import numpy as np
import pandas as pd
import pytest

import paperlib
from paperlib.reproduction import Comparison, verdicts
from paperlib.reproduction.ccr.checking import changed_readings, recorded_readings
from paperlib.reproduction.ccr.comparison import lead_over_members, verdict
from paperlib.reproduction.ccr.readings import OURS
from paperlib.selection.ccr import INPUTS, MEMBERS, OUTPUTS


@pytest.fixture(scope="module")
def small():
    return Comparison(datasets="Iris, Glass,Thyroid,Ionosphere", k_max=8)


def test_our_reading_is_what_the_library_chooses(small):
    names = ["ccr_cv", *MEMBERS]
    best = small.study.records.groupby("dataset")["adjusted_rand"].max()
    similarity = small.study.regret().rsub(best, axis=0)
    scores = small.scores.xs(OURS[1:], level=["pool", "shift", "tie_breaker"])
    for score, expected in [
        ("adjusted_rand", similarity),
        ("right_k", small.study.successes("classical")),
    ]:
        found = scores.xs(score, level="score")
        np.testing.assert_allclose(found[names], expected.loc[found.index, names], atol=1e-12)


@pytest.mark.parametrize(
    ("shift", "amount"),
    [
        ("plus one", lambda s: s + 1),
        ("cut at zero", lambda s: np.maximum(s, 0)),
        ("minus lowest", lambda s: (s - s.min()) / np.ptp(s)),
    ],
)
def test_readings_agree_with_the_bare_model(small, shift, amount):
    for name, records in small.study.records.query("algorithm == 'kmeans'").groupby("dataset"):
        outputs = records[list(OUTPUTS)].assign(
            silhouette_by_cluster=amount(records["silhouette_by_cluster"])
        )
        scores = paperlib.ccr_efficiency(records[list(INPUTS)], outputs, super_efficiency=True)
        efficient = records[scores >= 1]
        found = small.scores["ccr_cv"].sort_index()[name, "adjusted_rand", "k-means", shift]
        assert found["super-efficiency"] == records["adjusted_rand"].iloc[scores.argmax()]
        assert found["fewest clusters"] == efficient.sort_values("k")["adjusted_rand"].iloc[0]
        assert found["at random"] == pytest.approx(efficient["adjusted_rand"].mean())


@pytest.mark.parametrize(
    ("leads", "expected"),
    [
        ([0.1] * 10, verdicts.REPRODUCED),
        ([0.3, -0.25] * 5, verdicts.PARTLY),
        ([0.0] * 10, verdicts.NOT_REPRODUCED),
        ([-0.1] * 10, verdicts.NOT_REPRODUCED),
    ],
)
def test_one_strong_member_decides_the_verdict(leads, expected):
    scores = pd.DataFrame(0.0, range(10), list(MEMBERS))
    found = lead_over_members(scores.assign(ccr_cv=0.5, sd=0.5 - np.array(leads)))
    assert found["best_member"] == "sd"
    assert found["low"] <= found["lead"] == pytest.approx(np.mean(leads))
    assert found["lead"] <= found["high"]
    assert verdict(found["ahead"]) == expected


def test_only_the_default_experiment_judges_the_paper(small):
    assert Comparison(seed=1, algorithms="single,complete,average,ward,kmeans").is_default
    assert not Comparison(k_max=12).is_default
    assert not Comparison(algorithms=["ward"]).is_default
    assert small.verdict == verdicts.NOT_TESTED
    assert "reproduced" not in small.conclusion()


def test_an_edited_file_is_noticed(tmp_path):
    file = tmp_path / "mine.csv"
    table = pd.DataFrame({"x": [0.1, 0.3, 0.2, 0.4, 5.1, 5.4, 5.2, 5.3]})
    best = []
    for classes in ("aaaabbbb", "abababab"):
        table.assign(label=list(classes)).to_csv(file, index=False)
        comparison = Comparison(datasets=str(file), algorithms="ward")
        best.append(comparison.scores["dunn"].xs("adjusted_rand", level="score").max())
        assert comparison.readings[["low", "high", "ahead"]].isna().all(axis=None)
    assert best[0] == 1
    assert best[1] < 0.5


def test_default_experiment_matches_the_record():
    comparison = Comparison()
    assert len(comparison.data) == 42
    assert len(comparison.readings) == 72
    assert changed_readings(comparison.readings) == []
    assert comparison.verdict == verdicts.NOT_REPRODUCED  # as the README says
    assert comparison.conclusion().startswith("CCR-CV seldom beats")
    failing = (comparison.readings["verdict"] == verdicts.NOT_REPRODUCED).sum()
    assert f"not reproduced under {failing} of 72 readings" in comparison.conclusion()


def test_check_tolerates_rounding_and_a_borderline_verdict():
    readings = recorded_readings()
    readings["lead"] += 0.005
    readings["ahead"] = (readings["ahead"] - 0.04).clip(0)
    readings["verdict"] = readings["ahead"].map(verdict)
    assert changed_readings(readings) == []


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("lead", 0.5, "lead"), ("ahead", 0.5, "share"), ("verdict", verdicts.PARTLY, "verdict")],
)
def test_check_fails_when_more_than_three_readings_move(column, value, message):
    readings = recorded_readings().sort_values("ahead")
    readings.iloc[:3, readings.columns.get_loc(column)] = value
    assert changed_readings(readings) == []
    readings.iloc[3, readings.columns.get_loc(column)] = value
    [problem] = changed_readings(readings)
    assert f"CCR-CV's {message}" in problem


def test_check_names_a_changed_best_verdict():
    problems = changed_readings(recorded_readings().assign(verdict=verdicts.NOT_REPRODUCED))
    assert "CCR-CV's best verdict is now 'not reproduced'" in problems[-1]


def test_check_fails_when_a_reading_disappears():
    assert changed_readings(recorded_readings().iloc[1:])
