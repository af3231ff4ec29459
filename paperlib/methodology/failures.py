"""What went wrong in a study. An exception is kept apart from a value that does not exist."""

import warnings
from collections.abc import Collection

import pandas as pd

from paperlib.methodology.records import has_raised, reason

KEYS = ["dataset", "run", "candidate"]
# The causes of a failure
NO_VALUE = "no value"
RAISED = {stage: f"{stage} raised" for stage in ("algorithm", "index", "measure")}


def list_failures(
    records: pd.DataFrame, indices: Collection[str], measures: Collection[str]
) -> pd.DataFrame:
    """The table that `Study.failures` describes."""
    stages = {"candidate": "algorithm"} | dict.fromkeys(indices, "index")
    stages |= dict.fromkeys(measures, "measure")
    tables = []
    for column, stage in stages.items():
        if reason(column) in records:
            rows = records[reason(column)].notna()
            table = records.loc[rows, KEYS].assign(
                index=records["algorithm"][rows] if stage == "algorithm" else column,
                reason=records[reason(column)][rows],
                cause=has_raised(records, column)[rows].map({True: RAISED[stage], False: NO_VALUE}),
            )
            tables.append(table)
    none = pd.DataFrame(columns=[*KEYS, "index", "reason", "cause"])
    return pd.concat(tables or [none], ignore_index=True)


def only_errors(failures: pd.DataFrame) -> pd.DataFrame:
    return failures[failures["cause"] != NO_VALUE]


def count_errors(errors: pd.DataFrame) -> str:
    """Such as "mine (3), KMeans (1)"."""
    return ", ".join(f"{name} ({n:,})" for name, n in errors["index"].value_counts().items())


def stop_if_broken(records: pd.DataFrame, errors: pd.DataFrame) -> None:
    """Refuse to go on with an algorithm, index or measure that has only ever raised."""
    made = records[~has_raised(records, "candidate")]
    working = {*made["algorithm"], *made.columns[made.notna().any()]}
    if len(broken := errors[~errors["index"].isin(working)]):
        error = broken.iloc[0]
        raise ValueError(
            f"{error['index']} raised on every call, so the study stopped. On {error['dataset']}, "
            f"for {error['candidate']}: {error['reason']}"
        )


def warn_once(errors: pd.DataFrame) -> None:
    """One warning for each algorithm, index or measure that raised."""
    for (name, _), own in errors.groupby(["index", "cause"], sort=False):
        first = own.iloc[0]
        warnings.warn(
            f"{name} raised {len(own):,} time(s); see Study.failures. First on {first['dataset']}, "
            f"for {first['candidate']}: {first['reason']}",
            RuntimeWarning,
            stacklevel=3,
        )
