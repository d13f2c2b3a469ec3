"""The paired bootstrap (Koehn 2004), over statistics that add up over sentences."""

from collections.abc import Callable, Sequence

import numpy as np

from dragoman.kernels.ragged import Array

RESAMPLINGS = 1000
SEED = 12345
_DRAWS_AT_ONCE = 1 << 21


def resampled_totals(systems: Sequence[Array] | Array) -> Array:
    """[system, resampling, statistic]. Each system has a row a sentence, and all get the same draws."""
    statistics = np.hstack(list(systems), dtype=np.float64)
    sentences, random = len(statistics), np.random.default_rng(SEED)
    step, totals = max(_DRAWS_AT_ONCE // sentences, 1), []
    for done in range(0, RESAMPLINGS, step):
        draws = random.integers(sentences, size=(min(step, RESAMPLINGS - done), sentences))
        counts = np.array([np.bincount(drawn, minlength=sentences) for drawn in draws])
        totals.append(counts @ statistics)
    return np.array(np.split(np.vstack(totals), len(systems), axis=1))


def chance_of_no_gain(before: Array, after: Array, metric: Callable[[Array], float]) -> float:
    """The one-sided p-value of `after` scoring higher than `before`."""
    old, new = (np.array([metric(row) for row in rows]) for rows in resampled_totals([before, after]))
    return _share(new <= old)


def chance_of_difference(observed: float, resampled: Array, differing: int) -> float:
    """The two-sided p-value of a difference between two systems, given its values on resampling.

    The bootstrap is too sure when few sentences are `differing`. Luck alone favours one system in all of them
    as often as that many coins fall alike, so that is the least p-value.
    """
    return max(_share(np.abs(resampled - resampled.mean()) >= abs(observed)), 0.5 ** max(differing - 1, 0))


def interval(resampled: Array) -> tuple[float, float]:
    """The middle 95% of the scores."""
    ranked, tail = np.sort(resampled), len(resampled) // 40
    return float(ranked[tail]), float(ranked[-1 - tail])


def _share(resamplings: Array) -> float:
    """How many are true, counting the sample itself as one, so that a p-value is never 0."""
    return (1 + int(resamplings.sum())) / (1 + len(resamplings))
