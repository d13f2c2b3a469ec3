"""How well raters agree."""

import numpy as np

from dragoman.kernels.ragged import Array


def ordinal_alpha(units: Array, ratings: Array) -> float | None:
    """Krippendorff's alpha: 1 is full agreement, and 0 that of chance. `units` say what each rating is of.

    There is none until a unit has two ratings, and the ratings of such units are not all the same.
    """
    (rated, rows), (grades, columns) = (np.unique(own, return_inverse=True) for own in (units, ratings))
    counts = np.zeros((len(rated), len(grades)))
    np.add.at(counts, (rows, columns), 1)
    counts = counts[counts.sum(axis=1) > 1]
    totals = counts.sum(axis=0)
    ranks = totals.cumsum() - totals / 2
    distances = np.subtract.outer(ranks, ranks) ** 2
    if not (by_chance := totals @ distances @ totals):
        return None
    coincidences = (counts.T / (counts.sum(axis=1) - 1)) @ counts
    return float(1 - (totals.sum() - 1) * (coincidences * distances).sum() / by_chance)
