"""What would give each published count that disagrees with the default experiment?"""

import pandas as pd

from paperlib.reproduction.cells import agrees
from paperlib.reproduction.family import Family, screen_variants
from paperlib.reproduction.variants import FORMULAS

AGREES = "agrees"
OTHER_VERSION = "another allowed version"
VARIANT = "a variant of the formula"
UNEXPLAINED = "unexplained"


def account(cells: pd.DataFrame, family: Family, of_default: bool = True) -> pd.DataFrame:
    """Give each cell of the success tables, from `cell_tests`, the first finding that applies.

    If the cells are those ``of_default`` scaling and start, the default version is no other one.

    Returns
    -------
    DataFrame
        The cells, with their ``finding``, and the ``formula`` and ``version`` number that give
        them. ``whole`` says whether one of each gives all six cells of the dataset and index.
    """
    screened = screen_variants(family.rates)
    admitted = list(screened.index[screened["admitted"]])
    groups = cells.groupby(["dataset", "index"], sort=False)
    found = [_account(group, family, admitted, of_default) for _, group in groups]
    return pd.concat(found).loc[cells.index]


def _account(
    cells: pd.DataFrame, family: Family, admitted: list[str], of_default: bool
) -> pd.DataFrame:
    """The cells of one dataset and index."""
    cells = cells.assign(finding=AGREES, formula="", version=None, whole=True)
    if cells["agrees"].all():
        return cells
    cells.loc[~cells["agrees"], "finding"] = UNEXPLAINED
    _, dataset, index = cells.index[0]
    counts = cells["published"].droplevel(["dataset", "index"])
    variants = [title for title in admitted if FORMULAS[title].replaces == index]
    gives = pd.concat({each: _gives(family, dataset, each, counts) for each in [index, *variants]})
    if of_default:
        gives = gives.drop((index, family.members[0][dataset].number))
    cells["whole"] = bool(gives.all(axis=1).any())

    # Our formula goes before the variants, and then whatever gives the most cells.
    n_cells = gives.sum(axis=1).to_dict()
    for formula, number in sorted(gives.index, key=lambda key: (key[0] != index, -n_cells[key])):
        new = (cells["finding"] == UNEXPLAINED) & gives.xs((formula, number)).to_numpy()
        finding = OTHER_VERSION if formula == index else VARIANT
        cells.loc[new, ["finding", "formula", "version"]] = finding, formula, number
    return cells


def _gives(family: Family, dataset: str, formula: str, counts: pd.Series) -> pd.DataFrame:
    """Whether each version of a dataset (rows) gives the count under each target (columns)."""
    rates = family.rates[formula].xs(dataset)
    passed = agrees(counts.loc[rates.index.get_level_values("target")], rates)
    return passed.unstack("target")[counts.index]
