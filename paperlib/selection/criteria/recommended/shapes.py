"""The clusters on the data's main axes: their shapes, and the dips within and between them."""

import numpy as np

from paperlib.clustering.centres import cluster_sums
from paperlib.selection.criteria.recommended.clusters import Clusters
from paperlib.selection.criteria.recommended.profiles import profiles


def shapes(c: Clusters) -> dict[str, float]:
    mixtures, codes, shares = c.data.mixtures, c.codes, c.shares
    Y, fit = mixtures.Y, mixtures.fit(codes)
    n, p = Y.shape
    penalty = (c.K - 1) * (p + 1) * (p + 2) / 2 * np.log(n) / n / 4  # half of BIC's

    # Each point along the two longest axes of its own cluster, in standard deviations.
    longest = (fit.axes / np.sqrt(fit.variances)[:, None])[..., :-3:-1]
    inside = np.einsum("np,npa->an", Y - fit.centres[codes], longest[codes], order="C")
    squares = fit.squares + 1e-9
    moments = np.column_stack([np.sqrt(squares), squares, inside[0] ** 2 * inside[0]])
    mean, mean_square, skew = cluster_sums(moments, codes, c.K).T / c.sizes
    widths = np.log(fit.variances).mean(axis=1) / 2

    # Fisher's line is the direction in which a cluster differs most from its nearest.
    offsets = fit.centres - fit.centres[c.nearest]
    pooled = fit.covariances + fit.covariances[c.nearest]
    fisher_lines = np.linalg.solve(pooled, offsets[..., None])[..., 0]
    separations = np.log1p((fisher_lines * offsets).sum(axis=1))
    dips_within, dips_between, splits = profiles(inside, Y, fisher_lines, codes, c.nearest)
    pair_shares = shares**2 / c.together
    return {
        "likelihood": np.arcsinh(4 * (fit.log_likelihood - mixtures.baseline - penalty)),
        "doubt": np.log(1.005 - fit.certainty),
        "explained": shares @ (fit.centres**2).sum(axis=1),
        "radial_spread": shares @ np.sqrt(2 * p * np.abs(mean_square / mean**2 - 1)),
        "thinness": shares @ (fit.variances[:, -1] / fit.variances.sum(axis=1)),
        "skew": shares @ np.log1p(np.abs(skew)),
        "volume_spread": np.log(0.1 + shares @ np.abs(widths - shares @ widths)),
        "separation": shares @ separations,
        "least_separation": separations.min(),
        "dip_within": pair_shares @ dips_within,
        "worst_dip": dips_within.max(),
        "dip_between": shares @ dips_between,
        "least_dip": dips_between.min(),
        "split": pair_shares @ splits,
    }
