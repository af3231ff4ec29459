"""Figures of a study. Their ``statistic`` and ``target`` are those of `Study.summary`."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.transforms import ScaledTranslation

from paperlib.plots.partitions import axes

if TYPE_CHECKING:
    from paperlib.methodology import Study

SCALE_HEIGHT = 0.3  # inches above the axis, which clears its numbers
POINTS_PER_INCH = 72
TALL = 30  # rows, beyond which both ends cannot be seen at once
DARK = 0.45  # the brightness below which a cell needs white text


def ranking(
    study: "Study",
    statistic: str = "regret",
    target: str | None = None,
    *,
    highlight: Sequence[str] = (),
    ax: Axes | None = None,
) -> Axes:
    """Each index's mean with its 95% interval, the best on top and ``highlight`` in colour.

    The baselines are grey, duplicates share a row, and a dagger marks an index that raised.

    Examples
    --------
    >>> import paperlib
    >>> from paperlib.plots import ranking
    >>> study = paperlib.evaluate(["Spheres", "Iris"], ["mcclain_rao", "dunn"], "ward")
    >>> ranking(study).get_yticklabels()[0].get_text()
    'dunn'
    """
    table = study.summary(statistic, target).drop(list(study.duplicates))
    ax = _axes(ax, len(table))
    rows = range(len(table))
    colours = [
        "C1" if name in highlight else "C0" if name in study.indices else "0.5"
        for name in table.index
    ]
    ax.hlines(rows, table["low"], table["high"], colours)
    ax.scatter(table["mean"], rows, 20, colours)
    ax.set_yticks(rows, _labels(study, table.index), parse_math=False)
    ax.set(xlabel=f"Mean {statistic}", ylim=(len(table) - 0.5, -0.5), axisbelow=True)
    ax.grid(alpha=0.25)
    ax.tick_params(labeltop=len(table) > TALL)
    return ax


def by_factor(
    study: "Study",
    by: str | list[str],
    statistic: str = "regret",
    target: str | None = None,
    *,
    ax: Axes | None = None,
) -> Axes:
    """A heat map of indices by the levels of a factor. Darker is worse; the best index is on top.

    Examples
    --------
    >>> import paperlib
    >>> from paperlib.plots import by_factor
    >>> study = paperlib.evaluate(["Spheres", "Iris"], ["mcclain_rao", "dunn"], "ward")
    >>> [label.get_text() for label in by_factor(study, "kind").get_xticklabels()]
    ['real', 'synthetic']
    """
    order = study.summary(statistic, target).index.drop(list(study.duplicates))
    table = study.scores(statistic, target, by, with_baselines=True).sort_index().T.loc[order]
    ax = _axes(ax, len(table) + 3)
    values = table.to_numpy()
    image = ax.imshow(values, "Oranges" if statistic == "regret" else "Oranges_r", aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        ink = "white" if np.mean(image.to_rgba(np.array([value]))[0, :3]) < DARK else "black"
        ax.text(column, row, f"{value:.2f}", color=ink, ha="center", va="center", size="small")
    levels = [", ".join(map(str, x)) if isinstance(x, tuple) else str(x) for x in table.columns]
    ax.xaxis.tick_top()
    ax.set_xticks(range(len(levels)), levels, rotation=40, ha="left", parse_math=False)
    ax.set_yticks(range(len(table)), _labels(study, table.index), parse_math=False)
    ax.set_xlabel(
        f"Mean {statistic} by {' and '.join(map(str, table.columns.names))}", parse_math=False
    )
    return ax


def critical_difference(
    study: "Study",
    statistic: str = "regret",
    target: str | None = None,
    *,
    alpha: float = 0.05,
    with_baselines: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Demšar's diagram of mean ranks. A bar joins indices that Nemenyi's test cannot tell apart.

    The scale above it is the critical difference.

    Examples
    --------
    >>> import paperlib
    >>> from paperlib.plots import critical_difference
    >>> study = paperlib.evaluate(["Spheres", "Iris"], ["mcclain_rao", "dunn"], "ward")
    >>> critical_difference(study).texts[0].get_text()
    'dunn (1.0) '
    """
    from scikit_posthocs import critical_difference_diagram  # it loads seaborn, which is slow

    *_, ranks, difference = study.friedman(statistic, target, alpha, with_baselines=with_baselines)
    ranks = ranks.set_axis(_labels(study, ranks.index))
    alike = abs(np.subtract.outer(ranks.to_numpy(), ranks.to_numpy())) <= difference
    ax = _axes(ax, len(ranks) // 2 + 6)
    critical_difference_diagram(
        ranks,
        pd.DataFrame(alike.astype(float), ranks.index, ranks.index),  # as p-values of 1 or 0
        ax=ax,
        label_fmt_left="{label} ({rank:.1f}) ",
        label_fmt_right=" ({rank:.1f}) {label}",
        label_props={"parse_math": False},
        elbow_props={"color": "C0", "linewidth": 1},
    )
    above = ax.get_xaxis_transform() + ScaledTranslation(0, SCALE_HEIGHT, ax.figure.dpi_scale_trans)
    ends = ranks.min(), ranks.min() + difference
    ax.plot(ends, [1, 1], "|-", color="C1", transform=above, clip_on=False, label="scale")
    ax.set_xlim(right=max(ax.get_xlim()[1], ends[1]))
    title = f"Mean rank; the critical difference is {difference:.2f}"
    ax.set_title(title, size="medium", y=1, pad=POINTS_PER_INCH * SCALE_HEIGHT + 10)
    return ax


def _labels(study: "Study", names: Iterable[str]) -> list[str]:
    """Each index with its duplicates, and a dagger if one raised."""
    raised = set(study.failures.query("cause == 'index raised'")["index"])
    shown = {name: f"{name}†" if name in raised else name for name in [*study.indices, *names]}
    for duplicate, name in study.duplicates.items():
        shown[name] += f" = {shown[duplicate]}"
    return [shown[name] for name in names]


def _axes(ax: Axes | None, rows: int) -> Axes:
    return axes(ax, width=6.5, height=0.9 + 0.2 * rows)
