"""Our results beside the published ones, for the book's pages."""

from collections.abc import Hashable, Iterable, Mapping
from urllib.parse import urlencode

import pandas as pd

from paperlib.indices import REGISTRY
from paperlib.measures import MEASURES
from paperlib.publishing import show
from paperlib.reproduction import published
from paperlib.reproduction.cells import cell_tests
from paperlib.reproduction.experiment import FAILURES, Experiment

INDEX_TITLES = {name: index.title for name, index in REGISTRY.items()} | published.HEADINGS
INDEX_TITLES |= {"ccr_cv": "CCR-CV", "mean_rank": "Mean rank", "recommended": "Recommended"}
INDEX_TITLES |= {"gamma": "Baker-Hubert Gamma", "mcclain_rao": "McClain-Rao, pooled"}
TARGET_TITLES = {name: measure.title for name, measure in MEASURES.items()}
TARGET_TITLES |= {"classical": "Classical", "vi": "VI", "adjusted_rand": "Modified Rand"}


def listed(names: Iterable[str], nothing: str = "none") -> str:
    """Names as a phrase, with indices under the paper's headings.

    Examples
    --------
    >>> listed(["Iris", "h_plus", "dunn"]), listed([])
    ('Iris, Gamma and Dunn', 'none')
    """
    *first, last = [show.literal(INDEX_TITLES.get(name, name)) for name in names] or [nothing]
    return f"{', '.join(first)} and {last}" if first else last


def counted(number: int, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> counted(1, "run"), counted(2000, "run")
    ('1 run', '2,000 runs')
    """
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def leaders(totals: "pd.Series[float]") -> str:
    """The names that share the highest total."""
    return listed(totals.index[totals == totals.max()])


def number(value: float) -> str:
    """At most one decimal, with a true minus sign."""
    return "–" if pd.isna(value) else f"{round(value, 1) + 0:g}".replace("-", "−")


def noted(text: str, *notes: str) -> str:
    """A cell with quieter lines beneath its text."""
    return f'{text}<br><span class="facts">{"<br>".join(notes)}</span>' if notes else text


def in_paper(percent: float) -> str:
    """An aside with the published figure, if the paper has one."""
    return "" if pd.isna(percent) else f" (the paper: {percent:.0f}%)"


def departures(experiment: Experiment) -> str:
    """A sentence on the settings that are not our reading of the paper, if there are any."""
    default = Experiment(experiment.seed, experiment.runs, experiment.long_runs)
    changed = [
        f"`{name}`" for name, value in vars(default).items() if getattr(experiment, name) != value
    ]
    if not changed:
        return ""
    return f"This build changes {', '.join(changed)}, so it departs from our reading of the paper."


def runs_behind(experiment: Experiment) -> str:
    """A sentence on how many runs our percentages rest on."""
    runs = experiment.successes("classical").groupby("dataset").size()
    fewest = f"{runs.min()} to " if runs.min() < runs.max() else ""
    return f"Ours rests on {fewest}{counted(runs.max(), 'run')} on each dataset."


def paper_totals(experiment: Experiment, target: str) -> pd.Series:
    """The published counterpart of `Experiment.totals`: NaN where the experiment is another."""
    counts = pd.DataFrame(published.successes().xs(target)).loc[experiment.comparable]
    counts = counts.reindex(index=experiment.names, columns=experiment.rates.columns)
    return 100 / published.RUNS * counts.mean(skipna=False)


def successes(experiment: Experiment, target: str) -> None:
    """Show one of Tables 2, 4 and B.1-B.4."""
    what = "a partition with the right number of clusters"
    if target != "classical":
        what = f"the most similar partition under {TARGET_TITLES[target]}"
    ours, caption = experiment.study.successes(target), f"How often each index picks {what}"
    _beside(experiment, ours, target, published.TABLES[target], caption)


def failures(experiment: Experiment) -> None:
    """Show Table 3."""
    ours = experiment.study.assumption_failures("vi").to_frame(FAILURES)
    caption = "How often the most similar partition under VI has the wrong number of clusters"
    _beside(experiment, ours, FAILURES, "3", caption)


def _beside(
    experiment: Experiment, ours: pd.DataFrame, target: str, table: str, caption: str
) -> None:
    """Our counts and, where the experiment is the same, the published and the expected ones."""
    tests = cell_tests(experiment)
    tests = tests[tests.index.isin([target], level="target")].droplevel("target")

    def grid(column: str) -> pd.DataFrame:
        return tests[column].astype(float).unstack().reindex_like(ours).astype(float)

    def with_total(counts: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([counts, counts.sum(skipna=False).to_frame("Total").T])

    parts = {"ours": with_total(ours)}
    text = parts["ours"].astype(str)
    caption = f"{caption}, in {counted(experiment.runs, 'run')}."
    if len(tests):
        theirs, expected = with_total(grid("published")), with_total(grid("expect"))
        parts |= {"published": theirs.astype("Int64"), "expected": expected.round(2)}
        beside = text + "&nbsp;(" + theirs.map(number) + ")"
        beneath = expected.map(lambda count: noted("", f"{count:.1f}"))
        text = text.mask(theirs.notna(), beside + beneath)
        caption += f""" In brackets, the paper's count in {published.RUNS} runs. Beneath, the count
            that we expect in {published.RUNS}, from {experiment.all_runs} runs. A cell is marked
            where those two [differ by more than chance](agreement)."""
    caption += " Cells link to their runs in [the explorer](explorer)."
    titles = INDEX_TITLES | {FAILURES: "The assumption fails"}
    marks = (grid("agrees") == 0).map({True: "bad", False: ""}.get)
    download = pd.concat({name: part.astype(object) for name, part in parts.items()})
    links = ours.apply(lambda column: [_explorer(row, column.name, target) for row in ours.index])
    text, marks, links = (
        each.rename(columns=titles).rename(index=show.literal, columns=show.literal)
        for each in (text, marks, links)
    )
    show.table(
        text.rename_axis(index="Dataset", columns=None),
        f"table-{table.lower().replace('.', '')}",
        caption,
        number=table,
        marks=marks,
        links=links,
        markup=True,
        download=download.rename(columns=titles).rename_axis(["source", "dataset"]),
    )


def _explorer(dataset: str, index: Hashable, target: str) -> str:
    """The address of a cell's runs."""
    view = {"dataset": dataset} | ({} if target == FAILURES else {"index": index})
    return "explorer.html?" + urlencode(view | ({"measure": target} if target in MEASURES else {}))


def totals(rows: Mapping[str, pd.Series], name: str, caption: str) -> None:
    """Show rows of success rates by index. Rows with a gap are left out."""
    table = pd.DataFrame(rows).T.dropna().rename(columns=INDEX_TITLES).rename_axis(columns=None)
    best = table.round(9).eq(table.round(9).max(axis=1), axis=0)
    marks = best.map({True: "good", False: ""}.get)
    show.table(table, name, f"{caption} Each row's best is marked.", formats="{:.1f}", marks=marks)
