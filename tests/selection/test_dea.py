"""The CCR model against a published table, and against its dual solved by SciPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

from paperlib import ccr_efficiency
from paperlib.selection.dea import appraise

# Table V of Liu et al. (2010), K = 2 to 9: CH, I, Dunn, silhouette; DB, SD, S_Dbw, Xie-Beni.
LIU = np.array(
    [
        [3474, 2616, 0.7410, 0.736, 0.445, 0.156, 0.207, 0.378],
        [7851, 5008, 0.7864, 0.803, 0.353, 0.096, 0.056, 0.264],
        [8670, 5594, 0.0818, 0.737, 0.540, 0.164, 0.039, 1.420],
        [16630, 9242, 0.0243, 0.709, 0.414, 0.165, 0.026, 1.215],
        [14310, 7021, 0.0243, 0.587, 0.723, 0.522, 0.063, 12.538],
        [12900, 5745, 0.0167, 0.490, 0.953, 0.526, 0.101, 12.978],
        [11948, 4803, 0.0167, 0.402, 1.159, 0.535, 0.105, 14.037],
        [11354, 4248, 0.0107, 0.350, 1.301, 0.545, 0.108, 14.858],
    ]
)


@st.composite
def units(draw, spread=1, zeros=False):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    n = draw(st.integers(2, 12))
    x, y = (rng.lognormal(0, spread, (n, draw(st.integers(1, 4)))) for _ in range(2))
    for amounts in (x, y) if zeros else ():
        amounts[:, 1:] *= rng.random(amounts[:, 1:].shape) > 0.3
    return x, y, rng


def envelopment(x, y, unit, peers):
    """The least share of its inputs with which a mix of peers matches a unit's outputs."""
    lhs = np.block([[-x[[unit]].T, x[peers].T], [0 * y[[unit]].T, -y[peers].T]])
    result = linprog(np.eye(lhs.shape[1])[0], lhs, np.concatenate([0 * x[unit], -y[unit]]))
    return result.fun if result.success else np.inf


def test_liu_table():
    expected = [0.747, 1, 0.888, 1, 0.494, 0.337, 0.257, 0.217]
    assert ccr_efficiency(LIU[:, 4:], LIU[:, :4]) == pytest.approx(expected, abs=5e-4)


@settings(max_examples=25)
@given(units() | units(zeros=True))
def test_efficiency_and_super_efficiency_equal_their_duals(example):
    x, y, _ = example
    everyone = np.arange(len(x))
    expected = np.array([envelopment(x, y, unit, everyone != unit) for unit in everyone])
    assert ccr_efficiency(x, y, super_efficiency=True) == pytest.approx(expected, 1e-6)
    assert ccr_efficiency(x, y) == pytest.approx(np.minimum(expected, 1), 1e-6)


@settings(max_examples=15)
@given(units())
def test_cross_efficiency_under_the_aggressive_goal(example):
    x, y, _ = example
    result, slack, ratios = appraise(x, y), np.hstack([x, -y]), []
    for own_x, own_y, efficiency in zip(x, y, result.efficiency, strict=True):
        own = [np.r_[own_x, 0 * own_y], np.r_[0 * own_x, own_y]]
        weights = linprog(-slack.sum(axis=0), -slack, np.zeros(len(x)), own, [1, efficiency]).x
        ratios.append(y @ weights[len(own_x) :] / (x @ weights[: len(own_x)]))
    assert result.cross_efficiency == pytest.approx(np.mean(ratios, axis=0), abs=1e-6)


@given(units() | units(zeros=True) | units(spread=8))
def test_weights_attain_the_efficiency(example):
    x, y, _ = example
    result = appraise(x, y)
    assert (result.input_weights * x).sum(axis=1) == pytest.approx(1)
    assert (result.output_weights * y).sum(axis=1) == pytest.approx(result.efficiency, abs=1e-6)
    assert result.efficiency.max() == 1
    assert (result.cross_efficiency <= result.efficiency + 1e-12).all()


@given(units() | units(zeros=True))
def test_order_and_copies_change_no_bit(example):
    x, y, rng = example
    rows = rng.permutation(np.r_[: len(x), 0, 0, 1])
    plain = appraise(x, y, super_efficiency=True)
    shuffled = appraise(x[rows], y[rows], super_efficiency=True)
    for field, values in vars(plain).items():
        np.testing.assert_array_equal(getattr(shuffled, field), values[rows])


@given(units() | units(spread=3))
def test_the_unit_of_a_column_changes_nothing(example):
    x, y, rng = example
    scaled = appraise(*(a * 10.0 ** rng.integers(-15, 15, a.shape[1]) for a in (x, y)))
    assert scaled.efficiency == pytest.approx(appraise(x, y).efficiency, abs=1e-6)
    assert scaled.cross_efficiency == pytest.approx(appraise(x, y).cross_efficiency, abs=1e-6)


def test_one_huge_output_does_not_hide_the_others():
    assert ccr_efficiency([1, 1, 1], [[1e30, 4], [1, 2], [1, 1]]) == pytest.approx([1, 0.5, 0.25])


@pytest.mark.parametrize(
    ("x", "y", "efficiency", "rank"),
    [
        (np.inf, 1, 0, 0),
        (1, 0, 0, 0),
        (1, np.inf, 1, np.inf),
        (0, 1, 1, np.inf),
        (np.nan, 1, np.nan, np.nan),
        (1, np.nan, np.nan, np.nan),
        (np.inf, np.inf, np.nan, np.nan),
        (0, 0, np.nan, np.nan),
    ],
)
def test_a_unit_without_a_ratio_leaves_the_others_alone(x, y, efficiency, rank):
    inputs, outputs = [x, 1, 2], [y, 1, 1]
    np.testing.assert_allclose(ccr_efficiency(inputs, outputs), [efficiency, 1, 0.5])
    np.testing.assert_allclose(
        ccr_efficiency(inputs, outputs, super_efficiency=True), [rank, 2, 0.5]
    )
    np.testing.assert_allclose(appraise(inputs, outputs).cross_efficiency, [rank, 1, 0.5])
    np.testing.assert_equal(appraise([x], [y]).efficiency, [efficiency])


def test_a_unit_alone():
    assert ccr_efficiency([3], [2]).tolist() == [1]
    assert ccr_efficiency([3], [2], super_efficiency=True).tolist() == [np.inf]


@pytest.mark.parametrize(
    ("inputs", "outputs", "cause"),
    [
        ([1, 1], [[1, 1], [1, -0.1]], "outputs is negative in row 1, column 1"),
        ([1, 1, 1], [1, 1], "3 rows"),
        (np.ones((2, 0)), [1, 1], "inputs needs"),
        (1, 1, "inputs needs"),
    ],
)
def test_bad_input(inputs, outputs, cause):
    with pytest.raises(ValueError, match=cause):
        ccr_efficiency(inputs, outputs)
