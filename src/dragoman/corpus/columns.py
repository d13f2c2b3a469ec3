"""One language's share of a multilingual corpus."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array, Ragged


class Column(NamedTuple):
    """The texts of the units that have one language."""

    units: Array  # ascending
    texts: Ragged

    def take(self, rows: Array) -> "Column":
        return Column(self.units[rows], self.texts.take(rows))

    def texts_of(self, units: Array) -> list[str]:
        """Empty for a unit that it lacks."""
        if not len(self.units):
            return [""] * len(units)
        rows = self.units.searchsorted(units.astype(self.units.dtype)).clip(max=len(self.units) - 1)
        lengths = (self.texts.offsets[rows + 1] - self.texts.offsets[rows]) * (self.units[rows] == units)
        return Ragged.gather(self.texts.values, self.texts.offsets[rows], lengths).strings()

    def shared_rows(self, other: "Column") -> tuple[Array, Array]:
        """The rows of each column for the units that both have."""
        _, ours, theirs = np.intersect1d(self.units, other.units, assume_unique=True, return_indices=True)
        return ours, theirs


def filled(columns: Iterable[Column], units: int) -> Array:
    """By unit: how many of the columns have text for it."""
    written = [column.units[column.texts.lengths > 0] for column in columns]
    return np.bincount(np.concatenate(written), minlength=units)
