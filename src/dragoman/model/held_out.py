"""The dev set in all its languages, kept with the model for tuning whatever joins several engines."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array
from dragoman.text.characters import is_blank
from dragoman.tune.tuner import FEWEST_SENTENCES

_MOST_LINES = 1000
_LONGEST = 1500  # bytes; a longer segment would take much of the time and tell little


class Columns(NamedTuple):
    """One language's text."""

    training: Column
    dev: Column

    def learnt(self) -> Array:
        """By row of the dev set: whether its text is in the training data too."""
        return np.isin(hash_rows(self.dev.texts), hash_rows(self.training.texts))


class HeldOut(NamedTuple):
    columns: dict[str, Column]
    learnt: dict[str, Array]  # by language: the units whose text is in its training data too

    def suffices(self, source: str, target: str) -> bool:
        return len(self.lines([source], target)[target]) >= FEWEST_SENTENCES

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
            row for row, own in enumerate(zip(*texts.values(), strict=True)) if not any(map(is_blank, own))
        ]
        return {tag: [own[row] for row in written] for tag, own in texts.items()}


def held_out(languages: Iterable[tuple[str, Columns]]) -> HeldOut:
    kept = HeldOut({}, {})
    for tag, columns in languages:
        kept.columns[tag] = columns.dev.take(np.flatnonzero(columns.dev.texts.lengths <= _LONGEST))
        kept.learnt[tag] = columns.dev.units[columns.learnt()]
    return kept
