# %% [markdown]
# # Five scenarios

# %% tags=["parameters"]
seed = 0  # seeds every random choice
ccr_draws = 5  # how often each of the five scenarios is drawn
datasets: list[str] = None  # names for load_dataset, or table files; None is each page's own

# %% tags=["remove-input"]
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import paperlib
from paperlib.datasets import Dataset, liu_scenarios
from paperlib.publishing import cache_folder, show
from paperlib.reproduction import figures
from paperlib.reproduction.ccr.comparison import range_of_k, read_scaled
from paperlib.selection.ccr import MEMBERS

scenarios = liu_scenarios(seed)
true_k = pd.Series({scenario.name: scenario.n_clusters for scenario in scenarios})

indices = ["rmsstd", "r_squared", "modified_hubert", *MEMBERS, "mean_rank", "ccr_cv"]
titles = paperlib.list_indices().title.to_dict() | {"mean_rank": "Mean rank", "ccr_cv": "CCR-CV"}

draws = {"kmeans": [], "spectral": []}
for draw in range(ccr_draws):
    for data in liu_scenarios(seed + draw):
        factors = {"scenario": data.name, "draw": draw}
        draws["spectral" if data.name == "Skewed" else "kmeans"].append(
            Dataset(f"{data.name} {draw}", data.X, data.labels, factors=factors)
        )
settings = {"k": range(2, 10), "seed": seed, "scaling": "raw", "n_jobs": 1}
studies = [
    paperlib.evaluate(drawn, indices, algorithm, results=cache_folder() / "liu", **settings)
    for algorithm, drawn in draws.items()
]
study = paperlib.Study(pd.concat([each.records for each in studies], ignore_index=True))

picks = study.picks("classical").set_index(["dataset", "index"]).k
chosen = pd.DataFrame({name: picks[f"{name} 0"] for name in true_k.index})
hits = study.successes("classical", by="scenario").T
hits["All"] = hits.sum(axis=1)
members, ours = hits.All[list(MEMBERS)], hits.All["ccr_cv"]
show.prose(f"""
**In five classic scenarios for testing an index, CCR-CV finds the right number of clusters in
{ours} of {len(scenarios) * ccr_draws} datasets.** The best of its eight members,
{titles[members.idxmax()]}, finds it in {members.max()}.
""")

# %% [markdown]
# {cite:t}`liu2010` built five datasets in the plane, each with one difficulty, and noted which
# indices then missed the number of clusters. CCR-CV is meant to avoid such misses.
#
# We do not have their points, so we draw our own from their descriptions. The geometry is not
# tuned to bring their misses about. Candidates have 2 to 9 clusters and come from k-means. For the
# skewed data they used Chameleon, which cuts a graph of nearest neighbours. We use spectral
# clustering there, which cuts such a graph too.

# %% tags=["remove-input"]
fig, axes = plt.subplots(2, 3, figsize=(6.5, 4.2), layout="constrained")
for ax, scenario in zip(axes.flat, scenarios, strict=False):
    figures.scatter(ax, scenario.X, scenario.labels, size=4)
    ax.set_title(f"{scenario.name}, K = {scenario.n_clusters}")
axes.flat[-1].remove()
show.figure(fig, "ccr-scenarios", "The first draw of each scenario. Noise is grey.")

# %% [markdown]
# ## The number of clusters chosen

# %% tags=["remove-input"]
# The K that Liu et al. report where an index missed.
fooled_by_pairs = ["dunn", "silhouette_by_cluster", "davies_bouldin", "sd", "xie_beni"]
published = pd.DataFrame(np.nan, chosen.index, chosen.columns)
published.loc[["calinski_harabasz", "dunn"], "Noise"] = [6, 4]
published.loc["pbm", "Density"] = 2
published.loc[fooled_by_pairs, "Subclusters"] = 3
published.loc["calinski_harabasz", "Skewed"] = 5


def titled(table):
    return table.rename(titles).rename_axis(index="Index", columns=None)


def listed(cells):
    """Name the true cells of a table of indices by scenarios."""
    parts = [
        f"{', '.join(titles[name] for name in cells.index[column])} on {scenario}"
        for scenario, column in cells.items()
        if column.any()
    ]
    return "; ".join(parts) or "none"


theirs = published.map(lambda k: "" if np.isnan(k) else f" <small>({k:.0f})</small>")
missed = chosen != true_k
show.table(
    titled(chosen.astype(int).astype(str) + theirs),
    "ccr-scenario-picks",
    """The $K$ that each index chooses on the first draw, with misses marked. In brackets is the $K$
    of each miss that {cite:t}`liu2010` report. *Mean rank* is over the eight members of CCR-CV.""",
    marks=titled(missed.replace({True: "bad", False: ""})),
    markup=True,
    download=titled(chosen),
)

reported, missed_by_members = published.notna().loc[list(MEMBERS)], missed.loc[list(MEMBERS)]
show.prose(f"""
Liu et al. report {reported.sum().sum()} misses among the eight members, and
{(reported & missed_by_members).sum().sum()} of them recur here.

- Missed there but not here: {listed(reported & ~missed_by_members)}.
- Missed here but not there: {listed(~reported & missed_by_members)}.

Some difference is to be expected. The points are not the same, they used variants of
Davies-Bouldin and Xie-Beni, and the rule for an elbow is ours.

## Does combining help?
""")

# %% tags=["remove-input"]
some_missed = (hits < ccr_draws).replace({True: "bad", False: ""}).assign(All="")
show.table(
    titled(hits),
    "ccr-scenario-hits",
    f"Draws, out of {ccr_draws} for each scenario, in which an index chooses the right $K$.",
    marks=titled(some_missed),
)

weak = [name for name in true_k.index if hits.loc["ccr_cv", name] < ccr_draws]
offered = study.records.query("k == true_k").adjusted_rand
show.prose(f"""
CCR-CV beats {(members < ours).sum()} of its members, ties with {(members == ours).sum()} and loses
to {(members > ours).sum()}. {f"Its misses are on {' and '.join(weak)}." if weak else ""}
It knows only what its members tell it, so it can follow them when most are wrong in the same way.

Counting the right $K$ is fair only if the candidate with that $K$ is a good one. Here its adjusted
Rand index with the true clusters is {offered.median():.2f} at the median and {offered.min():.2f} at
worst. The [next page](comparison) also judges the chosen clusters themselves.
""")

# %% tags=["remove-input"]
if datasets:
    settings["k"] = range_of_k
    yours = paperlib.evaluate(read_scaled(datasets), indices, "kmeans", **settings)
    picks = yours.picks("classical").set_index(["index", "dataset"])
    show.prose("## The datasets that you named")
    show.table(
        titled(picks.k.astype("Int64").unstack(sort=False)),
        "ccr-own-picks",
        """The $K$ that each index chooses among the partitions of k-means, with features scaled to
        [0, 1]. A $K$ other than the number of classes is marked.""",
        marks=titled(picks.success.map({True: "", False: "bad"}).unstack(sort=False)),
    )
