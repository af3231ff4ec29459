# %% [markdown]
# # The 42 datasets
#
# The verdict on CCR-CV rests on twelve generated and thirty real datasets. The paper used as many
# of each, but we do not know which, so these are our own choice.
#
# ## Twelve generated datasets
#
# Four are Gaussian clusters and eight are shapes in the plane. They are clustered as drawn.

# %% tags=["parameters"]
seed = 0  # seeds every random choice

# %% tags=["remove-input"]
from importlib.resources import files

import matplotlib.pyplot as plt

from paperlib.datasets import twelve_generated
from paperlib.publishing import show
from paperlib.reproduction import figures

fig, axes = plt.subplots(3, 4, figsize=(7, 5.4), layout="constrained")
for ax, data in zip(axes.flat, twelve_generated(seed), strict=True):
    figures.scatter(ax, data.X, data.labels, size=4)
    ax.set_title(data.name, fontsize=11)
show.figure(fig, "ccr-generated", "The generated datasets. Grey crosses belong to no cluster.")

# %% [markdown]
# (real-datasets)=
# ## Thirty real datasets
#
# They come with `paperlib`, unscaled, and `paperlib.datasets.REAL` lists their names. The
# comparison scales each feature to [0, 1]. To `evaluate` they are the suite `"real"`.

# %%
import paperlib

paperlib.load_dataset("Dermatology")

# %% tags=["remove-input"]
credits = (files("paperlib.datasets") / "data" / "README.md").read_text(encoding="utf-8")
show.prose(credits.partition("\n")[2])  # this page has its own title
