"""The figures that the paper prints."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).with_name("data")  # also holds our recorded results
RUNS = 10
REAL = ["Iris", "Glass", "Ecoli"]
TABLES = {
    "classical": "2",
    "vi": "4",
    "rand": "B.1",
    "jaccard": "B.2",
    "fowlkes_mallows": "B.3",
    "adjusted_rand": "B.4",
}
TARGETS = list(TABLES)
MEASURES = TARGETS[1:]
HEADINGS = {
    "calinski_harabasz": "Calinski-Harabasz",
    "c_index": "C-Index",
    "h_plus": "Gamma",
    "g_plus": "G(+)",
    "davies_bouldin": "Davies-Bouldin",
    "mcclain_rao_by_cluster": "McClain-Rao",
    "dunn": "Dunn",
}
INDICES = list(HEADINGS)

# The examples of section 3
LINKAGE_K = 10  # clusters with which single linkage gets Noisy right
THREE_BEATS_TWO = 9  # runs on T&U whose three clusters beat every run's two
SPHERES_FOUND = 8  # runs whose four clusters are exactly the spheres


def successes() -> pd.DataFrame:
    """Tables 2, 4 and B.1-B.4: a row per (target, dataset), a column per index.

    Examples
    --------
    >>> successes().loc["vi"].sum().tolist()
    [58, 66, 65, 42, 35, 0, 58]
    """
    table = pd.read_csv(DATA / "published_successes.csv", index_col=["target", "dataset"])
    return table[list(HEADINGS.values())].set_axis(pd.Index(INDICES, name="index"), axis="columns")


def datasets() -> pd.DataFrame:
    """Tables 1 and 3: each dataset's clusters, points and assumption failures."""
    return pd.read_csv(DATA / "published_datasets.csv", index_col="dataset")


def assumption_failures() -> "pd.Series[int]":
    """Table 3: runs whose most similar partition has the wrong number of clusters."""
    return datasets()["assumption_failures"]
