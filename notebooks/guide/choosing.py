# %% [markdown]
# # Choosing a clustering
#
# `paperlib.select(X)` takes a table with no labels, tries many clusterings, and returns the best
# with its reasons. This page does that for chemical analyses of Italian wines
# {cite:p}`aeberhard1992wine`.

# %%
from sklearn.datasets import load_wine

import paperlib

wine = load_wine(as_frame=True)
choice = paperlib.select(wine.data)
choice

# %% [markdown]
# The [recommended rule](/recommended/method) made the choice. The four familiar indices at the end
# have no vote: they show what you would have got from each.
#
# | To get | Use |
# |---|---|
# | A label for each row, with -1 for noise | `choice.labels` |
# | Labels for new rows | `choice.predict(new_rows)` |
# | Each cluster's size, firmness and telling columns | `choice.clusters` |
# | Up to three answers, from coarse to fine | `choice.levels`, then `choice.predict(X, name)` |
# | What was done to the data | `choice.notes` |
# | The winner in brief | `choice.name`, `.n_clusters`, `.sizes`, `.noise_share` |
# | Every candidate's index values and labels | `choice.table`, `choice.candidates` |
# | The runners-up, and each index's own choice | `choice.ranking(10)`, `choice.favourites()` |
# | One HTML page to pass on | `paperlib.write_report("wine.html", choice, wine.data)` |
#
# (preparation)=
# ## What is done to the data
#
# `X` may be a NumPy array, nested lists, a sparse matrix, or a pandas or polars frame.
#
# | In the data | What `select` does |
# |---|---|
# | Columns in different units: one is over six times as spread out as another | Gives each a standard deviation of 1 |
# | Coordinates, pixels, embeddings, principal components | Leaves their scale alone |
# | More than 50 columns | Keeps 50 principal components |
# | A sparse matrix | Keeps 100 components, and compares rows [by direction](texts) |
# | Identifiers, dates, free text and columns of labels, in a frame | Leaves them out |
# | Flags, years, codes and categories | Lets them [describe the clusters](customers), not decide them |
# | Gaps | Places the row by the values that it has |
#
# These are guesses, so read the notes. `scaling="raw"`, `"zscore"` or `"minmax"` uses every column
# of numbers, scales as it says, and reduces no dense table. With your own candidates or estimators
# nothing is rescaled, and a note warns if one column swamps the others or a category decides.
#
# ## Look at it
#
# Each plot takes matplotlib axes, or makes its own, and returns them. `choice.points` are the rows
# as they were clustered.

# %%
from paperlib import plots

X, labels = choice.points.X, choice.labels[choice.rows]
clusters = plots.partition(X, labels)
widths = plots.silhouettes(X, labels)
curves = plots.index_by_k(choice, "calinski_harabasz")
ranks = plots.rank_heatmap(choice, top=8)

# %% tags=["remove-input"]
from paperlib.publishing import show

show.figure(clusters.figure, "guide-partition", "The chosen clusters.")
show.figure(widths.figure, "guide-silhouettes", "Each wine's silhouette.")
show.figure(curves.figure, "guide-by-k", "One index over all the candidates.")
show.figure(ranks.figure, "guide-ranks", "How each index ranks the best.")

# %% [markdown]
# ## Your own candidates and criterion
#
# `sweep` returns a dict of labels, and you can add any others to it. `by=` takes `"recommended"`,
# [`"ccr_cv"`](/ccr/method), `"mean_rank"` or [any index](/reference/indices). The cultivars of
# these wines are known, so we can see how each choice agrees with them.

# %%
X = paperlib.datasets.scale(wine.data, "zscore")
candidates = paperlib.sweep(X, ["kmeans", "ward", "average"], k=range(2, 9))
candidates["strong or weak"] = wine.data["alcohol"] > 13

for by in ["recommended", "ccr_cv", "mean_rank", "silhouette", "dunn"]:
    chosen = paperlib.select(X, candidates, by=by)
    agreement = paperlib.similarity(wine.target, chosen.labels, "adjusted_rand")
    print(f"{by:12} {chosen.name:12} {agreement:.2f}")

# %% [markdown]
# One dataset proves little: [Which index should I use?](/benchmark/which_index) compares many.
#
# ## When there are no clusters
#
# Any algorithm will cut one cloud into slices. `select(X)` says that there is one cluster instead,
# and `k=` forces a split. With another criterion, or with your own candidates, a note says so.

# %%
import numpy as np

cloud = np.random.default_rng(0).lognormal(size=(300, 4))
print(paperlib.select(cloud).n_clusters, paperlib.select(cloud, k=3).n_clusters)

# %% [markdown]
# Clusters that overlap much can pass for one cloud, and a cloud of an odd shape for clusters. [The
# method](#plain-answers) has the test.
#
# ## Large data
#
# Above 3,000 rows, `select(X)` chooses on a sample, and says so. The sample keeps rare groups that
# lie far from the rest, and [grows](#summary) to at most 8,000 rows if there are many small ones.
# `sample=` fixes its size. The winner still labels every row: round clusters are refined on all
# rows, and otherwise a row follows its nearest sampled row. A wide memory-mapped array is reduced block
# by block. With `scaling="raw"` or another metric it is not reduced, and must fit in memory.

# %%
from sklearn.datasets import make_blobs

large, _ = make_blobs(100_000, 4, centers=5, random_state=0)
choice = paperlib.select(large)
choice.sizes.tolist()

# %% [markdown]
# Estimators of your own are fitted on all rows, since a setting such as DBSCAN's `eps` would mean
# something else on a sample. An index compares your own candidates on all rows unless you give
# `sample=`, and `score` and `score_table` are exact by default too. They keep within a budget of
# working memory, 1 GiB unless `memory=` gives another number of bytes. A smaller budget changes
# only the rounding:

# %%
for memory in (2**30, 2**25):
    print(paperlib.score(large[:3000], choice.labels[:3000], "c_index", memory=memory))

# %% [markdown]
# When exact takes too long, `sample=` gives an estimate from every cluster, with a standard error.
# The [performance page](/reference/performance) has the times.

# %%
value = paperlib.score(large, choice.labels, "silhouette", sample=2000)
print(f"{value:.3f} ± {value.standard_error:.3f}")
