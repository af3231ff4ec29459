# %% [markdown]
# # Which index should I use?

# %% tags=["parameters"]
seed = 0  # seeds every random choice
full_benchmark = False  # run the benchmark of all indices afresh, in place of its kept records

# %% tags=["remove-input"]
import os
import sys

import pandas as pd

import paperlib
from paperlib import plots
from paperlib.methodology.baselines import FIXED, RANDOM
from paperlib.publishing import SOURCES, cache_folder, show
from paperlib.reproduction import published

sys.path.append(str(SOURCES / "notebooks" / "benchmark"))  # a download has no package beside it
from standard import OUTSIDE, RECORDS, advice, benchmark
from standard.advice import ANY, RECOVERED, TOLERATED

KINDS = {
    "separated": "Well separated, round clusters",
    "overlapping": "Overlapping, round clusters",
    "shapes": "Rings, arcs and other shapes",
    "real": "A table of real measurements",
}
SITUATIONS = KINDS | {ANY: "You do not know"}
CLOSE = 0.02  # in regret

if full_benchmark:
    kept = benchmark.run(benchmark.datasets(seed), seed, results=cache_folder() / "benchmark")
    if seed == 0 and os.access(RECORDS, os.W_OK):
        benchmark.save(kept, RECORDS)
else:
    kept = pd.read_parquet(RECORDS)
everything = benchmark.as_study(kept).records
inside = advice.regrets(everything)
outside = pd.read_csv(OUTSIDE, index_col=inside.index.names)
advised = {pool: advice.advise(inside, outside, pool) for pool in ("all", "kmeans")}


def show_advice(pool, name, caption):
    rows = advised[pool].loc[list(SITUATIONS)]
    table = pd.DataFrame(
        {
            "Use": [f"`{r.leader}`" if r.holds else "None is reliable" for r in rows.itertuples()],
            "It loses": rows[["fresh", "outside"]].max(axis=1),
        }
    )
    table = table.rename(SITUATIONS).rename_axis("Your data")
    show.table(table, name, caption, formats="{:.2f}", markup=True)


show_advice(
    "all",
    "benchmark-advice",
    """The index to choose with, among clusterings from several algorithms. Where none is reliable,
    the loss is that of the index that led in our benchmark.""",
)

# %% tags=["remove-input"]
in_both = inside.align(outside, "inner", axis="columns")
easy = [table.xs("all").xs("separated").mean() for table in in_both]
worse = (
    pd.concat(easy, axis=1).max(axis=1).drop([RANDOM, FIXED, advised["all"].leader["separated"]])
)
also_good = ", ".join(f"`{name}`" for name in worse[worse <= TOLERATED].sort_values().index)
fixed_on_shapes = advised["all"].loc["shapes", ["fresh baseline", "outside baseline"]].max()
show.prose(f"""
The loss is the mean [regret](../background/methodologies): how much adjusted Rand index the pick
gives up against the best candidate, so 0 is perfect. It is the worst that we measured on data that
played no part in naming the index. On well separated clusters, these also lose at most {TOLERATED}:
{also_good or "none"}. On shapes, always using one good algorithm loses only {fixed_on_shapes:.2f}:
see [the best fixed choice](#benchmark-whole).

Where no index is reliable, let `paperlib.select` use its default, the recommended rule, and look at
the result. That rule is fitted on data like this benchmark's, so it is not scored here, but
[on data left out of its fit](../recommended/results).
""")
for record, where in (everything, "in the benchmark"), (outside, "on the outside data"):
    if newer := advice.lacking(record):
        listed = ", ".join(f"`{name}`" for name in newer)
        show.prose(f"Not yet measured {where}, and so left out of this advice: {listed}.")

# %% [markdown]
# ## If you only choose k for k-means
#
# This is an easier task, since no candidate merely cuts off a few outliers. But the best candidate
# is often poorer, above all on shapes.

# %% tags=["remove-input"]
show_advice("kmeans", "benchmark-advice-kmeans", "The same, among k-means clusterings alone.")

