# %% [markdown]
# # Does CCR-CV beat single indices?

# %% tags=["parameters"]
seed = 0  # seeds every random choice
datasets: list[str] = None  # names for load_dataset, or table files; None is each page's own
ccr_algorithms = ["kmeans", "ward", "average", "complete", "single"]  # make CCR-CV's candidates
ccr_k_max = 15  # the most clusters in a candidate of CCR-CV; at least 10

# %% tags=["remove-input"]
import matplotlib.pyplot as plt
import pandas as pd

import paperlib
from paperlib.publishing import show
from paperlib.reproduction import Comparison, verdicts
from paperlib.reproduction.ccr.comparison import RESAMPLES
from paperlib.reproduction.ccr.readings import OURS, SCORES, SHIFTS
from paperlib.reproduction.verdicts import COVERAGE, LIKELY, SOLID
from paperlib.selection import ccr_cv
from paperlib.selection.ccr import MEMBERS

comparison = Comparison(seed, datasets, ccr_algorithms, ccr_k_max)
study, readings = comparison.study, comparison.readings
several = len(comparison.data) > 1  # one dataset gives no interval

titles = paperlib.list_indices().title.to_dict()
titles |= {"ccr_cv": "CCR-CV", "ccr_cv_super": "CCR-CV, super-efficiency", "mean_rank": "Mean rank"}
titles |= {"adjusted_rand": "Similarity", "right_k": "Right K"}

show.prose(f"**{comparison.conclusion()}**")
show.prose(f"""
That is a high bar, because the best index is named after the results are in. CCR-CV beats more than
half of the eight under {(readings.members_beaten > len(MEMBERS) / 2).sum()} of the readings.
""")

# %% [markdown]
# ## The test
#
# {cite:t}`kim2018` report that CCR-CV finds good clusterings better than single indices do, on 12
# artificial and 30 real datasets. We had only the paper's first two pages, so we test
# [our reconstruction](#ccr-reconstruction) on other data. That cannot show that their own figures
# are wrong.

# %% tags=["remove-input"]
own = (
    "the datasets that you named"
    if datasets
    else "[twelve generated and thirty real datasets](datasets)"
)
show.prose(f"""
This run uses {own}. Each is cut into 2 to at most {ccr_k_max} clusters by
{", ".join(f"`{name}`" for name in study.records.algorithm.unique())}. CCR-CV chooses one of these
candidates, and so does each of its **members**, the eight indices that it combines.
""")

# %% [markdown]
# We vary four things that the two pages leave open. A **reading** is one answer to each question
# below. We fixed the answers, and the rule for a reading's verdict, before we ran the comparison.
#
# 1. What is a good choice? Either one of high **similarity** to the true classes, by the adjusted
#    Rand index, or one with the **right K**: as many clusters as there are classes.
# 2. Which candidates compete? Those of **all algorithms**; those of k-means, Ward and complete
#    linkage, which make **compact clusters**; or those of **k-means** alone.
# 3. How does the silhouette enter a model that takes no negative amounts? **Plus one**, **cut at
#    zero**, or **minus** the **lowest** among the candidates.
# 4. Which of the candidates [tied at efficiency 1](#ccr-ties) wins? The one with the highest
#    **cross-efficiency**, the highest **super-efficiency** or the **fewest clusters**, or one taken
#    **at random**, for which we use the mean score.
#
# ## Under each reading
#
# CCR-CV's **lead** is its mean score over the datasets, minus that of its best member. The paper's
# claim is that the lead is above zero.

# %% tags=["remove-input"]
rows = readings.index.droplevel(["score", "shift"]).unique()
row_names = [f"{pool}: {tie_breaker}" for pool, tie_breaker in rows]


def by_shift(column, score):
    """One figure of the readings: a row for each pool and tie-breaker, a column for each shift."""
    return readings[column].xs(score).unstack("shift").loc[rows, list(SHIFTS)]


fig, axes = plt.subplots(
    1, 2, figsize=(7, 1.4 + 0.4 * len(rows)), sharey=True, layout="constrained"
)
for ax, score in zip(axes, SCORES, strict=True):
    lead, low, high = (by_shift(column, score) for column in ("lead", "low", "high"))
    for i, (shift, marker) in enumerate(zip(SHIFTS, "os^", strict=True)):
        heights = [row + (i - 1) / 4 for row in range(len(rows))]
        ax.hlines(heights, low[shift], high[shift], color=f"C{i}", linewidth=1)
        ax.plot(lead[shift], heights, marker, color=f"C{i}", markersize=4, label=shift)
    ax.axvline(0, color="0.3", linewidth=1)
    ax.set(title=titles[score], xlabel="Lead of CCR-CV")
    ax.spines[["top", "right"]].set_visible(False)
axes[0].set_yticks(range(len(rows)), row_names)
axes[0].invert_yaxis()
fig.legend(
    *ax.get_legend_handles_labels(),
    title="Silhouette",
    loc="outside lower center",
    ncols=3,
    frameon=False,
)
show.figure(
    fig,
    "ccr-leads",
    "The lead of CCR-CV under each reading. To the right of the line it beats all eight members."
    + (f" The bars are {COVERAGE:.0%} intervals." if several else ""),
)

if several:
    show.prose(f"""
    Other datasets would give other leads. So we draw as many datasets from ours, with replacement,
    {RESAMPLES:,} times, and find the best member anew each time. That gives the intervals, and the
    share of draws in which CCR-CV is ahead of all eight. The whole interval lies above zero under
    {(readings.low > 0).sum()} of the {len(readings)} readings.
    """)
