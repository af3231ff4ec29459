# %% [markdown]
# # Explore the runs
#
# See why an index succeeds or fails. It picks one partition in each run. The *classical*
# methodology calls that a success if it has the right number of clusters. The *alternative* one
# does if no other partition of the run is more similar to the truth, by the chosen measure.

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
import sys

from IPython.display import display as display_html

from paperlib.publishing import SOURCES, show
from paperlib.reproduction import Experiment, display

sys.path.append(str(SOURCES / "notebooks" / "reproduction"))  # a download has no package beside it
from exploring import data, views

settings = seed, runs, long_runs, datasets, indices, scaling, kmeans_init, k_min, k_max
experiment = Experiment(*settings, algorithms=algorithms)
records = data.collect(experiment)
display_html({"text/html": views.interactive(records)}, raw=True)

start = data.View(**records["start"])
show.figure(
    views.picture(records),
    "explorer-picture",
    f"""Run {start.run + 1} on {show.literal(start.dataset)}, with the partition that
    {display.listed([start.index])} picks. On the curves a triangle marks that pick, a square the
    most similar partition, and the dashed line the right number of clusters. With scripts on, you
    can choose any run here.""",
)
show.prose(f"""
These are the runs that [Table 2](classical) and [Table 4](alternative) count, and each cell there
links to its own. Beside a run's number are its classical and its alternative verdict.
{display.departures(experiment)}
""")
