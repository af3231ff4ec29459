"""Thirty real labelled datasets. `data/README.md` says how they were chosen, and credits them."""

from pathlib import Path

import pandas as pd

from paperlib.datasets.dataset import Dataset

# The 2011 paper's three, then scikit-learn's.
CLASSIC = ("Iris", "Glass", "Ecoli", "Wine", "Breast cancer", "Digits")
REAL = (
    *CLASSIC,
    "Breast cytology",
    "Contraception",
    "Dermatology",
    "Fertility",
    "German credit",
    "Haberman",
    "Heart disease",
    "House votes",
    "Ionosphere",
    "Libras",
    "Mammography",
    "Maternal health",
    "Musk",
    "Red wine",
    "Segmentation",
    "Sonar",
    "Soybean",
    "SPECTF",
    "Teaching",
    "Thyroid",
    "Vehicle",
    "Vowel",
    "Yeast",
    "Zoo",
)
_IN_SCIKIT_LEARN = ("Iris", "Wine", "Breast cancer", "Digits")


def load_real(name: str) -> Dataset:
    """One of `REAL`, unscaled."""
    stem = name.lower().replace(" ", "_")
    if name in _IN_SCIKIT_LEARN:
        import sklearn.datasets  # slow to import, and only these four need it

        X, labels = getattr(sklearn.datasets, f"load_{stem}")(return_X_y=True)
        return Dataset(name, X, labels, factors={"kind": "real"})
    table = pd.read_csv(Path(__file__).with_name("data") / f"{stem}.csv")
    # Glass defines seven classes and the paper asks for seven, but one of them has no sample.
    n_clusters = 7 if name == "Glass" else None
    return Dataset(name, table.drop(columns="class"), table["class"], n_clusters, {"kind": "real"})


def real_suite() -> list[Dataset]:
    """Every dataset of `REAL`, unscaled. `evaluate` knows them as the suite ``"real"``.

    Examples
    --------
    >>> from paperlib.datasets import real_suite
    >>> real_suite()[-1]
    <Dataset Zoo: 101 points, 16 features, 7 clusters>
    """
    return [load_real(name) for name in REAL]
