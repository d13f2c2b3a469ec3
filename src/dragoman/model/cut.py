"""The dev set that is cut from a memory. It stays as it is when a language is added."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.corpus.dev_set import cut_dev_set, twins_of
from dragoman.kernels.ragged import Array
from dragoman.model.folder import digest
from dragoman.model.hubs import Pair
from dragoman.tune.tuner import FEWEST_SENTENCES


class Cut(NamedTuple):
    chosen: Array  # by unit: whether it is in the dev set
    withheld: dict[str, Array]  # by language, then by unit: whether it is kept from training
    digests: dict[str, str]  # by language: of its column

    def dev(self, column: Column) -> Column:
        return column.take(np.flatnonzero(self.chosen[column.units]))

    def training(self, language: str, column: Column) -> Column:
        return column.take(np.flatnonzero(~self.withheld[language][column.units]))


def cut(columns: Mapping[str, Column], pairs: Sequence[Pair], units: int, earlier: Cut | None) -> Cut:
    chosen, withheld = cut_dev_set(columns, pairs, units, FEWEST_SENTENCES)
    digests = {language: digest(column) for language, column in columns.items()}
    fresh = Cut(chosen, dict.fromkeys(columns, withheld), digests)
    if not earlier or len(earlier.chosen) != units or not earlier.digests.items() <= digests.items():
        return fresh
    if any(_serves(fresh, columns, pair) and not _serves(earlier, columns, pair) for pair in pairs):
        return fresh
    before = np.logical_or.reduce(list(earlier.withheld.values()))
    added = {
        tag: before | twins_of(column, earlier.chosen)
        for tag, column in columns.items()
        if tag not in earlier.withheld
    }
    return Cut(earlier.chosen, dict(sorted((earlier.withheld | added).items())), digests)


def _serves(cut: Cut, columns: Mapping[str, Column], pair: Pair) -> bool:
    return len(cut.dev(columns[pair[0]]).shared_rows(columns[pair[1]])[0]) >= FEWEST_SENTENCES