# %% tags=["remove-input"]
outside_counts = outside.xs("all").xs(ANY).groupby("kind").size()
show.prose(f"""
## How the advice was checked

For each situation we took the index with the lowest regret on the first replicate of
[the benchmark](#benchmark-design), and on its real datasets. We then checked it twice:

- **Fresh draws:** the second replicate of the generated data.
- **Outside data,** which the book does not ship, each set cut to 1,000 random points. From the
  battery of {{cite:t}}`gagolewski2022` come {outside_counts["separated"]} separated sets,
  {outside_counts["overlapping"]} overlapping ones and {outside_counts["shapes"]} shapes. Of the
  real sets whose classes a candidate recovers, {outside_counts["real"]} are other public tables.
  {outside_counts["wide"]} more are wide: texts, images, speech and gene counts,
  reduced to 50 components. Those count only
  under "You do not know", where each kind of data has the same weight.

An index is called reliable if, in each check, it loses at most {TOLERATED} and less than both
baselines: a random pick, and the best fixed choice of algorithm and setting, found on the other
datasets of that kind. This rule was fixed before the benchmark ran. The outside sets are few, so a
figure near the limit could fall on either side of it.
""")
checks = pd.concat({pool: table.loc[list(SITUATIONS)] for pool, table in advised.items()})
checks.index = [
    f"{situation.capitalize()}{', k-means' if pool == 'kmeans' else ''}"
    for pool, situation in checks.index
]
order = ["leader", "named", "fresh", "fresh baseline", "outside", "outside baseline"]
show.table(
    checks[order].rename(columns=str.capitalize).rename_axis("Data"),
    "benchmark-checks",
    """Each leader's regret where it was named, and in the two checks. Beside each check stands the
    better of the two baselines.""",
    formats="{:.2f}",
)
ours, theirs = (table.xs("all").xs("overlapping").mean() for table in in_both)
there = theirs.drop([RANDOM, FIXED]).idxmin()
show.prose(f"""
A lead need not carry over. Our overlapping sets have at most eight clusters, and most of the
outside ones have 15 to 50. There, with hindsight, `{there}` loses only {theirs[there]:.2f}, but on
ours it loses {ours[there]:.2f}.
""")

# %% tags=["remove-input"]
sizes = everything.groupby("kind")["dataset"].nunique()
show.prose(f"""
(benchmark-design)=
## The benchmark

- **The factorial suite** has Gaussian clusters in every combination of 2, 4 or 8 clusters; 2, 4 or
  8 features; overlap or none; equal sizes or one cluster of four times the density; and 0 or 10%
  noise. It follows the spirit of {{cite:t}}`arbelaitz2013`, but the design is our own and
  reproduces none of their figures.
- **The shapes suite** has eight shapes in 2, 10 and 100 dimensions, with and without noise.
- **The real datasets** are the {sizes["real"]} of `paperlib.datasets.REAL`, with each feature
  scaled to [0, 1].

Each combination has {benchmark.REPLICATES} replicates, fewer than the suites' defaults, which makes
{sizes.sum()} datasets. The {len(everything):,} candidates come from k-means; Ward, average and
single linkage; Gaussian mixtures; and spectral clustering of the neighbour graph, each with 2 to √n
clusters; and from HDBSCAN, which finds its own number. Noise points are clustered like any other,
but do not count towards similarity. Beside the [catalogue](../reference/indices) stand
[CCR-CV](../ccr/method) and the mean rank of its members. Criteria that cluster the data again would
take many times as long, and are left out.

The records are kept in `notebooks/benchmark/standard/`, and the tests recompute a seeded slice of
them. `paperlib build --only benchmark/which_index -p full_benchmark true` makes them afresh, in
about six minutes of one core. `python -m benchmarks.advice` measures the outside data.
""")

# %% tags=["hide-input"]
import matplotlib.pyplot as plt

fig, axes = plt.subplots(2, 4, figsize=(7, 3.8), layout="constrained")
plane = [d for d in paperlib.datasets.shapes_suite(1) if d.X.shape[1] == 2]
for ax, data in zip(axes.flat, plane[::2], strict=True):
    colours = [f"C{label}" if label >= 0 else "0.3" for label in data.labels]
    ax.scatter(*data.X.T, c=colours, s=3, linewidths=0)
    ax.set_title(data.factors["shape"], fontsize=11)
    ax.set(xticks=[], yticks=[])
    ax.set_aspect("equal", "datalim")
show.figure(fig, "benchmark-shapes", "The eight shapes, in two dimensions and without noise.")

