# %% [markdown]
# # How the rule chooses
#
# `select` uses the recommended rule unless told otherwise. The rule measures each candidate against
# the data in many ways, and a small fitted network turns the measurements into one score, its
# *merit*. This page gives the method; the next two give [its results](results) and [where its
# weights come from](fitting).
#
# Classic indices fail in two ways that combining them does not cure. They reward a candidate that
# splits off an outlier, and most take a cluster to be a ball. These data set both traps.

# %%
import numpy as np
from sklearn.datasets import make_moons

import paperlib

moons, _ = make_moons(300, noise=0.06, random_state=0)
X = np.r_[moons, [[4.5, 1.5]]]
candidates = paperlib.sweep(X, ["kmeans", "average", "single"], range(2, 9))
criteria = ["silhouette", "ccr_cv", "recommended"]
choices = {by: paperlib.select(X, candidates, by) for by in criteria}

# %% tags=["hide-input"]
import matplotlib.pyplot as plt
import pandas as pd

from paperlib import plots
from paperlib.clustering import communities, search, separate
from paperlib.publishing import show
from paperlib.selection import islands, labelling, summary
from paperlib.selection.criteria.recommended import evidence, network, rule, structure

fig, axes = plt.subplots(1, 3, figsize=(8, 1.9), layout="constrained")
for ax, (by, choice) in zip(axes, choices.items(), strict=True):
    plots.partition(X, choice.labels, ax).get_legend().remove()
    ax.set(title=f"{by}: {choice.name}", xlabel="", ylabel="", xticks=[], yticks=[], aspect=1)
show.figure(fig, "recommended-traps", "Two moons and an outlier. What three criteria choose.")

# %%
show.prose(f"""
Every choice comes with its reasons, in `choice.explanation`:

> {choices["recommended"].explanation}

The winner is set against the best candidate whose adjusted Rand index with it is at most
{rule.ALIKE}. The numbers in brackets are the largest parts of its lead. All parts sum to the lead,
because they are integrated gradients {{cite:p}}`sundararajan2017`. A lead under {rule.CLEAR:g} is
called a close call: look at both candidates.

## 1. Make candidates

After [preparing the data](#preparation), `select(X)` finds each
point's {communities.NEIGHBOURS} nearest neighbours, Ward's tree and the single-linkage tree. All
algorithms and all measurements share them. The numbers of clusters run from 2 to 2.5 √n in growing
steps, and include any at which Ward's tree takes an unusually long step, up to n/3.

| Algorithm | Candidates |
|:--|:--|
| k-means | One for each k, started from Ward's clusters |
| Gaussian mixtures | The same up to k = {search.MIXTURE_K}, on {search.MIXTURE_AXES} principal axes |
| Leiden {{cite:p}}`traag2019` | Communities of the neighbour graph, at {len(communities.RESOLUTIONS)} resolutions |
| Paris {{cite:p}}`bonald2018` | The finest communities, merged down to each k |
| Single linkage | Up to k = {search.EVERY_K}, with stray points and small clumps joined to the nearest cluster |

Under a metric other than the Euclidean, average and complete linkage replace the first two. With
`algorithms=`, or with another criterion, the candidates come from `sweep` instead.

In wide data, the strongest principal components are often lighting or loudness. So each strong one
is damped, halfway in logarithms to the weakest that stands above the noise, unless a few stand
clearly above the rest. Sparse data are the reverse: a text is described by its similarity to all
texts, which lets two with no word in common be near.

(summary)=
### On large data

Candidates are made and judged on {summary.SIZE:,} random rows, and on more of any group that those
would hardly show:

- **Small groups.** A sample {summary.SEARCHED} times as large is cut into a few hundred cells, and
  two cells are joined if over {islands.JOINED:.0%} of the smaller one's rows lie on their border.
  Each group that stays apart, and has {summary.SEEN} rows there, gets that many, up to
  {summary.MOST:,} in all. So the sample grows with the number of clusters.
- **Far groups.** Among all rows, any that lie unusually far from the sample, but near each other,
  add up to {summary.GROUP_SIZE} rows for each group.

Under the Euclidean or the cosine metric, if {labelling.ROUND_CLUSTERS:.0%} of the sampled rows lie
nearest to their own cluster's centre, a step of k-means on all rows refines the winner. Outliers do
not move the centres.

## 2. Tidy each candidate

Noise points, and clusters of under {structure.LEAST_SIZE} points (fewer if all are small), join
their nearest cluster. So splitting off an outlier gains nothing, and neither does calling the hard
points noise. The share of points that moved is itself evidence. Remote outliers are left out, and
repeated rows are spread over the space between them. All this serves only for measuring: the
winner's labels come back as they were given.

## 3. Measure it
""")
asked = [
    "How many neighbour edges does it cut, overall and between the most entangled clusters?",
    "Would Leiden cut many more edges one level finer? Does Ward's sum of squares bend here?",
    "Do Leiden and Ward find the same clusters, and do they last over several resolutions?",
    "Does the path from one cluster to another cross a gap? Does the density dip between them?",
    "Does a path inside a cluster cross a gap? Does the density dip along its longest axes?",
    "Are the clusters round or thin, filled or hollow, skewed? Does a mixture of t distributions fit?",
    "What do the simplified silhouette, Calinski-Harabasz and the explained variance say?",
    "How many clusters are there, and how even are their sizes?",
    "What share of the points had to be moved in tidying?",
]
counts = [len(names) for names in evidence.EVIDENCE.values()]
topics = pd.DataFrame({"Topic": list(evidence.EVIDENCE), "Measurements": counts, "Asks": asked})
caption = "The evidence, under the topics that explanations name."
show.table(topics, "recommended-evidence", caption, index=False)

