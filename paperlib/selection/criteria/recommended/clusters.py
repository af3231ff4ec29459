"""One candidate, with what several of its measurements need."""

import numpy as np

from paperlib._engine import Codes, Floats
from paperlib.clustering.centres import centres_of
from paperlib.selection.criteria.recommended.links import Links
from paperlib.selection.criteria.recommended.structure import Structure


class Clusters:
    """A candidate of two clusters or more, with no noise and no tiny cluster."""

    def __init__(self, data: Structure, codes: Codes) -> None:
        self.data, self.codes = data, codes
        self.sizes = np.bincount(codes)
        self.K, self.shares = len(self.sizes), self.sizes / data.n
        self.together = self.shares @ self.shares  # the chance that two points share a cluster
        self.centres = centres_of(data.X, codes)
        norms = (self.centres**2).sum(axis=1)
        #: K × K squared distances between the centres
        self.apart: Floats = np.abs(norms[:, None] + norms - 2 * self.centres @ self.centres.T)
        np.fill_diagonal(self.apart, np.inf)
        self.dense_links = Links(codes, data.close_neighbours, data.dense_weights)
        # A cluster's nearest shares most edges with it or, if none does, has the nearest centre.
        closeness = np.nan_to_num(self.dense_links.leaks - 1e-6 * self.apart)
        np.fill_diagonal(closeness, -np.inf)  # compiled code relies on its being another
        self.nearest = closeness.argmax(axis=1)
