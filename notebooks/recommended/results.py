# %% [markdown]
# # How well it chooses

# %% tags=["hide-input"]
import sys

import pandas as pd

import paperlib
from paperlib.publishing import SOURCES, show

sys.path.append(str(SOURCES / "notebooks" / "recommended"))  # a download has no package beside it
from training import RECORDS

KINDS = {
    "table": "Tables",
    "embedding": "Embeddings",
    "sparse": "Word counts",
    "signal": "Images, speech",
    "cells": "Single cells",
}
OURS = {
    "paperlib": "select(X)",
    "best level": "The best of its three levels",
    "best candidate": "The best of its candidates",
}
TOLD = "k-means told K"

real = pd.read_csv(RECORDS / "real.csv", index_col=[0, 1])
means = real.drop(columns=["classes", "clusters"]).groupby("kind").mean().loc[list(KINDS)].T
means.insert(0, "Mean", means.mean(axis=1))
tools = means.drop([*OURS, TOLD]).sort_values("Mean", ascending=False)
ours = means.loc["paperlib"]
behind = [
    f"{KINDS[kind].lower()} ({ours[kind]:.2f}, "
    f"against {tools[kind].max():.2f} for {tools[kind].idxmax()})"
    for kind in KINDS
    if ours[kind] < tools[kind].max()
]
by_kind = f"It is behind on {' and '.join(behind)}." if behind else "It leads on every kind."
show.prose(f"""
On {len(real)} real datasets, `select(X)` with no options reaches an adjusted Rand index of
**{ours["Mean"]:.2f}** with the known classes, as a mean over five kinds of data. The best
of {len(tools)} other tools is
{tools.index[0]}, with {tools["Mean"].iloc[0]:.2f}, and k-means reaches {means["Mean"][TOLD]:.2f}
when it is told the number of classes. {by_kind}

## Real data
""")
shown = pd.concat(
    [means.loc[["paperlib"]], tools, means.loc[[TOLD, "best level", "best candidate"]]]
)
competing = shown.loc[["paperlib", *tools.index]]
marks = (competing == competing.max()).replace({True: "good", False: ""})
show.table(
    shown.rename(index=OURS, columns=KINDS).rename_axis(columns=None),
    "recommended-real",
    "The adjusted Rand index by kind of data, and the mean over kinds. The best tool is marked. "
    "The last three rows use the classes, so no user could reach them unaided.",
    formats="{:.2f}",
    marks=marks.rename(index=OURS, columns=KINDS),
)

# %% [markdown]
# Each dataset has at most 3,000 rows, and met a rule that was refitted without it and without
# anything derived from it. `select` got the data as they are stored. The other tools ran once with
# their defaults, on z-scores for tables and on 100 normalised components for word counts, and their
# noise points joined the nearest cluster. k-means tried 2 to 25 clusters, and mixtures 1 to 9 on 20
# principal components. HDBSCAN and Leiden (15 neighbours, resolution 1) ran on 50 components. UMAP
# went to 5 dimensions, before HDBSCAN with clusters of at least 10.
#
# The book does not ship these datasets, so the tables are a record. To measure again, on any folder
# of such data:
#
# ```bash
# pip install -r benchmarks/requirements.txt
# python -m benchmarks.real FOLDER
# ```
#
# **Expect somewhat less on your own data.** The weights never saw the dataset that they are judged
# on, but the design did: the reduction of wide and sparse data, the measurements and the settings
# of the fit were chosen among a few dozen trials on these same sets. And the sets are few, so one
# close call between two levels can move its kind's mean by 0.05.
#
# ## Where it fails

# %%
lost = (real["best candidate"] - real["paperlib"]).nlargest(5)
worst = real.loc[lost.index, ["classes", "clusters", *OURS]].rename(columns=OURS)
worst.index = [f"{name.replace('_', ' ')} ({KINDS[kind].lower()})" for kind, name in worst.index]
show.table(
    worst.astype({"classes": int, "clusters": int}),
    "recommended-failures",
    "The five datasets on which it loses most against its own best candidate. The Data link holds "
    "every dataset and tool.",
    formats="{:.2f}",
    download=real,
)

# %% [markdown]
# - **Clusters within clusters.** The coarse and the fine partition are both sound, and the classes
#   name only one. News has four sections, but also hundreds of stories. Look at `choice.levels`.
# - **Classes with no gap between them**, as in many tables. Geometry cannot tell that they are two.
# - **Few points on a curve.** A sparse ring or spiral has gaps as wide as those between clusters.
# - **Clusters that touch, or that hide among many skewed columns,** can pass for one cloud. `k=`
#   forces a split.
#
# ## Shapes in the plane

# %%
public = pd.read_csv(RECORDS / "public.csv", index_col=["pool", "criterion"])
five, sweep, own = (public.loc[pool] for pool in public.index.unique("pool"))
counts = five.loc["datasets"].astype(int)
catalogue = paperlib.list_indices().title
best_index = sweep.loc[sweep.index.intersection(catalogue.index), "all"].idxmin()
rows = {
    "select(X), among its own candidates": own.loc["recommended"],
    "The rule, among those of sweep(X)": sweep.loc["recommended"],
    f"The best index there: {catalogue[best_index]}": sweep.loc[best_index],
    "CCR-CV there": sweep.loc["ccr_cv"],
    "The silhouette there": sweep.loc["silhouette"],
    "The rule, among five classic algorithms": five.loc["recommended"],
}
show.prose(f"""
On {counts["all"]} datasets from the FCPS, SIPU and UCI parts of the suite of
{{cite:t}}`gagolewski2022`, mostly shapes in the plane, `select(X)` is
**{own["all"]["recommended"]:.3f}** of adjusted Rand index behind its best candidate. That loss is
its *regret*.
""")
show.table(
    pd.DataFrame(rows).T.rename(columns=lambda kind: f"{kind} ({counts[kind]})"),
    "recommended-public",
    "Mean regret by kind of data, with the number of datasets. Lower is better. The Data link "
    "holds every index.",
    formats="{:.3f}",
    download=public,
)

# %% [markdown]
# Each set is cut to at most 1,000 random points. Sweeps run on unscaled data with k from 2 to
# min(25, √n), and the five algorithms are k-means, Ward, average and single linkage and Gaussian
# mixtures. Noise points do not count, and of several reference labelings the one that suits a
# candidate best does. The rule was refitted without the suite's real datasets, but the generators
# behind it imitate such suites, and earlier versions of it were measured on this one. To measure
# again: `python -m benchmarks.recommended FOLDER --record`.
