# %% [markdown]
# # Every published count

# %% tags=["parameters"]
seed = 0  # seeds every random choice
runs = 10  # k-means runs in the paper's tables
long_runs = 200  # k-means runs behind tests and intervals; at least 10
datasets: list[str] = None  # names for load_dataset, or table files; None is each page's own
indices: list[str] = None  # names from list_indices, or module:name; None is the paper's seven
algorithms: list[str] = None  # names as in evaluate; None is the paper's k-means
scaling = "minmax"  # of the features in the paper's experiment: raw, minmax or zscore
kmeans_init = "random"  # the start of the paper's k-means: random, k-means++, box or partition
k_min = 2  # the fewest clusters in the paper's experiment; at least 2
k_max: int = None  # the most clusters in the paper's experiment; None is √n
recompute_family = False  # compute the family of drawings afresh, in about five minutes

# %% tags=["remove-input"]
import sys
from collections import defaultdict

import pandas as pd
from scipy.stats import binom

from paperlib.publishing import SOURCES, show
from paperlib.reproduction import Experiment, Family, cell_tests, display, published
from paperlib.reproduction.cells import LEVEL, p_value
from paperlib.reproduction.family import screen_variants
from paperlib.reproduction.narrowing import Version

sys.path.append(str(SOURCES / "notebooks" / "reproduction"))  # a download has no package beside it
from accounting import AGREES, OTHER_VERSION, UNEXPLAINED, VARIANT, account

settings = seed, runs, long_runs, datasets, indices, scaling, kmeans_init, k_min, k_max
experiment = Experiment(*settings, algorithms=algorithms)
family, tests = Family(recompute_family), cell_tests(experiment)
is_success = tests.index.isin(published.TARGETS, level="target")
table_3, any_cells = tests[~is_success], is_success.any()
if any_cells:
    of_default = (scaling, kmeans_init) == (Experiment.scaling, Experiment.kmeans_init)
    cells = account(tests[is_success], family, of_default)
    tally = cells.finding.value_counts()
    show.prose(f"""
    **Of {len(cells)} published counts of success, {tally.get(AGREES, 0)} agree with our experiment,
    and {tally.get(UNEXPLAINED, 0)} remain unexplained.** Of the others,
    {tally.get(OTHER_VERSION, 0)} come out in [another allowed version](drawings) of the data or of
    k-means, and {tally.get(VARIANT, 0)} with a variant of a formula.
    {display.departures(experiment)}
    """)
else:
    show.prose(f"""
    **No published count comes from an experiment like this one, so there is nothing to compare.**
    {display.departures(experiment)}
    """)

# %% [markdown]
# ## The test
#
# We estimate a cell's rate of success from many runs, and put the published count out of ten to an
# exact two-sided binomial test. The cell *agrees* unless the test rejects it at the 5% level. That
# is a weak statement: against a rate of one half, any count from 2 to 8 agrees. Our rate is taken
# as exact, so where we never saw a success, even a published 1 disagrees. The six tables judge the
# same picks, so one cause tends to spoil several cells.

# %%
COUNTS = range(published.RUNS + 1)


def chance_of_disagreeing(rate):
    return sum(binom.pmf(n, published.RUNS, rate) for n in COUNTS if p_value(n, rate) < LEVEL)


if any_cells:
    by_chance = (cells.expect / published.RUNS).map(chance_of_disagreeing).sum()
    easy = cells[(cells.published == 0) & (cells.expect < 0.5)]
    show.prose(f"""
    Had the authors run exactly our experiment, about {by_chance:.0f} cells would disagree by
    chance. In {len(easy)} of those that agree, the paper has 0 and our rate is under 5%. In
    Table 3, which helped to choose our drawing,
    {table_3.agrees.sum()} of {len(table_3)} cells agree.
    """)
    groups = cells.groupby(["dataset", "index"], sort=False)
    agreeing = groups.agrees.sum().unstack(sort=False)
    unexplained = (cells.finding == UNEXPLAINED).groupby(["dataset", "index"]).any().unstack()
    marks = agreeing.map(lambda count: "warn" if count < len(published.TABLES) else "")
    marks = marks.mask(unexplained.reindex_like(marks), "bad")
    show.table(
        agreeing.rename(columns=display.INDEX_TITLES).rename_axis(index="Dataset", columns=None),
        "cell-tests",
        f"""Cells that agree, of six for each dataset and index, from {experiment.all_runs} runs.
        Fewer than six are marked, in bold if a cell is unexplained. The Data link holds every cell,
        with its p-value and its account.""",
        marks=marks.rename(columns=display.INDEX_TITLES),
        download=cells,
    )


# %%
STARTS = {"random": "points", "box": "the box", "partition": "a partition"}


def cause(dataset, cell):
    if cell.finding == UNEXPLAINED:
        return "**Unexplained**"
    if cell.finding == VARIANT:
        return cell.formula
    if dataset not in published.REAL:
        return "Another drawing or start"
    version = Version(dataset, cell.version)
    scaled = "Unscaled" if version.scaling == "raw" else "Scaled"
    return f"{scaled}, starting from {STARTS[version.start]}"


def causes(group):
    """A line for each cause, with the published and the expected count of its cells."""
    found = defaultdict(list)
    for (target, dataset, _), cell in group.iterrows():
        counts = f"{cell.published:.0f} against {cell.expect:.1f}"
        found[cause(dataset, cell)].append(f"{counts} in Table {published.TABLES[target]}")
    return [f"{name}: {'; '.join(counts)}." for name, counts in found.items()]


if any_cells and not cells.agrees.all():
    wrong = cells[~cells.agrees]
    rows = [
        display.noted(f"{dataset}, {display.INDEX_TITLES[index]}", *causes(group))
        for (dataset, index), group in wrong.groupby(["dataset", "index"])
    ]
    show.prose(f"""
    ## The cells that disagree

    An account shows that a cause is possible, not that it is the true one. With so many versions to
    choose from, it is also easy to give. A stricter test asks one version and formula to give all
    six cells of a dataset and index at once. That accounts for {wrong.whole.sum()} of the
    {len(wrong)} cells that disagree.
    """)
    show.table(
        pd.DataFrame({"Dataset and index": rows}),
        "disagreeing-cells",
        "What gives each published count, which is set against the count that we expect.",
        markup=True,
        index=False,
        download=wrong.reset_index(),
    )

# %%
screened = screen_variants(family.rates)
show.prose(f"""
## The variants

We tried {len(screened)} variants of the formulas, all thought of with the published tables in view.
The real datasets can test them, since their points are known. A variant is *admitted* if it agrees
there in at least as many cells as our formula does, and only then may it account for a cell, in
any allowed version. The tables of this book use none of them.

The two in 32-bit integers imitate an overflow. Of the ten datasets, only Ecoli has enough pairs to
overflow a denominator of G(+), which would turn the index upside down.
""")
headings = {"with": "With it", "without": "Without", "admitted": "Admitted"}
screened["admitted"] = screened.admitted.map({True: "yes", False: "no"})
show.table(
    screened.rename(columns=headings).rename_axis("Variant"),
    "variants-tried",
    "Cells that agree on Iris, Glass and Ecoli, of the 18 for the variant's index.",
)

# %% [markdown]
# ## Is the fault ours?
#
# The test suite compares each index with a literal version of its definition, and recomputes counts
# of success with scikit-learn's k-means, indices and measures, from the same starts.
