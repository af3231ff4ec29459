"""CCR-CV (Kim, Lee and Kang, 2018): eight indices combined by data envelopment analysis.

The paper fixes the model, the inputs and the outputs. The shifted silhouette, the rules for
undefined and infinite values, and the breaking of ties are our reconstruction.
"""

import numpy as np
import pandas as pd

from paperlib._engine import Floats
from paperlib.selection.dea import appraise, ccr_efficiency

__all__ = ["INPUTS", "MEMBERS", "OUTPUTS", "ccr_cv", "ccr_efficiency"]

OUTPUTS = ("calinski_harabasz", "pbm", "dunn", "silhouette_by_cluster")
INPUTS = ("davies_bouldin", "xie_beni", "sd", "s_dbw")
MEMBERS = OUTPUTS + INPUTS


def ccr_cv(table: pd.DataFrame, *, super_efficiency: bool = False) -> pd.DataFrame:
    """Appraise candidate clusterings by CCR-CV.

    Parameters
    ----------
    table : DataFrame
        From `score_table`, with a column for each of the eight `MEMBERS`.
    super_efficiency : bool
        Add that column, and rank the efficient candidates by it and not by cross-efficiency.

    Returns
    -------
    DataFrame
        A row per candidate, with its ``efficiency``, its ``cross_efficiency``, and the ``merit``
        that ranks it: the efficiency, plus the tie-breaker where that is 1. The eight columns
        named ``weight_<index>`` hold each index's share of the weighted outputs or inputs.

    Notes
    -----
    The silhouette s enters as (s + 1)/2. Identical partitions count as one unit. An index with no
    finite value for any candidate is left out. Other NaNs and infinities follow `ccr_efficiency`.

    Examples
    --------
    >>> from paperlib import score_table
    >>> from paperlib.selection.ccr import MEMBERS, ccr_cv
    >>> X = [[0], [1], [2], [10], [11], [13]]
    >>> candidates = {"halves": [0, 0, 0, 1, 1, 1], "uneven": [0, 0, 1, 1, 1, 1]}
    >>> ccr_cv(score_table(X, candidates, MEMBERS))["merit"].idxmax()
    'halves'
    """
    if missing := [name for name in MEMBERS if name not in table]:
        raise ValueError(f"CCR-CV needs the columns {', '.join(missing)}")
    x, y = _amounts(table, INPUTS), _amounts(table, OUTPUTS)
    result = appraise(x, y, super_efficiency=super_efficiency)
    columns = {"efficiency": result.efficiency, "cross_efficiency": result.cross_efficiency}
    tie_breaker = result.cross_efficiency
    if result.super_efficiency is not None:
        tie_breaker = columns["super_efficiency"] = result.super_efficiency
    columns["merit"] = result.efficiency + np.where(result.efficiency == 1, tie_breaker, 0)
    made = result.output_weights * y / result.efficiency[:, None]
    shares = np.hstack([made, result.input_weights * x])
    columns |= {f"weight_{name}": share for name, share in zip(MEMBERS, shares.T, strict=True)}
    return pd.DataFrame(columns, index=table.index)


def _amounts(table: pd.DataFrame, names: tuple[str, ...]) -> Floats:
    amounts = np.column_stack([table[name] for name in names]).astype(np.float64)
    amounts = np.where(np.array(names) == "silhouette_by_cluster", (amounts + 1) / 2, amounts)
    amounts[:, ~np.isfinite(amounts).any(axis=0)] = 0  # a column of zeros has no effect
    return amounts
