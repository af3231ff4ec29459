"""The reproduction check: has anything moved since the results were recorded?"""

from dataclasses import dataclass

import pandas as pd

from paperlib.methodology import evaluate
from paperlib.reproduction import published
from paperlib.reproduction.ccr.checking import changed_readings, record_readings
from paperlib.reproduction.ccr.comparison import Comparison
from paperlib.reproduction.claims import WELL_ABOVE
from paperlib.reproduction.experiment import FAILURES, tabulate
from paperlib.reproduction.family import Family, run_indices
from paperlib.reproduction.judging import judge

RECORDED_TABLES = published.DATA / "recorded_tables.csv"
RECORDED_VERDICTS = published.DATA / "recorded_verdicts.csv"
TOLERANCE = "one k-means run may end otherwise, moving the counts of one dataset by 1"
SLICE = 10  # runs
HALF = 50  # percent


@dataclass(frozen=True)
class Results:
    """The counts of Tables 2-4 and B.1-B.4, and the verdict on each claim."""

    tables: pd.DataFrame
    verdicts: pd.Series


@dataclass(frozen=True)
class Report:
    """What `check` found."""

    problems: list[str]
    summary: str

    @property
    def passed(self) -> bool:
        return not self.problems

    def __str__(self) -> str:
        head = f"The reproduction check {'passed' if self.passed else 'FAILED'}. {self.summary}"
        return "\n- ".join([head, *self.problems])


def check() -> Report:
    """Check the default experiment against its recorded results and the paper's headline.

    It fails if a count of Tables 2-4 or B.1-B.4 has changed, if a verdict has changed, or if the
    headline stops holding: mean success must gain 10 points under each of the five measures, and
    the assumption must fail in most runs. Rounding can send one k-means run another way on
    another processor, so the counts of a single dataset may be off by 1. The verdicts rest on the
    record of the family of drawings, so a slice of that is computed again too.

    It also fails if CCR-CV's lead or verdicts on the 2018 paper's test (see `Comparison`)
    have moved by more than rounding can explain.

    Examples
    --------
    >>> from paperlib.reproduction import check
    >>> check().passed
    True
    """
    report, ccr = compare(measure(), recorded()), Comparison()
    problems = report.problems + stale_records() + changed_readings(ccr.readings)
    return Report(problems, f"{report.summary} {ccr.conclusion()}")


def measure() -> Results:
    """Today's results. The tables come from the call that users make, never from the cache."""
    verdicts = judge(Family())["verdict"].groupby("claim", sort=False).first()
    return Results(tabulate(evaluate(), ["dataset"], published.TARGETS), verdicts)


def recorded() -> Results:
    """The results that `record` wrote."""
    tables = pd.read_csv(RECORDED_TABLES, index_col=["target", "dataset"])
    return Results(tables, pd.read_csv(RECORDED_VERDICTS, index_col="claim")["verdict"])


def compare(now: Results, then: Results) -> Report:
    """What has moved from `then` to `now`, and whether the paper's headline holds `now`."""
    percent = 100 * now.tables / published.RUNS
    means = percent[published.INDICES].mean(axis=1).groupby("target").mean()
    gains = means[published.MEASURES] - means["classical"]
    failures = percent[FAILURES].xs("vi").mean()

    problems = _changed_counts(now.tables, then.tables)
    for name, gain in gains[gains < WELL_ABOVE].items():
        problems.append(
            f"Under {name}, mean success gains {gain:.1f} points, less than {WELL_ABOVE}."
        )
    if failures <= HALF:
        problems.append(f"The assumption fails in only {failures:.0f}% of runs.")
    problems += _changed_verdicts(now.verdicts, then.verdicts)
    return Report(
        problems,
        f"Mean success is {means['classical']:.1f}% classical and {means['vi']:.1f}% under VI; "
        f"the assumption fails in {failures:.0f}% of runs. Tolerance: {TOLERANCE}.",
    )


def record(family: bool = False) -> None:
    """Overwrite the recorded results with today's, after a deliberate change. Review the diff.

    Run it in a checkout: ``python -c "from paperlib.reproduction import record; record()"``.

    Parameters
    ----------
    family : bool
        Whether to compute the whole family of drawings again too, which takes about five minutes.
    """
    if family:
        Family(recompute=True).save()
    today = measure()
    today.tables.to_csv(RECORDED_TABLES)
    today.verdicts.to_csv(RECORDED_VERDICTS)
    record_readings(Comparison().readings)


def stale_records(family: Family | None = None) -> list[str]:
    """Compute the first runs of one member of the family again, and compare with the record."""
    family, problems = family or Family(), []
    for name, version in family.members[1].items():
        then = family.outcomes_of(name, version)
        now = run_indices(name, version, list(then.columns.drop(published.INDICES)), SLICE)
        runs_that_differ = (now != then.loc[now.index]).any(axis=1).groupby("run").any().sum()
        if runs_that_differ > 1:
            problems.append(f"The record of the family is out of date on {name}.")
    return problems


def _changed_verdicts(now: pd.Series, then: pd.Series) -> list[str]:
    return [
        f"The claim {claim!r} is now {now.get(claim)!r}; recorded: {then.get(claim)!r}."
        for claim in then.index.union(now.index, sort=False)
        if now.get(claim) != then.get(claim)
    ]


def _changed_counts(now: pd.DataFrame, then: pd.DataFrame) -> list[str]:
    moved = (now - then).abs().fillna(published.RUNS)  # a missing cell has moved all the way
    datasets = moved.index[moved.any(axis=1)].unique("dataset")
    if len(datasets) <= 1 and moved.to_numpy().max() <= 1:
        return []
    problems = []
    for column in moved.columns[moved.any()]:
        cells = moved.loc[moved[column] > 0, column]
        where = ", ".join(cells.index.unique("dataset"))
        problems.append(
            f"{len(cells)} counts of {column} differ from the recorded ones,"
            f" by up to {cells.max():.0f}, on {where}."
        )
    return problems
