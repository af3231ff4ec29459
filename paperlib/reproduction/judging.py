"""A verdict on each claim, from ten-run experiments resampled over the whole family."""

from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from paperlib.datasets import PAPER_DATASETS
from paperlib.reproduction import examples, published, verdicts
from paperlib.reproduction.claims import CLAIMS, TIED, Claim
from paperlib.reproduction.evidence import Evidence
from paperlib.reproduction.family import Family, Member
from paperlib.reproduction.narrowing import RUNS
from paperlib.reproduction.verdicts import COVERAGE, LIKELY, SOLID

EXPERIMENTS = 250  # resampled from the runs of each member
NOISE_REDRAWS = 10  # for each member: single linkage has no randomness but the data's


def verdict(figures_fit: bool, shares: pd.Series) -> str:
    """Judge a claim by its figures, and by how often its conclusion holds for each member.

    Examples
    --------
    >>> verdict(True, pd.Series([0.9, 1.0])), verdict(True, pd.Series([0.1, 1.0]))
    ('reproduced', 'depends on the unpublished data')
    >>> verdict(False, pd.Series([0.9, 1.0])), verdict(False, pd.Series([0.1, 0.2]))
    ('partly reproduced', 'not reproduced')
    """
    holds = shares >= LIKELY
    if holds.any() and not holds.all():
        return verdicts.DEPENDS
    if figures_fit and shares.mean() >= SOLID:
        return verdicts.REPRODUCED
    return verdicts.PARTLY if figures_fit or holds.all() else verdicts.NOT_REPRODUCED


def judge(family: Family) -> pd.DataFrame:
    """Give each claim its verdict.

    Returns
    -------
    DataFrame
        A row per claim and figure: the ``published`` value; ``ours``, the mean over all ten-run
        experiments; their interval from ``low`` to ``high``; whether the published value ``fits``
        it; the share of experiments in which the conclusion ``holds``; the number of ``members``
        for which it does; and the claim's ``verdict``.
    """
    theirs, ours = published_evidence(), our_evidence(family)
    claims = {name: _judged(claim, theirs, ours) for name, claim in CLAIMS.items()}
    return pd.concat(claims, names=["claim", "figure"])


def _judged(claim: Claim, theirs: Evidence, ours: Evidence) -> pd.DataFrame:
    (_, printed), (holds, figures) = claim.test(theirs), claim.test(ours)
    paper, values = pd.DataFrame(printed).iloc[0], pd.DataFrame(figures)
    tail = (1 - COVERAGE) / 2
    low = values.quantile(tail, interpolation="nearest")
    high = values.quantile(1 - tail, interpolation="nearest")
    fits = paper.between(low - examples.ROUNDING, high + examples.ROUNDING)
    shares = holds.groupby(values.index // EXPERIMENTS).mean()
    table = pd.DataFrame(
        {"published": paper, "ours": values.mean(), "low": low, "high": high, "fits": fits}
    )
    return table.assign(
        holds=shares.mean(),
        members=(shares >= LIKELY).sum(),
        verdict=verdict(bool(fits.all()), shares),
    )


def published_evidence() -> Evidence:
    """The paper as a single experiment."""
    tables = published.successes()
    return Evidence(
        {key: tables.loc[[key]].reset_index(drop=True) for key in tables.index},
        tie_broken=pd.Series([0]),  # section 7.1
        failures=pd.Series([published.assumption_failures().sum()]),
        linkage_k=pd.Series([published.LINKAGE_K]),
        three_beats_two=pd.Series([published.THREE_BEATS_TWO]),
        spheres_found=pd.Series([published.SPHERES_FOUND]),
    )


def our_evidence(family: Family) -> Evidence:
    """The experiments of one member after another.

    Table 3 and section 3 narrowed the family, so what remains cannot test them. Their evidence
    comes from members that were drawn before narrowing.
    """
    rng = np.random.default_rng(0)
    resampled: dict[tuple[str, str], list[np.ndarray]] = defaultdict(list)
    tie_broken = np.zeros((len(family.members), EXPERIMENTS), int)
    tied = [published.INDICES.index(index) for index in TIED]
    for name in PAPER_DATASETS:
        for position, member in enumerate(family.members):
            outcomes = family.outcomes_of(name, member[name])[published.INDICES]
            samples = examples.resample_runs(RUNS, EXPERIMENTS, rng)
            for target, runs in outcomes.groupby("target"):
                hits = runs.to_numpy(bool)[samples]  # experiment × run × index
                resampled[str(target), name].append(hits.sum(axis=1))
                if target == "classical":
                    split = hits[..., tied].any(axis=2) & ~hits[..., tied].all(axis=2)
                    tie_broken[position] += split.sum(axis=1)
    successes = {
        key: pd.DataFrame(np.vstack(counts), columns=published.INDICES)
        for key, counts in resampled.items()
    }

    table_3 = family.facts.query("fact == 'Table 3'").set_index(["dataset", "number"])["mean"]
    before = [_index_free(each, table_3, rng) for each in family.members_before_narrowing]
    table = pd.concat(before, ignore_index=True)
    columns = {name: table[name] for name in table.columns}
    return Evidence(successes, pd.Series(tie_broken.ravel()), **columns)


def _index_free(member: Member, table_3: pd.Series, rng: np.random.Generator) -> pd.DataFrame:
    """One member's experiments on Table 3 and the examples of section 3."""
    samples = examples.resample_runs(RUNS, EXPERIMENTS, rng)
    letters, spheres = (member[name].dataset(name) for name in ("T&U", "Spheres"))
    start = member["T&U"].start  # which all its datasets share
    rates = [table_3[name, version.number] / published.RUNS for name, version in member.items()]
    seeds = rng.integers(2**31, size=NOISE_REDRAWS)
    noisy = (replace(member["Noisy"], seed=int(seed)).dataset("Noisy") for seed in seeds)
    cuts = [examples.SingleLinkage(data).first_perfect() for data in noisy]
    return pd.DataFrame(
        {
            "failures": rng.binomial(published.RUNS, rates, (EXPERIMENTS, len(rates))).sum(axis=1),
            "linkage_k": np.resize(cuts, EXPERIMENTS),
            "three_beats_two": examples.three_beats_two(letters, start, samples),
            "spheres_found": examples.spheres_found(spheres, start, samples),
        }
    )
