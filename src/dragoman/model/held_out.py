"""The dev set in all its languages, kept with the model for tuning whatever joins several engines."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array

_MOST_LINES = 1000
_LONGEST = 1500  # bytes; a longer segment would take much of the time and tell little


class HeldOut(NamedTuple):
    columns: dict[str, Column]
    learnt: dict[str, Array]  # by language: the units whose text is in its training data too

    def lines(self, sources: Sequence[str], target: str) -> dict[str, list[str]]:
        """By language: the units that have them all.

        Those are left out whose target and one source are both in the training data, even in different
        units, since a pivot language may join them.
        """
        units = self.columns[target].units
        for source in sources:
            leaked = np.intersect1d(self.learnt[source], self.learnt[target])
            units = np.setdiff1d(np.intersect1d(units, self.columns[source].units), leaked)
        texts = {
            tag: self.columns[tag]
            .texts.take(np.searchsorted(self.columns[tag].units, units[:_MOST_LINES]))
            .strings()
            for tag in (*sources, target)
        }
        written = [
            row for row, own in enumerate(zip(*texts.values(), strict=True)) if all(map(str.strip, own))
        ]
        return {tag: [own[row] for row in written] for tag, own in texts.items()}


def held_out(dev: Mapping[str, Column], training: Mapping[str, Column]) -> HeldOut:
    columns = {
        tag: column.take(np.flatnonzero((column.texts.lengths > 0) & (column.texts.lengths <= _LONGEST)))
        for tag, column in dev.items()
    }
    learnt = {
        tag: column.units[np.isin(hash_rows(column.texts), hash_rows(training[tag].texts))]
        for tag, column in columns.items()
    }
    return HeldOut(columns, learnt)
