"""Word links for many sentence pairs."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.align.words.grid import Grids
from dragoman.kernels.ragged import Array


class Links(NamedTuple):
    """Link `k` joins two words by their positions in the whole source and the whole target corpus."""

    sources: Array
    targets: Array
    source_size: int
    target_size: int

    @classmethod
    def of_cells(cls, grids: Grids, linked: Array) -> Self:
        cells = np.flatnonzero(linked)
        pairs = np.searchsorted(grids.offsets, cells, side="right") - 1
        j, i = np.divmod(cells - grids.offsets[pairs], grids.given.lengths[pairs])
        sources, targets = grids.given.offsets[pairs] + i, grids.emitted.offsets[pairs] + j
        return cls(
            sources.astype(np.int32),
            targets.astype(np.int32),
            len(grids.given.values),
            len(grids.emitted.values),
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Links"]) -> Self:
        sources, targets, source_size, target_size = [], [], 0, 0
        for part in parts:
            sources.append(part.sources + source_size)
            targets.append(part.targets + target_size)
            source_size, target_size = source_size + part.source_size, target_size + part.target_size
        return cls(np.concatenate(sources), np.concatenate(targets), source_size, target_size)

    def reversed(self) -> "Links":
        return Links(self.targets, self.sources, self.target_size, self.source_size)
