"""The mean of ratings, with an interval that allows for easy segments and lenient raters."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array

_FEWEST_SEGMENTS = 5  # for an interval
_SWEEPS, _STEPS = 10, 20_000


class Estimate(NamedTuple):
    mean: float
    low: float | None = None  # of the 95% interval
    high: float | None = None


def clustered_mean(values: Array, segments: Array, raters: Array) -> Estimate:
    """Both segments and raters count as samples. One rater's interval is about that rater alone.

    The variance is the jackknife's over segments, plus what that over raters has beyond noise, and
    the degrees of freedom are Satterthwaite's. With no rating missing, that is a two-way ANOVA.
    """
    mean = float(values.mean())
    segments, raters = (np.unique(own, return_inverse=True)[1] for own in (segments, raters))
    if segments.max() + 1 < _FEWEST_SEGMENTS or not np.ptp(values):
        return Estimate(mean)
    by_segment, by_rater = _jackknife(values, segments), _jackknife(values, raters)
    variance = by_segment + max(by_rater - _noise(values, segments, raters), 0)
    if np.isclose(variance, 0):
        return Estimate(mean)
    freedom = variance**2 / (by_segment**2 / segments.max() + by_rater**2 / max(raters.max(), 1))
    margin = student_t(max(freedom, 1)) * variance**0.5
    return Estimate(mean, mean - margin, mean + margin)


def student_t(freedom: float, coverage: float = 0.95) -> float:
    """The two-sided critical value. If t is √freedom · tan(x), the density of x is a power of cos(x)."""
    edges = np.linspace(0, np.pi / 2, _STEPS + 1)
    mass = np.cumsum(np.cos((edges[:-1] + edges[1:]) / 2) ** (freedom - 1))
    return float(freedom**0.5 * np.tan(np.interp(coverage * mass[-1], mass, edges[1:])))


def _jackknife(values: Array, clusters: Array) -> float:
    """The variance of the mean, from leaving out each cluster in turn."""
    if not clusters.any():
        return 0.0
    means = (values.sum() - np.bincount(clusters, values)) / (len(values) - np.bincount(clusters))
    return float(means.var() * (len(means) - 1))


def _noise(values: Array, segments: Array, raters: Array) -> float:
    """The part of the mean's variance that neither explains, and so both jackknives include."""
    if (freedom := len(values) - segments.max() - raters.max() - 1) < 1:
        return 0.0
    for clusters in (segments, raters) * _SWEEPS:
        values = values - (np.bincount(clusters, values) / np.bincount(clusters))[clusters]
    return float(values @ values / freedom / len(values))
