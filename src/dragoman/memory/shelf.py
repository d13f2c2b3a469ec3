"""An index of segments, which never changes once it is made."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import distinct
from dragoman.kernels.ragged import Array, Ragged, group
from dragoman.memory.keys import Keys


class Postings(NamedTuple):
    """For each key, the rows that have it, in order, and as often as they have it."""

    keys: Array  # ascending
    rows: Ragged

    @classmethod
    def of(cls, rows: Ragged) -> Self:
        numbers, firsts = distinct(rows.values.astype(np.uint64))
        keys, ranks = np.unique(rows.values[firsts], return_inverse=True)
        places = group(ranks[numbers], len(keys))
        return cls(keys, places.with_values(rows.row_numbers()[places.values]))

    def ranges(self, keys: Array) -> tuple[Array, Array]:
        """Where each key's rows start and end in `rows.values`."""
        return self.rows.offsets[self.keys.searchsorted(keys)], self.rows.offsets[
            self.keys.searchsorted(keys, "right")
        ]

    def latest(self, keys: Array, most: int | Array) -> Ragged:
        """For each key, its last rows."""
        starts, ends = self.ranges(keys)
        counts = np.minimum(ends - starts, most)
        return Ragged.gather(self.rows.values, ends - counts, counts)


class Shelf(NamedTuple):
    words: Ragged
    by_word: Postings
    by_text: Postings
    by_shape: Postings

    @classmethod
    def of(cls, keys: Keys) -> Self:
        return cls(
            keys.words, *map(Postings.of, (keys.words, *map(Ragged.of_singles, (keys.texts, keys.shapes))))
        )