# %% tags=["remove-input"]
records = advice.recovered(everything)
study = paperlib.Study(records)
lost = paperlib.Study(everything[~everything["dataset"].isin(records["dataset"])])
on_offer = lost.records.groupby("dataset")["adjusted_rand"].max().sort_values(ascending=False)
lost_regret = lost.summary()["mean"]
show.prose(f"""
### Real classes that are not clusters

In {len(on_offer)} of the {sizes["real"]} real datasets, no candidate reaches an adjusted Rand index
of {RECOVERED} with the classes. No index could find there what is not on offer, so they are left
out of the advice and of the rankings below. On them the lowest regret is {lost_regret.iloc[0]:.2f}
({lost_regret.index[0]}), and a random pick has {lost_regret[RANDOM]:.2f}. They are, with their best
candidate's similarity: {", ".join(f"{name} ({best:.2f})" for name, best in on_offer.items())}.
""")

# %% [markdown]
# ## Does the 2011 ranking survive?
#
# The paper ranks its seven indices by how often they pick the partition most similar to the
# reference, under the variation of information. We count the same thing on the new data: first
# among the k-means candidates alone, and then among all of them. The paper has only k-means, though
# with one start where ours has four.

# %% tags=["hide-input"]
ranking = study.summary().drop(list(study.duplicates))["mean"]
singles = ranking.drop([*benchmark.COMBINED, RANDOM, FIXED])
paper = published.successes().loc["vi"].mean().sort_values(ascending=False) / published.RUNS
seven = study.only(paper.index)
settings = {"k-means": paperlib.Study(seven.records.query("algorithm == 'kmeans'")), "All": seven}
pairs = [(a, b) for a in paper.index for b in paper.index if paper[a] > paper[b]]
names = published.HEADINGS


def compare(part):
    """The paper's ordered pairs that a paired interval confirms, and those that it reverses."""
    gaps = {
        name: part.summary("success", "vi", baseline=name, with_baselines=False)
        for name in paper.index
    }
    kept = [(a, b) for a, b in pairs if gaps[b].low[a] > 0]
    return kept, [(a, b) for a, b in pairs if gaps[b].high[a] < 0]


def findings(kept, upset):
    which = "; ".join(f"{names[b]} now beats {names[a]}" for a, b in upset)
    return f"{len(kept)} are confirmed and {len(upset)} reversed" + (f" ({which})" if upset else "")


alone, pooled = map(compare, settings.values())
confirmed, upset = alone[0] + pooled[0], alone[1] + pooled[1]
if len(upset) >= len(confirmed):
    verdict = "No." if upset else "These data cannot tell."
elif upset or len(confirmed) <= len(pairs):  # each pair is judged twice
    verdict = "Only in part."
else:
    verdict = "For the most part, yes."
rates = {title: part.scores("success", "vi").mean() for title, part in settings.items()}
leaders = [" and ".join(map(names.get, each.index[each == each.max()])) for each in rates.values()]
last = paper.index[-1]
places = singles.round(9).rank(method="min").astype(int)
place_of = {name: places[study.duplicates.get(name, name)] for name in paper.index}
winner, runner_up = paper.index[:2]
show.prose(f"""
**{verdict}** The paper's Table 4 orders {len(pairs)} pairs of indices. Call a pair confirmed or
reversed when the 95% interval of its difference excludes zero. Among k-means candidates,
{findings(*alone)}. Among all candidates, {findings(*pooled)}. The other pairs stay open, and the
intervals are not corrected for their number. Of the {len(confirmed)} confirmations,
{sum(b == last for _, b in confirmed)} say only that {names[last]} comes last.

The paper's winner is {names[winner]}. Here the lead goes to {leaders[0]} among k-means candidates,
and to {leaders[1]} among all. In the whole catalogue, by regret, {names[winner]} takes place
{place_of[winner]} of {len(places)}, and the paper's runner-up, {names[runner_up]}, place
{place_of[runner_up]}.
""")
survival = pd.DataFrame({"Published": paper} | rates).loc[paper.index]
show.table(
    survival.assign(Regret=seven.regret().mean(), Place=pd.Series(place_of))
    .rename(names)
    .rename_axis("Index"),
    "benchmark-2011",
    """How often each index picks the most similar partition: in the paper, here among k-means
    candidates, and here among all. Then its regret among all, and its place in the catalogue.""",
    formats=dict.fromkeys(survival, "{:.0%}") | {"Regret": "{:.2f}"},
)

