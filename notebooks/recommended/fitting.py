# %% [markdown]
# # Where the weights come from
#
# The rule's two networks are text files, in `paperlib/selection/criteria/recommended/weights`.
# This page fits them again from measurements that are kept in the repository, and shows what each
# part of the rule is worth.

# %% tags=["parameters"]
seed = 0  # seeds every random choice
compare_designs = False  # whether to refit the recommended rule's alternatives, which takes minutes

# %% tags=["hide-input"]
import sys

import pandas as pd

from paperlib.publishing import SOURCES, show
from paperlib.selection.criteria.recommended.network import shipped

sys.path.append(str(SOURCES / "notebooks" / "recommended"))  # a download has no package beside it
from training import RECORDS, corpus, learning, validation
from training.families import FAMILIES

examples = corpus.load()
problems = examples.drop_duplicates(learning.PROBLEM)
generated = problems["source"].isin(FAMILIES)
show.prose(f"""
## The examples

The fit sees {len(examples):,} candidates for {len(problems):,} problems, each with its measurements
and its adjusted Rand index against the truth.

- {generated.sum():,} problems are drawn from {len(FAMILIES)} generated families, from rings and
  spirals to imitations of embeddings and of single cells. Some get noise, outliers or a bridge, and
  some are rounded, blurred by extra columns, or cut to a few dozen points.
- {(~generated).sum():,} are {problems["source"][~generated].nunique()} real datasets, and random
  subsets of their classes, rows and columns. They are the [shipped ones](/ccr/datasets) and those
  of [the results page](results).

The candidates are those that `select(X)` makes. Some problems also have a sweep of the classic
algorithms, and labels that a user might bring: the truth, the truth with wrong or missing labels,
and random labels.

In a pool of candidates, the softmax of the merits gives each a chance of being chosen. The fit
minimises the expected loss of that choice against the best candidate, plus a cross-entropy that
favours those near the best, plus weight decay. Part of a candidate's quality is computed as if all
true clusters were equally large, or merging two small ones would cost next to nothing.

## Regenerating the weights
""")

# %% tags=["show-input"]
networks = {
    name: learning.fit(examples, recipe, seed=seed) for name, recipe in learning.RECIPES.items()
}

# %%
sample = examples[::10]
agreement = min(
    pd.Series(network.score(sample)).corr(pd.Series(shipped()[name].score(sample)), "spearman")
    for name, network in networks.items()
)
same = all(network.to_csv() == shipped()[name].to_csv() for name, network in networks.items())
show.prose(f"""
The weights of this build {"equal" if same else "differ from"} the shipped ones, and their merits
have a rank correlation of {agreement:.3f} with them. Another processor rounds differently, and the
fit then ends at other weights of the same quality. In a clone, the first command writes the
weights. The second first measures all problems again, with the real datasets of a folder, which
takes about half an hour of processor time.

```bash
python -m notebooks.recommended.training
python -m notebooks.recommended.training FOLDER
```
""")

# %%
if compare_designs:
    designs, source = validation.compare_designs(examples), "computed in this build"
else:
    designs = pd.read_csv(RECORDS / "designs.csv", index_col=0)
    source = "a record, which `-p compare_designs true` computes again"
kinds = ["table", "embedding", "sparse", "signal", "cells"]
table = pd.DataFrame({"Real": designs[kinds].mean(axis=1), "Generated": designs["generated"]})
real = table["Real"]
show.prose(f"""
## What each part is worth

Real data help. The network reaches {real["the network"]:.2f} on real problems that were left
out of its fit, and {real["fitted on generated data alone"]:.2f} if it is fitted on generated data
alone. Another random start changes that by
{abs(real["the network"] - real["the network, from another start"]):.3f}, which gives the scale of
chance. The table is {source}.
""")
show.table(
    table.rename_axis("Design"),
    "recommended-designs",
    "The mean adjusted Rand index of the chosen candidate. Datasets and families form "
    f"{validation.FOLDS} groups, each judged by a fit on the others. The real problems include the "
    "subsets. The Data link gives each kind.",
    formats="{:.3f}",
    download=designs,
)

# %% [markdown]
# Two other designs were tried and gained nothing on the final examples: choosing the candidate that
# agrees most with the other good ones, and building a consensus of them. Neither did more
# candidates, from average linkage or Ward's own cuts.
