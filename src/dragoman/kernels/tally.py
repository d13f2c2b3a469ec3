"""A sparse array of numbers by 64-bit key, which can be mapped from a file."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import Numbering, look_up
from dragoman.kernels.ragged import Array


class Tally(NamedTuple):
    slots: Array
    values: Array

    @classmethod
    def of(cls, keys: Array, values: Array) -> Self:
        """The keys are distinct."""
        numbering = Numbering(len(keys) * 3 // 4)
        numbering.add(keys)
        return cls(numbering.slots, values)

    def get(self, keys: Array, defaults: Array) -> Array:
        numbers, values = look_up(self.slots, keys), defaults.copy()
        found = np.flatnonzero(numbers >= 0)
        values[found] = self.values[numbers[found]]
        return values
