"""Many beads at once, as the spans that they cover."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.ragged import Array


class Spans(NamedTuple):
    """Each bead starts at sentence `sources` of one side and `targets` of the other."""

    sources: Array
    source_ends: Array
    targets: Array
    target_ends: Array

    @property
    def size(self) -> int:
        return len(self.sources)

    @property
    def shapes(self) -> tuple[Array, Array]:
        return self.source_ends - self.sources, self.target_ends - self.targets

    @property
    def paired(self) -> Array:
        return (self.source_ends > self.sources) & (self.target_ends > self.targets)

    @property
    def sides(self) -> tuple[tuple[Array, Array], tuple[Array, Array]]:
        return (self.sources, self.source_ends), (self.targets, self.target_ends)

    def take(self, chosen: Array | slice) -> "Spans":
        return Spans(*(np.ascontiguousarray(column[chosen]) for column in self))
