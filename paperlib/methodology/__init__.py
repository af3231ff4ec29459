"""Judging validity indices against reference labels.

The paper's two `methodologies` say what an index should have picked. `evaluate` checks a `design`
and its `sources` of data, splits the work into `tasks`, and gathers their `records` in a `Study`.
"""

from paperlib.methodology.design import PAPER_INDICES
from paperlib.methodology.evaluation import evaluate
from paperlib.methodology.kmeans import paper_partitions
from paperlib.methodology.study import Study, load_study

__all__ = ["PAPER_INDICES", "Study", "evaluate", "load_study", "paper_partitions"]
