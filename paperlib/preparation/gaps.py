"""Filling gaps so that a row is placed by the values that it has."""

from typing import Any

import numpy as np

from paperlib._engine import Floats
from paperlib._engine.runtime import lazy

DONORS = 1000
ENOUGH_COMPLETE_ROWS = 30


class GapFiller:
    """Fills each gap from the row that is nearest in the other columns.

    A mean or a median would put the rows with gaps between the clusters, and make one of them.
    """

    def __init__(self, X: Floats) -> None:
        complete = ~np.isnan(X).any(axis=1)
        donors = X[complete] if complete.sum() >= ENOUGH_COMPLETE_ROWS else X
        by_value = np.argsort(np.nansum(donors, axis=1), kind="stable")  # not by the rows' order
        self.donors = donors[by_value[:: len(donors) // DONORS + 1]]

    def transform(self, X: Floats) -> Floats:
        return np.asarray(self._imputer.transform(X)) if np.isnan(X).any() else X

    @lazy
    def _imputer(self) -> Any:
        from sklearn.impute import KNNImputer  # slow to import

        imputer = KNNImputer(n_neighbors=1, keep_empty_features=True)
        return imputer.set_output(transform="default").fit(self.donors)
