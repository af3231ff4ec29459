"""One self-contained HTML page about a choice."""

import warnings
from base64 import b64encode
from collections.abc import Callable
from io import BytesIO
from os import PathLike
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from paperlib import plots
from paperlib._engine.rows import random_rows
from paperlib._files.writing import atomic
from paperlib.preparation.tables import as_frame, as_table, holds_numbers, take_rows
from paperlib.report import verdicts
from paperlib.selection import Choice

DRAWN_ROWS = 5000  # silhouettes cost n², and more dots would only hide each other
MEDIAN_ROWS = 100_000
LISTED_FEATURES = 20
LISTED_CLUSTERS = 30


def write_report(
    path: str | PathLike[str], choice: Choice, data: Any = None, title: str = "Clustering report"
) -> None:
    """Write a page that explains a choice to someone else. It has no scripts and needs no network.

    Parameters
    ----------
    path : path
        The HTML file. It appears only once it is complete.
    choice : Choice
        From :func:`paperlib.select`.
    data : array-like of shape (n, P), optional
        The table that was clustered, for each cluster's medians in its own units.
    title : str
        The page's heading.

    Examples
    --------
    >>> import paperlib, tempfile
    >>> X = paperlib.load_dataset("Iris").X
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     paperlib.write_report(f"{folder}/iris.html", paperlib.select(X), X)
    """
    rows = np.sort(random_rows(choice.points.n, DRAWN_ROWS))
    points, labels = choice.points.subset(rows), choice.labels[choice.rows][rows]
    pictures = {
        "partition": _picture(lambda ax: plots.partition(points, labels, ax)),
        "merits": _picture(lambda ax: plots.index_by_k(choice, ax=ax)),
    }
    if 1 < len(set(labels.tolist())) < points.n and choice.n_clusters > 1:
        pictures["silhouettes"] = _picture(
            lambda ax: plots.silhouettes(points, labels, ax, noise=choice.noise)
        )
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), autoescape=True)
    templates.filters |= {"table": _table, "count": "{:,}".format, "firmness": verdicts.firmness}
    page = templates.get_template("page.html").render(
        title=title,
        choice=choice,
        clusters=choice.clusters[:LISTED_CLUSTERS],
        number=verdicts.on_the_number(choice),
        membership=verdicts.on_membership(choice),
        drawn=points,
        medians=None if data is None else _medians(data, choice),
        pictures=pictures,
        candidates=choice.table.assign(merit=choice.merit).sort_values("merit", ascending=False),
    )
    with atomic(Path(path)) as draft:
        draft.write_text(page, "utf-8")


def _medians(data: Any, choice: Choice) -> pd.DataFrame | None:
    """A column per cluster and a row per column of numbers, the most telling first."""
    table = as_table(data)
    if table.shape[0] != len(choice.labels):
        raise ValueError(f"data has {table.shape[0]} rows, but the choice has {len(choice.labels)}")
    if hasattr(table, "tocsr"):
        return None
    rows = np.sort(random_rows(len(choice.labels), MEDIAN_ROWS))
    frame = as_frame(take_rows(table, rows))
    frame = frame.loc[:, list(map(holds_numbers, frame.dtypes))].astype(float)
    if frame.empty:
        return None
    clusters = frame.groupby(choice.labels[rows])
    explained = (clusters.transform("mean").var() / frame.var()).fillna(0).to_numpy()
    telling = (-explained).argsort(kind="stable")[:LISTED_FEATURES]
    medians = clusters.median().reindex(choice.sizes.index[:LISTED_CLUSTERS]).iloc[:, telling]
    return medians.apply(_told_apart).T


def _told_apart(values: "pd.Series[float]") -> "pd.Series[str]":
    """As text, with enough digits to show how the values differ."""
    scale = values.max() - values.min() or abs(values.max())
    decimals = max(0, 2 - int(np.floor(np.log10(scale)))) if 0 < scale < np.inf else 0
    return values.map(lambda value: "–" if np.isnan(value) else f"{value:z,.{decimals}f}")


def _picture(draw: Callable[[Axes], Axes]) -> str:
    """A plot as the address of an embedded image."""
    figure, image = Figure(figsize=(6, 4), layout="constrained"), BytesIO()
    draw(figure.subplots())
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the tables show such names in full
        figure.savefig(image, format="png", dpi=130)
    return f"data:image/png;base64,{b64encode(image.getvalue()).decode()}"


def _table(frame: pd.DataFrame) -> str:
    def brief(value: float) -> str:
        return f"{value:,.0f}" if 9999.5 <= abs(value) < 1e12 else f"{value:.4g}"

    return frame.to_html(border=0, na_rep="–", float_format=brief)
