"""The paper's checkable claims, a function each. Its docstring states the claim in the book.

Each condition was fixed before its claim was first judged. Changing one to move a verdict would
empty the verdicts of meaning.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import pandas as pd

from paperlib.datasets import PAPER_DATASETS, SYNTHETIC
from paperlib.reproduction.evidence import Evidence, Names, side_by_side
from paperlib.reproduction.published import INDICES, MEASURES, REAL, RUNS

WELL_ABOVE = 10  # percentage points: about half of the published gain

CALINSKI, C_INDEX, GAMMA, G_PLUS, DAVIES, MCCLAIN, DUNN = INDICES
TIED = [C_INDEX, GAMMA, DUNN]

#: For each experiment: whether the conclusion holds, and the figures that the paper gives for it.
Finding = tuple[pd.Series, dict[str, pd.Series]]
Test = Callable[[Evidence], Finding]


class Claim(NamedTuple):
    """A conclusion of the paper, and when it counts as holding."""

    section: str
    statement: str
    condition: str
    test: Test
    main: bool  # one of the conclusions for which the paper was written


CLAIMS: dict[str, Claim] = {}


def claim(section: str, condition: str, main: bool = False) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        statement = " ".join(str(test.__doc__).split()).removesuffix(".")
        CLAIMS[test.__name__] = Claim(section, statement, condition, test, main)
        return test

    return register


def _under_both(e: Evidence, datasets: Names, indices: Names = INDICES) -> dict[str, pd.Series]:
    return {
        "Success (%), classical": e.percent("classical", datasets, indices),
        "Success (%), VI": e.percent("vi", datasets, indices),
    }


@claim("7.2", f"mean success gains {WELL_ABOVE} points or more", main=True)
def gain(e: Evidence) -> Finding:
    """Indices find a good partition more often than the right number of clusters."""
    return e.gain("vi") >= WELL_ABOVE, _under_both(e, PAPER_DATASETS)


@claim("7.2", "the assumption fails in more than 50 runs", main=True)
def assumption(e: Evidence) -> Finding:
    """The partition with the right number of clusters is usually not the best one."""
    all_runs = RUNS * len(PAPER_DATASETS)
    return e.failures > all_runs / 2, {"Runs in which it is not, of 100": e.failures}


@claim("8", "they gain more points than the synthetic ones")
def real_data(e: Evidence) -> Finding:
    """The real datasets gain most."""
    return e.gain("vi", REAL) > e.gain("vi", SYNTHETIC), _under_both(e, REAL)


@claim("7.3", f"each gains {WELL_ABOVE} points or more")
def every_measure(e: Evidence) -> Finding:
    """Success rises under all five similarity measures."""
    smallest = side_by_side(map(e.gain, MEASURES)).min(axis=1)
    return smallest >= WELL_ABOVE, {"Smallest gain, in points": smallest}


@claim("8", f"the five means lie less than {WELL_ABOVE} points apart")
def measure_effect(e: Evidence) -> Finding:
    """The choice of measure matters little."""
    means = side_by_side(map(e.percent, MEASURES))
    gap = means.max(axis=1) - means.min(axis=1)
    return gap < WELL_ABOVE, {"Widest gap, in points": gap}


@claim("7.3", "under each measure, some pair of indices changes order", main=True)
def ranking(e: Evidence) -> Finding:
    """The two methodologies rank the indices differently."""
    before, reordered = e.totals("classical"), []
    for after in map(e.totals, MEASURES):
        pairs = combinations(INDICES, 2)
        swaps = side_by_side((before[a] - before[b]) * (after[a] - after[b]) < 0 for a, b in pairs)
        reordered.append(swaps.any(axis=1))
    count = side_by_side(reordered).sum(axis=1)
    return count == len(MEASURES), {"Measures under which they do, of 5": count}


@claim("7.2", "Calinski-Harabasz leads Table 2, and the other two lead Table 4")
def winner(e: Evidence) -> Finding:
    """First place passes from Calinski-Harabasz to C-Index and Gamma."""
    before, after = e.lead("classical", [CALINSKI]), e.lead("vi", [C_INDEX, GAMMA])
    return (before > 0) & (after > 0), {
        "Lead of Calinski-Harabasz in Table 2": before,
        "Lead of C-Index and Gamma in Table 4": after,
    }


@claim("7.1", "the three succeed in exactly the same runs")
def tie(e: Evidence) -> Finding:
    """The classical methodology cannot tell C-Index, Gamma and Dunn apart."""
    return e.tie_broken == 0, {"Runs where they differ": e.tie_broken}


@claim("7.2", "both beat Dunn under VI")
def tie_broken(e: Evidence) -> Finding:
    """The alternative puts Dunn behind C-Index and Gamma."""
    lead = e.lead("vi", [C_INDEX, GAMMA], [DUNN])
    return lead > 0, {"Their lead over Dunn in Table 4": lead}


@claim("8", "more indices beat it under VI")
def g_plus(e: Evidence) -> Finding:
    """G(+) drops in the ranking."""
    before, after = e.place("classical", G_PLUS), e.place("vi", G_PLUS)
    return after > before, {"Place, classical": before, "Place, VI": after}


@claim("7.2", "it comes last in Tables 2 and 4")
def mcclain_rao(e: Evidence) -> Finding:
    """McClain-Rao fails under both methodologies."""
    last = e.place("classical", MCCLAIN).eq(len(INDICES)) & e.place("vi", MCCLAIN).eq(len(INDICES))
    return last, {"Successes, of 200": (e.totals("classical") + e.totals("vi"))[MCCLAIN]}


@claim("7.3", "the other five beat both, under each measure")
def last_two(e: Evidence) -> Finding:
    """Davies-Bouldin joins McClain-Rao at the bottom under every measure."""
    five = [CALINSKI, C_INDEX, GAMMA, G_PLUS, DUNN]
    count = side_by_side(e.lead(measure, five) > 0 for measure in MEASURES).sum(axis=1)
    return count == len(MEASURES), {"Measures under which it does, of 5": count}


@claim("7.2", "some index scores less under VI on some dataset")
def lucky_guesses(e: Evidence) -> Finding:
    """Some classical successes are lucky guesses."""
    fall = {name: e.totals("classical", [name]) - e.totals("vi", [name]) for name in PAPER_DATASETS}
    on_two = fall["T&U"] + fall["Iris"]
    return side_by_side(fall.values()).max(axis=1) > 0, {
        "Calinski-Harabasz's fall from Table 2 to Table 4 on T&U and Iris": on_two[CALINSKI],
        "G(+)'s fall on Ecoli": fall["Ecoli"][G_PLUS],
    }


@claim("7.1", "more than three quarters are")
def discs(e: Evidence) -> Finding:
    """Most classical successes are on the five datasets made of discs."""
    on_discs = e.totals("classical", ["Spheres", "Noisy", "Density", "Size", "3x3"]).sum(axis=1)
    share = 100 * on_discs / e.totals("classical").sum(axis=1)
    return share > 75, {"Their share (%)": share}


@claim("7.2", "it gains on most of them")
def c_index_gains(e: Evidence) -> Finding:
    """C-Index gains on nearly every dataset."""
    count = side_by_side(e.gain("vi", [name], [C_INDEX]) > 0 for name in PAPER_DATASETS).sum(axis=1)
    return count > len(PAPER_DATASETS) / 2, {"Datasets on which it gains, of 10": count}


@claim("7.2", "they gain 35 points or more, half of the published gain")
def real_tied(e: Evidence) -> Finding:
    """On real data, C-Index, Gamma and Dunn go from failure to success."""
    return e.gain("vi", REAL, TIED) >= 35, _under_both(e, REAL, TIED)


@claim("7.2", "both leads are positive under VI")
def calinski_and_dunn(e: Evidence) -> Finding:
    """Calinski-Harabasz beats Dunn on synthetic data, and loses to it on real data."""
    synthetic = e.lead("vi", [CALINSKI], [DUNN], SYNTHETIC)
    real = e.lead("vi", [DUNN], [CALINSKI], REAL)
    figures = {"Its lead on synthetic data": synthetic, "Dunn's lead on real data": real}
    return (synthetic > 0) & (real > 0), figures


@claim("7.2", "it has no success there under VI")
def g_plus_real(e: Evidence) -> Finding:
    """G(+) never finds the best partition of real data."""
    successes = e.totals("vi", REAL)[G_PLUS]
    return successes == 0, {"Successes, of 30": successes}


@claim("7.3", "each of the three beats both, under each of these measures")
def groups(e: Evidence) -> Finding:
    """Jaccard, Fowlkes-Mallows and modified Rand put Calinski-Harabasz, C-Index and Gamma above
    G(+) and Dunn."""
    measures = ["jaccard", "fowlkes_mallows", "adjusted_rand"]
    three, two = [CALINSKI, C_INDEX, GAMMA], [G_PLUS, DUNN]

    def success(indices: Names) -> pd.Series:
        return side_by_side(e.percent(each, indices=indices) for each in measures).mean(axis=1)

    ahead = side_by_side(e.lead(each, three, two) > 0 for each in measures).all(axis=1)
    figures = {"Success (%) of the three": success(three), "Success (%) of the two": success(two)}
    return ahead, figures


@claim("7.3", "Dunn scores more under VI than under any other")
def dunn_under_vi(e: Evidence) -> Finding:
    """VI is kinder to Dunn than the other measures are."""
    above = e.rise(DUNN, "vi").min(axis=1)
    return above > 0, {"Successes above its next best": above}


@claim("7.3", "of the five measures, Rand is the best for the one and the worst for the other")
def rand(e: Evidence) -> Finding:
    """Rand lifts G(+) and lowers Calinski-Harabasz."""
    above, below = e.rise(G_PLUS, "rand").min(axis=1), -e.rise(CALINSKI, "rand").max(axis=1)
    figures = {"G(+) above its next best": above, "Calinski-Harabasz below its next worst": below}
    return (above > 0) & (below > 0), figures


@claim("3", "its first perfect cut has more than 4 clusters")
def single_linkage(e: Evidence) -> Finding:
    """Single linkage needs spare clusters to get Noisy right."""
    return e.linkage_k > 4, {"Clusters needed, or 225 if no cut is perfect": e.linkage_k}


@claim("3", "most runs at k = 3 have a lower VI than every run at k = 2")
def t_and_u(e: Evidence) -> Finding:
    """On T&U, k-means does better with three clusters than with two."""
    return e.three_beats_two > RUNS / 2, {"Runs in which it does, of 10": e.three_beats_two}


@claim("3", "at least one run at k = 4 is imperfect")
def spheres(e: Evidence) -> Finding:
    """k-means can miss even four well-separated spheres."""
    return e.spheres_found < RUNS, {"Perfect runs, of 10": e.spheres_found}
