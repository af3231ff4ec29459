"""Pictures of one clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist, setp
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from paperlib._engine import NOISE, Codes, as_points, count_clusters, encode_labels
from paperlib._engine.checks import check_aligned
from paperlib._engine.projection import project
from paperlib.scoring import silhouette_widths

# Grey is kept for noise.
COLOURS = [colormaps["tab20"](2 * hue + shade) for shade in (0, 1) for hue in range(10) if hue != 7]
MARKERS = "o^sD"


def axes(ax: Axes | None, width: float = 6.0, height: float = 4.0) -> Axes:
    """The given axes, or those of a new figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot  # slow to import

    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def side_legend(ax: Axes, artists: Sequence[Artist], title: str | None = None) -> Legend:
    """A legend beside the axes, whose labels are shown as they are, even with _ or $."""
    legend = ax.legend(artists, ["label"] * len(artists), title=title, loc=(1.01, 0), frameon=False)
    for text, artist in zip(legend.get_texts(), artists, strict=True):
        text.set(text=artist.get_label(), parse_math=False)
    return legend


def partition(X: Any, labels: Any, ax: Axes | None = None, *, metric: str | None = None) -> Axes:
    """Draw a clustering in two dimensions: its two columns, or its principal coordinates.

    Parameters
    ----------
    X, labels, metric
        As in :func:`paperlib.score`. Noise is drawn as grey crosses.
    ax : Axes, optional
        Where to draw.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from paperlib.plots import partition
    >>> partition([[0, 0], [1, 0], [9, 9], [9, 8]], [0, 0, 1, 1]).get_xlabel()
    'feature 1'
    >>> plt.close()
    """
    check_aligned(X, labels)
    points = as_points(X, metric)
    codes, width = encode_labels(labels, points.n), points.X.shape[1]
    if width <= 2 and points.metric not in ("precomputed", "gower") and not points.sparse:
        xy = points.X
        titles = [str(c) for c in getattr(X, "columns", ["feature 1", "feature 2"][:width])]
    else:
        xy, shares = project(points, 2)
        titles = [f"component {i} ({share:.0%} of variance)" for i, share in enumerate(shares, 1)]
    ax = axes(ax)
    if xy.shape[1] == 1:
        xy, titles = np.c_[xy, np.arange(points.n)], [*titles, "row"]
    size = float(np.clip(6000 / points.n, 3, 24))
    if (is_noise := codes == NOISE).any():
        x, y = xy[is_noise].T
        ax.scatter(x, y, s=size, c="0.6", marker="x", linewidths=0.7, label="noise")
    for place, (code, name) in enumerate(_clusters(labels, codes)):
        colour, marker = COLOURS[place % len(COLOURS)], MARKERS[place // len(COLOURS) % 4]
        x, y = xy[codes == code].T
        ax.scatter(x, y, s=max(size, 24 / len(x)), color=colour, marker=marker, lw=0, label=name)
    ax.set_xlabel(titles[0], parse_math=False)
    ax.set_ylabel(titles[1], parse_math=False)
    if count_clusters(codes) <= 12:
        for handle in filter(None, side_legend(ax, ax.collections, "cluster").legend_handles):
            setp(handle, sizes=[24])
    return ax


def silhouettes(
    X: Any,
    labels: Any,
    ax: Axes | None = None,
    *,
    metric: str | None = None,
    noise: str = "nearest",
) -> Axes:
    """Draw every point's silhouette width, cluster by cluster, and their mean.

    Parameters
    ----------
    X, labels, metric, noise
        As in :func:`paperlib.score`. Noise that has a width is drawn last, in grey.
    ax : Axes, optional
        Where to draw.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> from paperlib.plots import silhouettes
    >>> silhouettes([0, 1, 10, 11], [0, 0, 1, 1]).get_xlabel()
    'silhouette width (dashed: the mean, 0.90)'
    >>> plt.close()
    """
    widths = silhouette_widths(X, labels, metric=metric, noise=noise)
    codes, ax = encode_labels(labels), axes(ax)
    top, ticks = 0.0, {}
    for place, (code, name) in enumerate([*_clusters(labels, codes), (NOISE, "noise")]):
        own = np.sort(widths[(codes == code) & ~np.isnan(widths)])[::-1]
        colour = "0.6" if code == NOISE else COLOURS[place % len(COLOURS)]
        if len(own):
            edges = top + np.arange(len(own) + 1)
            ax.fill_betweenx(edges, np.r_[own, own[-1]], step="post", color=colour, lw=0)
            if len(own) >= len(codes) / 40 or count_clusters(codes) <= 6:  # room for a label
                ticks[edges.mean()] = name
            top = edges[-1] + len(codes) / 40
    mean = float(np.nanmean(widths))
    ax.axvline(mean, color="black", linestyle="--", linewidth=1)
    ax.set_yticks(list(ticks), list(ticks.values()), parse_math=False)
    ax.set(xlabel=f"silhouette width (dashed: the mean, {mean:.2f})", ylabel="cluster")
    ax.set_ylim(top, -len(codes) / 40)
    return ax


def _clusters(labels: Any, codes: Codes) -> list[tuple[int, str]]:
    """Each cluster's code and label, largest first, so that small ones are drawn on top."""
    found, first, sizes = np.unique(codes, return_index=True, return_counts=True)
    names = np.asarray(labels)[first]
    order = np.argsort(-sizes, kind="stable")
    return [(found[i], str(names[i])) for i in order if found[i] != NOISE]
