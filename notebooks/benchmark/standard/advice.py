"""Name the best index for each situation on some data, and check it on other data."""

import pandas as pd

import paperlib
from paperlib.indices import REGISTRY
from paperlib.methodology.baselines import FIXED, RANDOM

from .benchmark import COMBINED

# These two were fixed before the benchmark was run.
RECOVERED = 0.5  # real classes count as clusters if a candidate has this adjusted Rand index
TOLERATED = 0.1  # the mean regret of an index that can be relied on

REAL_KINDS = ("real", "wide")
ANY = "any"
# Their values depend on the other candidates, so they do not carry over to fewer.
RELATIVE = [*COMBINED, *(name for name, index in REGISTRY.items() if index.relative)]


def recovered(records: pd.DataFrame) -> pd.DataFrame:
    """Without the real datasets whose classes no candidate recovers."""
    best = records.groupby("dataset")["adjusted_rand"].transform("max")
    return records[~records["kind"].isin(REAL_KINDS) | (best >= RECOVERED)]


def regrets(records: pd.DataFrame) -> pd.DataFrame:
    """A row for each set of candidates, situation and dataset, and a column for each index.

    The best fixed choice knows the situation: it is found on the other datasets of the same kind.
    """
    records = recovered(records)
    pools = {
        "all": records,
        "kmeans": records.query("algorithm == 'kmeans'").drop(columns=RELATIVE, errors="ignore"),
    }
    tables = {}
    for pool, candidates in pools.items():
        for situation, rows in [*candidates.groupby("kind", sort=False), (ANY, candidates)]:
            by = ["kind", "replicate", "dataset"]
            tables[pool, situation] = paperlib.Study(rows).scores(by=by, with_baselines=True)
    return pd.concat(tables, names=["candidates", "situation"])


def lacking(record: pd.DataFrame) -> list[str]:
    """The indices of the catalogue that are newer than a kept record."""
    return [name for name in REGISTRY if name not in record]


def mean(table: pd.DataFrame) -> pd.Series:
    """Over datasets, with every kind of data counting the same."""
    return table.groupby("kind").mean().mean()


def advise(inside: pd.DataFrame, outside: pd.DataFrame, candidates: str) -> pd.DataFrame:
    """From two tables of `regrets`: each situation's leader, and its regret where it was not named.

    The leader has the lowest regret on the first replicate. A tie goes to the better all-rounder.
    An index that either table lacks cannot be checked, so it is never the leader.
    """
    inside, outside = inside.xs(candidates).align(outside.xs(candidates), "inner", axis="columns")
    first = inside.query("replicate == 0").drop(columns=[RANDOM, FIXED]).dropna(axis=1)
    all_round = mean(first.xs(ANY)).sort_values(kind="stable").index
    rows = {}
    for situation in inside.index.unique("situation"):
        named = mean(first.xs(situation))[all_round].round(3)
        leader = named.idxmin()
        row = {"leader": leader, "named": named[leader], "holds": True}
        held_out = {"fresh": inside.xs(situation).query("replicate > 0")}
        for source, table in (held_out | {"outside": outside.xs(situation)}).items():
            if len(table):
                means = mean(table)
                baseline = means[[RANDOM, FIXED]].min()
                row |= {source: means[leader], f"{source} baseline": baseline}
                row["holds"] &= bool(means[leader] <= TOLERATED and means[leader] < baseline)
        rows[situation] = row
    return pd.DataFrame.from_dict(rows, orient="index")
