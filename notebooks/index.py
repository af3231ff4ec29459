# %% [markdown]
# # Judging clusterings

# %% tags=["parameters", "remove-cell"]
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

# %% [markdown]
# A {term}`cluster validity index` picks one clustering out of many, without labels. This book runs
# the experiments of two papers on such indices again, and is the manual of `paperlib`, the Python
# library that does the work.

# %% tags=["remove-input"]
from paperlib.publishing import show
from paperlib.reproduction import Comparison, Experiment, Family, display, figures, judge
from paperlib.reproduction.examples import figure_3
from paperlib.reproduction.verdicts import MARKS, PARTLY, REPRODUCED, marked

papers = Experiment(seed, runs, long_runs)
judged = judge(Family(recompute_family))
verdict = judged.verdict.groupby("claim").first()
tally = verdict.drop("gain").value_counts()
others = "; ".join(f"{word}, {tally[word]}" for word in MARKS if word in tally)
right_k, best = (papers.totals(target).mean() for target in ("classical", "vi"))
paper_right_k, paper_best = judged.published["gain"]
ccr = Comparison(seed)
readings = ccr.readings.verdict.value_counts()

show.prose(f"""
**Indices are better than their {{term}}`usual test <classical methodology>` suggests**, say
{{cite:t}}`gurrutxaga2011`:
{marked(verdict["gain"])}. On our default drawing of its data they name the right number of clusters
{right_k:.0f}% of the time, but pick the best {{term}}`partition` on offer {best:.0f}% of the time.
The paper has
{paper_right_k:.0f}% and {paper_best:.0f}%. Its [other {tally.sum()} claims](reproduction/claims)
are mostly about single indices ({others}).

**Eight indices combined, as {{term}}`CCR-CV`, beat any one of them**, say {{cite:t}}`kim2018`:
{marked(ccr.verdict)} under {readings[ccr.verdict]} of [{readings.sum()} readings](ccr/comparison).
We could see only part of that paper, and a reading is one way to fill in the rest. On our
{len(ccr.data)} datasets, {readings.get(PARTLY, 0)} readings reproduce the claim partly, and
{readings.get(REPRODUCED, "none")} in full.
""")

# %% tags=["remove-input"]
spheres = papers.dataset("Spheres")
four, five = figure_3(spheres, papers.all_runs, seed, papers.kmeans_init)
partitions = {"Right number: 4 clusters": four, "Better partition: 5 clusters": five}
show.figure(
    figures.panels({title: (spheres.X, labels) for title, labels in partitions.items()}),
    "headline",
    """The idea of the 2011 paper. Asked for four clusters, k-means may merge two groups. Its five
    clusters are closer to the truth, yet the usual test fails an index that prefers them.""",
)

settings = seed, runs, long_runs, datasets, indices, scaling, kmeans_init, k_min, k_max
experiment = Experiment(*settings, algorithms=algorithms)
if note := display.departures(experiment):
    show.prose(f"""
    {note} [Tables 2 to 4](reproduction/classical) show your experiment. The findings above are
    about the papers' own.
    """)

# %% [markdown]
# ## Three ways in
#
# Read
# : Start with [the problem](background/problem), or go straight to the verdicts on
#   [the 2011 paper](reproduction/claims) and on [CCR-CV](ccr/comparison).
#
# Rerun
# : [Rebuild the tables](reference/rerunning) with your own data, indices and algorithms, or
#   [benchmark an index](benchmark/your_own_index) of your own.
#
# Use
# : [Install](guide/install) the library and [choose a clustering](guide/choosing) for data without
#   labels, or see [which index to use](benchmark/which_index).
