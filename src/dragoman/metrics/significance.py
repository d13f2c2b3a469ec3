"""The paired bootstrap (Koehn 2004), over statistics that add up over sentences."""

from collections.abc import Callable, Sequence

import numpy as np

from dragoman.kernels.ragged import Array

RESAMPLINGS = 1000
SEED = 12345
_DRAWS_AT_ONCE = 1 << 21


def resampled_scores(systems: Sequence[Array], metric: Callable[[Array], float]) -> Array:
    """[system, resampling]. Each system has a row for each sentence, and all get the same draws."""
    statistics = np.hstack(systems, dtype=np.float64)
    sentences, random = len(statistics), np.random.default_rng(SEED)
    step, totals = max(_DRAWS_AT_ONCE // sentences, 1), []
    for done in range(0, RESAMPLINGS, step):
        draws = random.integers(sentences, size=(min(step, RESAMPLINGS - done), sentences))
        counts = np.array([np.bincount(drawn, minlength=sentences) for drawn in draws])
        totals.append(counts @ statistics)
    by_system = np.split(np.vstack(totals), len(systems), axis=1)
    return np.array([[metric(row) for row in rows] for rows in by_system])


def chance_of_no_gain(before: Array, after: Array, metric: Callable[[Array], float]) -> float:
    """The one-sided p-value of `after` scoring higher than `before`."""
    old, new = resampled_scores([before, after], metric)
    return share_of(new <= old)


def share_of(resamplings: Array) -> float:
    """The share that is true, counting the sample itself as one, so that a p-value is never 0."""
    return (1 + int(resamplings.sum())) / (1 + len(resamplings))
