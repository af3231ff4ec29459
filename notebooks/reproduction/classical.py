# %% [markdown]
# # The classical methodology: Table 2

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

# %% tags=["remove-input"]
from paperlib.publishing import show
from paperlib.reproduction import Experiment, display

settings = seed, runs, long_runs, datasets, indices, scaling, kmeans_init, k_min, k_max
experiment = Experiment(*settings, algorithms=algorithms)
ours, theirs = experiment.totals("classical"), display.paper_totals(experiment, "classical")
show.prose(f"""
**The indices pick a partition with the right number of clusters in {ours.mean():.0f}% of
runs**{display.in_paper(theirs.mean(skipna=False))}. First place goes to {display.leaders(ours)}.
{display.departures(experiment)}

That is the [classical test](../background/methodologies) of an index. In a *run*, the data are
clustered once for each number of clusters, and each index picks one of those partitions.
""")
display.successes(experiment, "classical")

# %%
failed = experiment.study.failures.groupby("index", sort=False).reason
for index, reasons in failed:
    show.prose(f"""
    {display.listed([index])} has no value for {display.counted(len(reasons), "partition")}, which
    it cannot pick. The first reason: {show.literal(reasons.iloc[0])}.
    """)

display.totals(
    {"Published": theirs, "Ours": ours},
    "classical-totals",
    f"Success in percent, averaged over the datasets. {display.runs_behind(experiment)}",
)
