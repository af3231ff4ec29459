"""Data envelopment analysis with constant returns to scale: the CCR model."""

from dataclasses import dataclass

import highspy
import numpy as np
from numpy.typing import ArrayLike, NDArray

from paperlib._engine import Floats

TOLERANCE = 1e-7  # the solver's own: an efficiency this close to 1 is 1
NEGLIGIBLE = 1e-13  # a weight this small is the solver's rounding
NORM, SCORE = 0, 1  # the programme's first rows: the unit's own inputs, and its own outputs

# The programmes are tiny and come scaled. The primal method resumes from a feasible point when the
# goal changes; HiGHS's defaults lose that point once the amounts span a few powers of ten.
_OPTIONS: dict[str, bool | int | str] = {
    "output_flag": False,
    "presolve": "off",
    "simplex_scale_strategy": 0,
    "simplex_strategy": 4,  # primal
}


@dataclass(frozen=True)
class Appraisal:
    """The result of `appraise`, with a row per unit.

    Attributes
    ----------
    efficiency : ndarray
        Weighted outputs over weighted inputs, under the weights that suit the unit best.
    cross_efficiency : ndarray
        The mean of that ratio under the weights of every distinct unit, its own included.
    input_weights, output_weights : ndarray
        The unit's weights, scaled so that its weighted inputs sum to 1.
    super_efficiency : ndarray or None
        As in `ccr_efficiency`, if it was asked for.
    """

    efficiency: Floats
    cross_efficiency: Floats
    input_weights: Floats
    output_weights: Floats
    super_efficiency: Floats | None


def ccr_efficiency(
    inputs: ArrayLike, outputs: ArrayLike, *, super_efficiency: bool = False
) -> Floats:
    """Efficiency of each unit in the model of Charnes, Cooper and Rhodes (1978).

    A unit chooses the non-negative weights that maximise its weighted outputs over its weighted
    inputs, on condition that no unit's ratio exceeds 1 under them.

    Parameters
    ----------
    inputs, outputs : array-like of shape (n_units, n_columns) or (n_units,)
        Non-negative amounts to be kept small and to be made large. Scaling a column changes
        nothing; shifting it does.
    super_efficiency : bool
        Lift the condition from the unit itself and its exact copies, so that efficient units
        score 1 or more (Andersen and Petersen, 1993).

    Returns
    -------
    ndarray of shape (n_units,)
        Between 0 and 1; efficient units get exactly 1.

    Notes
    -----
    Three kinds of unit have no ratio to optimise, and the others are compared without them.
    One with an infinite input, or only zero outputs, gets 0. One with an infinite output, or only
    zero inputs, gets 1 (an infinite super-efficiency). One that is both, or has a NaN, gets NaN.

    Examples
    --------
    >>> from paperlib import ccr_efficiency
    >>> ccr_efficiency([2, 4, 5], [1, 4, 4])
    array([0.5, 1. , 0.8])
    >>> ccr_efficiency([2, 4, 5], [1, 4, 4], super_efficiency=True)
    array([0.5 , 1.25, 0.8 ])
    """
    units = _Units(inputs, outputs)
    efficiency, _, _ = units.solve(aggressive=False)
    if super_efficiency:
        return units.super_efficiency(efficiency)
    return np.minimum(units.spread(efficiency), 1)


def appraise(inputs: ArrayLike, outputs: ArrayLike, *, super_efficiency: bool = False) -> Appraisal:
    """Efficiency, weights and cross-efficiency of each unit; arguments as in `ccr_efficiency`.

    Many weights give an efficient unit its ratio of 1. It takes those that leave the other units
    furthest short of 1, summing weighted inputs less weighted outputs over them: the aggressive
    goal of Sexton, Silkman and Hogan (1986). A unit with no ratio to optimise has NaN weights, and
    a cross-efficiency of 0, infinity or NaN.

    Examples
    --------
    >>> appraise([[1, 4], [2, 2], [4, 1], [4, 4]], [1, 1, 1, 1]).efficiency
    array([1. , 1. , 1. , 0.5])
    """
    units = _Units(inputs, outputs)
    efficiency, v, u = units.solve(aggressive=True)
    spent, made = units.x @ v.T, units.y @ u.T
    ratios = np.divide(made, spent, out=np.zeros_like(made), where=spent > 0)
    cross = np.minimum(ratios, efficiency[:, None]).sum(axis=1) / max(len(efficiency), 1)
    return Appraisal(
        np.minimum(units.spread(efficiency), 1),
        units.spread(cross),
        units.spread(v),
        units.spread(u),
        units.super_efficiency(efficiency) if super_efficiency else None,
    )


