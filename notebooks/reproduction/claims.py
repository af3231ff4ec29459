# %% [markdown]
# # The claims and their verdicts

# %% tags=["parameters"]
recompute_family = False  # compute the family of drawings afresh, in about five minutes

# %% tags=["remove-input"]
import pandas as pd

from paperlib.publishing import show
from paperlib.reproduction import Family, display, judge, published
from paperlib.reproduction.claims import CLAIMS
from paperlib.reproduction.judging import EXPERIMENTS
from paperlib.reproduction.narrowing import RUNS
from paperlib.reproduction.verdicts import (
    COVERAGE,
    DEPENDS,
    LIKELY,
    MARKS,
    NOT_REPRODUCED,
    PARTLY,
    REPRODUCED,
    SOLID,
    marked,
)

family = Family(recompute_family)
judged, n_members = judge(family), len(family.members)
verdict = judged.verdict.groupby("claim").first()
tally = verdict.value_counts()
outcome = "; ".join(f"{word}, {tally[word]}" for word in MARKS if word in tally)
show.prose(f"""
**The central claim of {{cite:t}}`gurrutxaga2011`, that indices find a good partition more often
than the right number of clusters, gets the verdict “{verdict["gain"]}”.** Over all its
{len(verdict)} claims, the verdicts are: {outcome}.

The authors published neither code nor their synthetic data. So we judge each claim on
{n_members} [versions of the experiment](drawings) that the paper allows. *Classical* success is
naming the right number of clusters (Table 2). Success under *VI* is picking the partition that is
closest to the truth by the [variation of information](../background/measures) (Table 4).
""")


def describe(name):
    claim, rows = CLAIMS[name], judged.loc[name]
    notes = []
    for row in rows.itertuples():
        paper, ours, low, high = map(display.number, (row.published, row.ours, row.low, row.high))
        notes.append(f"{row.Index}: paper {paper}, ours **{ours}** ({low} to {high}).")
    notes.append(
        f"Section {claim.section}. It holds if {claim.condition}, which is so in {row.holds:.0%} of"
        f" experiments, and for {row.members} of {n_members} versions."
    )
    return display.noted(f"{claim.statement}: {marked(row.verdict)}", *notes)


def show_claims(names, name, caption):
    holds = judged.holds.groupby("claim").first()
    names = sorted(names, key=lambda each: (list(MARKS).index(verdict[each]), -holds[each]))
    data = judged.loc[names].reset_index()
    data.insert(1, "statement", [CLAIMS[each].statement for each in data.claim])
    table = pd.DataFrame({"Claim": map(describe, names)})
    show.table(table, name, caption, markup=True, index=False, download=data)


show.prose("## The main claims")
show_claims(
    [name for name, claim in CLAIMS.items() if claim.main],
    "main-claims",
    f"""Our figure is the mean over experiments of ten runs, like the paper's, on all the versions.
    The range holds {COVERAGE:.0%} of them.""",
)
show.prose("## The lesser claims")
show_claims(
    [name for name, claim in CLAIMS.items() if not claim.main],
    "lesser-claims",
    "A lead is in successes, of which an index can have 100. A negative lead means it is behind.",
)

# %%
tables = published.successes()
gains = 100 / published.RUNS * (tables.loc["vi"] - tables.loc["classical"]).mean(axis=1)
show.prose(f"""
One figure gets no verdict, because we cannot derive it from the paper's own tables. Section 8 has
one dataset gaining 58.8%. In Tables 2 and 4 the largest gain is {gains.max():.1f} points, on
{gains.idxmax()}. The other gain quoted there, 7.14, is that of Size ({gains["Size"]:.2f}).

## The rule

Each published count comes from ten random runs of k-means, so even the authors' code would print
other numbers a second time. For each version we make {RUNS} runs on each dataset, and resample
{EXPERIMENTS} experiments of ten. A conclusion *holds for a version* if it does in at least
{LIKELY:.0%} of them. A published figure *fits* if it lies in the central {COVERAGE:.0%} of all the
experiments. The first verdict that applies is given:

- {marked(DEPENDS)}: the conclusion holds for some versions and not for others. One version either
  way is enough, so read the count.
- {marked(REPRODUCED)}: the figures fit, and the conclusion holds in {SOLID:.0%} of all experiments.
- {marked(PARTLY)}: either the figures fit, or the conclusion holds for every version.
- {marked(NOT_REPRODUCED)}: neither. That means that we could not get the result from what the paper
  states, not that its authors made a mistake.

Table 3 and the three examples of section 3 served to choose the allowed versions, which therefore
cannot test them. Those four claims are judged on {n_members} versions drawn before that choice.

The rule and the conditions were written down before any index was computed on these versions, but
with the paper's tables and the results of earlier drawings known. All verdicts use
[our readings](#readings) of the formulas, whatever the parameters of the build.
""")
