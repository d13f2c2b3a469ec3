"""Word links by position in the whole corpus, which is how counting wants them."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.ragged import Array, Ragged, group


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

    def packed(self, source: Ragged, target: Ragged) -> Ragged:
        """What `of` takes, at two bytes a link. No sentence has more than 256 words."""
        pairs = group(source.row_numbers()[self.sources], source.rows)
        rows, owners = np.empty(len(self.sources), [("source", "u1"), ("target", "u1")]), pairs.row_numbers()
        rows["source"] = self.sources[pairs.values] - source.offsets[owners]
        rows["target"] = self.targets[pairs.values] - target.offsets[owners]
        return pairs.with_values(rows)

    def reversed(self) -> "Links":
        return Links(self.targets, self.sources)