class _Units:
    """The distinct units that have a ratio, sorted so that the caller's order cannot matter."""

    def __init__(self, inputs: ArrayLike, outputs: ArrayLike) -> None:
        x, y = _amounts(inputs, "inputs"), _amounts(outputs, "outputs")
        if len(x) != len(y):
            raise ValueError(f"inputs has {len(x)} rows and outputs has {len(y)}")
        amounts = np.hstack([x, y])
        worst = np.isinf(x).any(axis=1) | ~y.any(axis=1)
        best = np.isinf(y).any(axis=1) | ~x.any(axis=1)
        undefined = np.isnan(amounts).any(axis=1) | (worst & best)
        self.limits = np.select([undefined, best], [np.nan, np.inf], 0.0)
        self.ordinary = ~(undefined | worst | best)
        distinct, self.copies = np.unique(amounts[self.ordinary], axis=0, return_inverse=True)
        self.x, self.y = np.hsplit(distinct, [x.shape[1]])
        self.solver = highspy.Highs()  # type: ignore[no-untyped-call]
        for option, value in _OPTIONS.items():
            self.solver.setOptionValue(option, value)

    def spread(self, values: Floats) -> Floats:
        """Scores or weights of the distinct units, laid out in the caller's rows."""
        shape = (len(self.limits), *values.shape[1:])
        rows = self.limits.copy() if values.ndim == 1 else np.full(shape, np.nan)
        rows[self.ordinary] = values[self.copies.ravel()]
        return rows

    def solve(self, aggressive: bool) -> tuple[Floats, Floats, Floats]:
        """Every unit's efficiency, input weights and output weights."""
        efficiency, v, u = np.ones(len(self.x)), np.empty_like(self.x), np.empty_like(self.y)
        for unit in range(len(self.x)):
            # A unit known to be inefficient never binds, so the programmes shrink as we go.
            score, v[unit], u[unit] = self.programme(unit, efficiency == 1, aggressive)
            efficiency[unit] = 1 if score > 1 - TOLERANCE else score
        return efficiency, v, u

    def super_efficiency(self, efficiency: Floats) -> Floats:
        """In the caller's rows, with each efficient unit compared with the others alone."""
        scores, units = efficiency.copy(), np.arange(len(efficiency))
        for unit in units[efficiency == 1]:
            scores[unit], _, _ = self.programme(unit, units != unit, aggressive=False)
        return self.spread(scores)

    def programme(
        self, unit: int, compared: NDArray[np.bool_], aggressive: bool
    ) -> tuple[float, Floats, Floats]:
        """Maximise u·y subject to v·x = 1, and to u·y_j ≤ v·x_j for each compared unit j."""
        own_x, own_y = self.x[unit], self.y[unit]
        # Index values span many powers of ten. Scaled like this, every coefficient and every
        # weight lies in [0, 1], and the solver's absolute tolerances become relative ones.
        x_scale = _or_one(np.where(own_x > 0, own_x, self.x.max(axis=0)))
        x = self.x[compared] / x_scale
        size = x.max(axis=1, keepdims=True)
        y = self.y[compared] / size
        y_scale = _or_one(y.max(axis=0, initial=0))
        gain = own_y / y_scale
        m, n = len(own_x), len(own_x) + len(own_y)  # the weights are v, and then u
        rows = np.zeros((len(x) + 2, n))
        rows[NORM, :m], rows[SCORE, m:] = own_x / x_scale, gain / gain.max()
        rows[2:, :m], rows[2:, m:] = -x / size, y / y_scale
        lower, upper = np.full(len(rows), -np.inf), np.zeros(len(rows))
        lower[NORM], upper[NORM], upper[SCORE] = 1, 1, np.inf

        solver = self.solver
        solver.clearModel()
        solver.addVars(n, np.zeros(n), np.full(n, np.inf))
        starts, positions = np.arange(0, rows.size, n), np.arange(rows.size) % n
        solver.addRows(len(rows), lower, upper, rows.size, starts, positions, rows.ravel())
        weights = self._minimise(-rows[SCORE])
        if weights is None:  # unbounded if no other unit limits one of its outputs
            unbounded = solver.getModelStatus() == highspy.HighsModelStatus.kUnbounded
            return np.inf if unbounded else np.nan, own_x * np.nan, own_y * np.nan
        best = rows[SCORE] @ weights
        if aggressive:
            # An input that the unit does not use would make this goal unbounded.
            spent = self.x.sum(axis=0) / x_scale * (own_x > 0)
            goal = np.concatenate([-spent, self.y.sum(axis=0) / y_scale])
            solver.changeRowBounds(SCORE, best, np.inf)
            harshest = self._minimise(goal / np.abs(goal).max())
            weights = weights if harshest is None else harshest
        return best * gain.max(), weights[:m] / x_scale, weights[m:] / y_scale

    def _minimise(self, cost: Floats) -> Floats | None:
        self.solver.changeColsCost(len(cost), np.arange(len(cost)), cost)
        self.solver.run()
        if self.solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        weights = np.array(self.solver.getSolution().col_value)
        return np.where(weights > NEGLIGIBLE, weights, 0)


def _or_one(scale: Floats) -> Floats:
    return np.where(scale > 0, scale, 1.0)


def _amounts(values: ArrayLike, name: str) -> Floats:
    amounts = np.asarray(values, dtype=np.float64)
    if amounts.ndim == 1:
        amounts = amounts[:, None]
    if amounts.ndim != 2 or amounts.shape[1] == 0:
        raise ValueError(f"{name} needs a row per unit and a column or more, not {amounts.shape}")
    if (amounts < 0).any():
        row, column = np.argwhere(amounts < 0)[0]
        raise ValueError(f"{name} is negative in row {row}, column {column}")
    return amounts
