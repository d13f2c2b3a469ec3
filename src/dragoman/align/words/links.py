"""Word links by position in the whole corpus, which is how counting wants them."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.ragged import Array, Ragged


class Links(NamedTuple):
    sources: Array
    targets: Array

    @classmethod
    def of(cls, rows: Ragged, source: Ragged, target: Ragged) -> Self:
        """From a row of `LINK`s for each sentence pair."""
        pairs = rows.row_numbers()
        sources, targets = (
            source.offsets[pairs] + rows.values["source"],
            target.offsets[pairs] + rows.values["target"],
        )
        return cls(sources.astype(np.int32), targets.astype(np.int32))

    def reversed(self) -> "Links":
        return Links(self.targets, self.sources)
