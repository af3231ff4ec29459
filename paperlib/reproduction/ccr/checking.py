"""The 2018 paper's part of the reproduction check."""

import pandas as pd

from paperlib.reproduction.ccr.comparison import verdict
from paperlib.reproduction.ccr.readings import READING
from paperlib.reproduction.published import DATA
from paperlib.reproduction.verdicts import MARKS

RECORDED = DATA / "recorded_ccr_readings.csv"

# Data on a grid have tied distances, which rounding on another processor can order otherwise. With
# the features summed in other orders, nearly all readings stayed well within these tolerances.
LEAD_TOLERANCE = {"adjusted_rand": 0.012, "right_k": 0.05}
AHEAD_TOLERANCE = 0.1
STRAYS = 3  # readings that may move further: one other pick on one dataset has done that to one


def record_readings(readings: pd.DataFrame) -> None:
    """Overwrite the record with `Comparison.readings`."""
    readings[["lead", "ahead", "verdict"]].to_csv(RECORDED, float_format="%.4f")


def recorded_readings() -> pd.DataFrame:
    """CCR-CV's lead, its share of resamples ahead and the verdict, under each reading."""
    return pd.read_csv(RECORDED, index_col=READING)


def changed_readings(readings: pd.DataFrame) -> list[str]:
    """A message for each way in which `Comparison.readings` has left the record.

    A verdict may tip over only where the recorded share is within its tolerance of a threshold.
    """
    then = recorded_readings()
    if set(readings.index) != set(then.index):
        return ["The readings of CCR-CV are not the recorded ones."]
    now = readings.reindex(then.index)
    lead_tolerance = now.index.get_level_values("score").map(LEAD_TOLERANCE)
    tips_to = [(then["ahead"] + sign * AHEAD_TOLERANCE).map(verdict) for sign in (-1, 1)]
    allowed = pd.concat([then["verdict"], *tips_to], axis=1)
    kept = {
        "lead": (now["lead"] - then["lead"]).abs() <= lead_tolerance,
        "share of resamples ahead": (now["ahead"] - then["ahead"]).abs() <= AHEAD_TOLERANCE,
        "verdict": allowed.eq(now["verdict"], axis=0).any(axis=1),
    }
    problems = [
        f"CCR-CV's {what} differs from the record under {len(moved)} readings, such as "
        f"{' / '.join(moved[0])}."
        for what, same in kept.items()
        if len(moved := now.index[~same]) > STRAYS
    ]
    best = _best(now["verdict"])
    if best not in map(_best, [then["verdict"], *tips_to]):
        problems.append(
            f"CCR-CV's best verdict is now {best!r}; recorded: {_best(then['verdict'])!r}."
        )
    return problems


def _best(verdicts: "pd.Series[str]") -> str:
    return min(verdicts, key=list(MARKS).index)