test = seven.friedman(with_baselines=True)
show.figure(
    plots.critical_difference(seven, with_baselines=True).figure,
    "benchmark-2011-ranks",
    f"""The seven and the baselines by mean rank of regret, the best on the left; `h_plus` is the
    paper's Gamma. Friedman's test gives p = {test.pvalue:.2g}. A black bar joins those that
    Nemenyi's test cannot tell apart at the 5% level {{cite:p}}`demsar2006`.""",
)

# %% tags=["remove-input"]
against_fixed = study.compare(FIXED).filter(singles.index, axis=0)
ahead = singles[singles < ranking[FIXED]]
beaten_by = f"{len(ahead)} indices beat" if len(ahead) else "No index beats"
behind = (against_fixed["difference"] > 0) & (against_fixed["p_holm"] < 0.05)
gain = records["adjusted_rand"] - records.groupby("dataset")["adjusted_rand"].transform("min")
best_setting = gain.groupby(records["candidate"]).sum().idxmax()
show.prose(f"""
(benchmark-whole)=
## The whole ranking

Over all {records["dataset"].nunique()} datasets, the best of {len(singles)} distinct indices is
`{singles.index[0]}`, with a regret of {singles.iloc[0]:.2f}. CCR-CV has {ranking["ccr_cv"]:.2f},
and the mean rank of its members {ranking["mean_rank"]:.2f}. A random pick has
{ranking[RANDOM]:.2f}, and {(singles > ranking[RANDOM]).sum()} indices do worse.

The best fixed choice has {ranking[FIXED]:.2f}. **{beaten_by} it**, and it
beats {behind.sum()} of them significantly (Wilcoxon's test with Holm's correction, at 5%). Over all
the datasets, that choice is `{best_setting}`. An algorithm that finds its own number of clusters is
a hard baseline on separated clusters and on shapes, which make up most of this benchmark.

A leader here is known only afterwards, which flatters it: for advice, go by
[the first table](#benchmark-advice).
""")
show.figure(
    plots.ranking(study, highlight=benchmark.COMBINED).figure,
    "benchmark-ranking",
    """Mean regret, with 95% bootstrap intervals over datasets. The combined rules are orange, and
    the baselines grey. Indices that rank alike share a row.""",
)

# %% tags=["remove-input"]
details = study.scores(by="kind", with_baselines=True).T.loc[ranking.index, list(KINDS)]
details = details.rename(columns=str.capitalize)
marks = (details <= details.min() + CLOSE).replace({True: "good", False: ""})
questions = {"Right k": ("success", "classical"), "Best": ("success",), "ρ": ("correlation",)}
for title, question in questions.items():
    details[title] = study.scores(*question, with_baselines=True).mean()
show.table(
    details.rename_axis(index="Index", columns=None),
    "benchmark-details",
    f"""Mean regret by kind of data, marked within {CLOSE} of the lowest. Then, over all datasets:
    how often the pick has the right number of clusters, how often it is the best candidate, and the
    index's rank correlation with similarity over all candidates {{cite:p}}`vendramin2010`.""",
    formats=dict.fromkeys(details, "{:z.2f}") | {"Right k": "{:.0%}", "Best": "{:.0%}"},
    marks=marks,
)

# %% tags=["remove-input"]
among_kmeans = inside.xs("kmeans").xs(ANY).filter(singles.index).mean().median()
noise = study.regret(by=["kind", "noise"]).loc["separated", singles.index].median(axis=1)
elbows = paperlib.list_indices().query("best == 'elbow'").index.intersection(records.columns)
missing = records[singles.index].isna().mean().loc[lambda share: share > 0.25]
show.prose(f"""
## What the ranking depends on

- **The candidates.** Single and average linkage often split off a few outliers, and many indices
  reward that. Among k-means candidates alone, the median index has a regret of {among_kmeans:.2f}
  in place of {singles.median():.2f}.
- **Noise.** On separated Gaussians the median index has a regret of {noise[0]:.2f} without noise,
  and of {noise[0.1]:.2f} with it. A candidate that gives the noise clusters of its own loses no
  similarity, so a pick can be the best one and still have the wrong number of clusters.
- **The smallest k.** {len(elbows)} indices are read at an elbow. That is never at the end of a
  curve, so they seldom pick two clusters. It costs them where two is right, and shields them from
  the split that cuts off a single outlier.
- **Missing values.** A candidate without a value is never picked. Some indices need clusters of a
  certain size. These have no value for more than a quarter of the candidates:
  {", ".join(f"`{name}`" for name in missing.index) or "none"}.

The next page runs such a comparison for [an index of your own](your_own_index).
""")