if comparison.is_default:
    show.prose(f"""
    Under one reading, the claim is {verdicts.marked(verdicts.REPRODUCED)} if that share is at least
    {SOLID:.0%}, {verdicts.marked(verdicts.PARTLY)} if it is at least {LIKELY:.0%}, and otherwise
    {verdicts.marked(verdicts.NOT_REPRODUCED)}.
    """)
for score in SCORES if several else []:
    shares, marks = (
        by_shift(column, score).set_axis(row_names).rename_axis(index="Reading", columns=None)
        for column in ("ahead", "verdict")
    )
    show.table(
        shares,
        f"ccr-readings-{score.replace('_', '-')}",
        f"{titles[score]}: how often CCR-CV is ahead of all eight members.",
        formats="{:.1%}",
        marks=marks.replace(verdicts.MARKS),
        download=readings.xs(score).round(4),
    )

if comparison.is_default:
    score, pool, shift, tie_breaker = kindest = readings.ahead.idxmax()
    best = readings.loc[kindest]
    show.prose(f"""
    The reading kindest to the paper is *{titles[score]}, {pool}, {shift}, {tie_breaker}*. There
    CCR-CV's lead is {best.lead:+.3f} ({best.low:+.3f} to {best.high:+.3f}), and it is ahead in
    {best.ahead:.1%} of draws. The best of {len(readings)} readings is flattered by luck.
    Another seed, and now and then the rounding of another processor, can move a share across a
    threshold, and that reading's verdict with it.
    """)

# %% [markdown]
# ## The version in `paperlib`
#
# `select(X, by="ccr_cv")` adds one to the silhouette and breaks ties by cross-efficiency. Here it
# chooses among the candidates of all algorithms. One more rival joins the members: their **mean
# rank**, the simplest way to combine them.

# %% tags=["remove-input"]
candidates = study.records.groupby("dataset", sort=False)
on_offer = candidates.adjusted_rand.max()
similarity = study.regret().rsub(on_offer, axis=0).loc[on_offer.index]
leads = study.summary("regret", baseline="ccr_cv", confidence=COVERAGE)
ours = readings.loc[OURS]

show.prose(f"""
Its choices have a mean similarity of {similarity.ccr_cv.mean():.2f}, which beats
{ours.members_beaten} of the eight members. The best member, {titles[ours.best_member]}, has
{similarity[ours.best_member].mean():.2f}, and the mean rank has {similarity.mean_rank.mean():.2f}.
A candidate taken at random has {candidates.adjusted_rand.mean().mean():.2f}, and the best candidate
{on_offer.mean():.2f}.
""")


def show_rivals(table, name, caption, **options):
    table = table.rename(titles).rename_axis(index="Index", columns=None)
    show.table(table, name, caption, **options)


means = pd.DataFrame({"All": similarity.mean()})
if not datasets:
    real = similarity.index.isin(paperlib.datasets.REAL)
    means = means.assign(Generated=similarity[~real].mean(), Real=similarity[real].mean())
caption = "Mean similarity of each index's choices."
if several:
    intervals = leads.drop("ccr_cv").apply(lambda row: f"{row.low:+.2f} to {row.high:+.2f}", axis=1)
    means["CCR-CV minus it"] = intervals
    caption += f" The last column is a {COVERAGE:.0%} interval over all datasets."
show_rivals(means.sort_values("All", ascending=False), "ccr-similarity", caption, formats="{:z.2f}")

# %% [markdown]
# The [two methodologies of the 2011 paper](../background/methodologies) count exact hits instead.
# The classical one asks for the right number of clusters. The alternative one asks for the very
# candidate that is most similar to the classes, by each of five measures.

# %% tags=["remove-input"]
measures = paperlib.list_measures().title
targets = {"classical": "Classical"} | {name: measures[name] for name in study.measures}
successes = pd.DataFrame({title: study.successes(name).sum() for name, title in targets.items()})
show_rivals(
    successes,
    "ccr-successes",
    f"Datasets, out of {len(on_offer)}, on which each index succeeds.",
)

# %% [markdown]
# ## Dataset by dataset

# %% tags=["remove-input"]
distinct = study.records.drop_duplicates(["dataset", *MEMBERS])
efficient = pd.concat(
    each[ccr_cv(each).efficiency == 1] for _, each in distinct.groupby("dataset")
).groupby("dataset")
show.prose(f"""
A median of {efficient.size().median():g} candidates tie at efficiency 1, and the tie-breaker
chooses among them. The best of them have a mean similarity of
{efficient.adjusted_rand.max().mean():.2f}, but finding those takes the true classes. No tie-breaker
could do better on these efficiencies.
""")
detail = {
    "CCR-CV": similarity.ccr_cv,
    titles[ours.best_member]: similarity[ours.best_member],
    "Mean rank": similarity.mean_rank,
    "Best candidate": on_offer,
    "Tied": efficient.size(),
}
show.table(
    pd.DataFrame(detail, on_offer.index).rename_axis("Dataset"),
    "ccr-by-dataset",
    "The similarity of each choice, and the number of distinct candidates tied at efficiency 1.",
    formats="{:z.2f}",
)

# %% [markdown]
# ## On your own data
#
# Name shipped datasets, or table files with a column of classes. Each feature is scaled to [0, 1].
#
# ```bash
# paperlib build --only 'ccr/*' -p datasets Iris,mine.csv
# ```
#
# [Which index should I use?](../benchmark/which_index) sets CCR-CV against the whole catalogue.
