"""The experiments that remain after narrowing, and what the indices do in them."""

from dataclasses import dataclass

import pandas as pd

from paperlib._engine.runtime import lazy
from paperlib.methodology import evaluate
from paperlib.publishing import cached
from paperlib.reproduction import narrowing, published
from paperlib.reproduction.cells import agrees
from paperlib.reproduction.narrowing import GROUPS, KINDS, RUNS, Version
from paperlib.reproduction.variants import FORMULAS

RECORDED_FACTS = published.DATA / "narrowing.csv"
RECORDED_OUTCOMES = published.DATA / "family.parquet"
N_MEMBERS = 48

Member = dict[str, Version]  # a whole experiment: a version of each dataset, all with one start


@dataclass(frozen=True)
class Family:
    """The family's results, from the records that ship with ``paperlib`` or computed afresh."""

    recompute: bool = False

    @lazy
    def facts(self) -> pd.DataFrame:
        """The table from `examine` for every version."""
        return _examine_all() if self.recompute else pd.read_csv(RECORDED_FACTS)

    @lazy
    def versions(self) -> pd.DataFrame:
        """The table from `narrow`."""
        return narrowing.narrow(self.facts)

    @lazy
    def members(self) -> list[Member]:
        """A sample of the allowed experiments. The first is the default one."""
        return _assemble(self.versions[self.versions["allowed"]], defaults_first=True)

    @lazy
    def members_before_narrowing(self) -> list[Member]:
        """A sample of all the experiments that the paper's words allow."""
        return _assemble(self.versions, defaults_first=False)

    @lazy
    def outcomes(self) -> pd.DataFrame:
        """The table from `run_indices` for each dataset and version ``number`` of the members."""
        return _run_members() if self.recompute else pd.read_parquet(RECORDED_OUTCOMES)

    @lazy
    def rates(self) -> pd.DataFrame:
        """The share of successes by dataset, version number and target."""
        return _rates(self.outcomes)

    def outcomes_of(self, name: str, version: Version) -> pd.DataFrame:
        """One version's table from `run_indices`."""
        return pd.DataFrame(self.outcomes.xs((name, version.number))).dropna(axis="columns")

    def save(self) -> None:
        """Overwrite the records."""
        facts, outcomes = self.facts, self.outcomes
        facts.to_csv(RECORDED_FACTS, index=False)
        outcomes.to_parquet(RECORDED_OUTCOMES, compression="zstd")


def run_indices(name: str, version: Version, variants: list[str], runs: int = RUNS) -> pd.DataFrame:
    """Whether the paper's indices and some variants succeed, by target and run."""
    indices = [*published.INDICES, *(FORMULAS[title].named(title) for title in variants)]
    data = version.dataset(name)
    study = evaluate(data, indices, runs=runs, scaling="raw", kmeans_init=version.start, n_jobs=1)
    tables = {target: study.successes(target, "run") for target in published.TARGETS}
    return pd.concat(tables, names=["target"]).astype("boolean")


def screen_variants(rates: pd.DataFrame) -> pd.DataFrame:
    """Try each variant on the real datasets, whose points are known, in the default version.

    Returns
    -------
    DataFrame
        A row per variant: the cells that agree ``with`` it and ``without``, and whether it is
        ``admitted``, which it is if it loses nothing on balance.
    """
    real = rates.xs(0, level="number").loc[published.REAL].swaplevel()
    theirs = published.successes().loc[real.index]
    rows = {
        title: {
            "with": agrees(theirs[index], real[title]).sum(),
            "without": agrees(theirs[index], real[index]).sum(),
        }
        for title, (index, _) in FORMULAS.items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index")
    return table.assign(admitted=table["with"] >= table["without"])


def _rates(outcomes: pd.DataFrame) -> pd.DataFrame:
    return outcomes.astype(float).groupby(["dataset", "number", "target"], sort=False).mean()


def _assemble(versions: pd.DataFrame, defaults_first: bool) -> list[Member]:
    """Members take turns through the starts, and through each group's versions in random order."""
    starts = versions["start"].unique()
    shuffled = versions.sample(frac=1, random_state=0)
    if defaults_first:
        shuffled = shuffled.sort_values("default", ascending=False, kind="stable")
        starts = shuffled["start"].unique()
    choices = shuffled.groupby(["start", "group"])["version"].agg(list)
    members = []
    for position in range(N_MEMBERS):
        turn, start = divmod(position, len(starts))
        member: Member = {}
        for group, names in GROUPS.items():
            options = choices[starts[start], group]
            member |= dict.fromkeys(names, options[turn % len(options)])
        members.append(member)
    return members


@cached
def _examine_all() -> pd.DataFrame:
    return pd.concat(map(narrowing.examine, narrowing.every_version()), ignore_index=True)


@cached
def _run_members() -> pd.DataFrame:
    """Every variant runs on the real datasets, and those that they admit on the others."""
    members = Family(recompute=True).members
    wanted = dict.fromkeys(pair for member in members for pair in member.items())

    def run_all(synthetic: bool, variants: list[str]) -> pd.DataFrame:
        tables = {
            (name, version.number): run_indices(name, version, variants)
            for name, version in wanted
            if (version.group in KINDS) == synthetic
        }
        return pd.concat(tables, names=["dataset", "number"])

    real = run_all(False, list(FORMULAS))
    screened = screen_variants(_rates(real))
    drawn = run_all(True, list(screened.index[screened["admitted"]]))
    return pd.concat([real, drawn]).sort_index()