# %%
units = {name: net.table.filter(like="unit").shape[1] for name, net in network.shipped().items()}
show.prose(rf"""
## 4. Weigh the evidence

The data's size, number of features and intrinsic dimension {{cite:p}}`levina2005` join the
measurements. With all {len(evidence.MEASUREMENTS)} standardised as $x$, the merit is

$$ w^\top x + v^\top \tanh(W x + b), $$

with {units["general"]} hidden units. They let one measurement change the weight of another, so that
different evidence can decide on different kinds of data. Data with up to {network.FEW_FEATURES}
features have a network of their own, with {units["shapes"]} units. Only differences between merits
on the same data have a meaning.

A candidate loses {rule.SLIVER_COST} if it has a sliver: an untidied cluster of under
{rule.SLIVER_SIZE} points, and under {rule.SLIVER_SHARE:.0%} of the usual size. Chance alone leaves
such a clump on the edge of a large cluster.

Among many clusters, the measurements hardly show that one was cut in two. So a candidate with
{rule.MANY} or more loses {rule.HALVING_COST:g} if two of them share over {rule.ENTANGLED:.0%} of
their neighbour edges, while the usual cluster shares under {rule.APART:.0%} with any other.

(plain-answers)=
## Plain answers

Some answers need no network. If the data are one cloud, one cluster wins. Otherwise, if every gap
between some groups is {separate.APART} times the width of the widest group, and the
{rule.TESTED_GROUPS} largest are each one cloud, those groups win.

Data are **one cloud** if no column or main axis has two peaks, and they fit a Gaussian copula:
normal data with their correlations, bent column by column to have their very values. The fit is
judged by skewness, kurtosis and the crowding of neighbours, against simulations. Under 20 rows are
too few to tell.

## What to expect

- **Order and unit.** Another order of rows, labels or candidates, or another unit for all columns,
  gives the same merits, up to rounding and tied distances.
- **Other candidates.** Each is scored alone, so up to {rule.SAMPLE:,} points a new one does not
  reorder the others.
- **Noise labels** are tidied as above, whatever `noise=` says.
- **One cluster with some tiny ones** comes last, unless it is the plain answer.
- **Another metric** is measured on principal coordinates of the distances. That is an
  approximation, and the weights were fitted on Euclidean data.
- **Your own candidates on more than {rule.SAMPLE:,} points** are measured on a fixed sample, which
  grows to {rule.MOST_ROWS:,} if they have hundreds of clusters. The explanation says so. A few rows
  of any rare, far cluster join the sample.
""")
