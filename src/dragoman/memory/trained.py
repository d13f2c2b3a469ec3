"""One pair's training segments, as a holding of the memory."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.corpus.columns import Column
from dragoman.formats.units import Made
from dragoman.kernels.ragged import Array
from dragoman.memory.corrections import Forgotten, text_digest
from dragoman.memory.holdings import Entry
from dragoman.memory.matches import ALIGNED, SUSPECT, Context
from dragoman.memory.shelf import Shelf
from dragoman.memory.store import Memory


class Trained(NamedTuple):
    memory: Memory
    source: Column
    target: Column
    shelf: Shelf  # of the source's rows
    usable: Array
    suspect: Array  # by unit

    def entries(self, rows: Array) -> list[Entry]:
        memory, units = self.memory, self.source.units[rows]
        before = np.maximum(rows - 1, 0)
        follows = (self.source.units[before] == units - 1) & (
            memory.origins[units - 1] == memory.origins[units]
        )
        previous = (
            text * same
            for text, same in zip(self.source.texts.take(before).strings(), follows.tolist(), strict=True)
        )
        aligned = memory.how_made(units) == Made.BY_ALIGNMENT
        return list(
            map(
                Entry,
                self.source.texts.take(rows).strings(),
                self.target.texts_of(units),
                map(memory.place, units.tolist()),
                memory.dates.texts_of(units),
                map(Context, memory.contexts.texts_of(units), previous),
                [0] * len(rows),
                np.where(self.suspect[units], SUSPECT, np.where(aligned, ALIGNED, "")).tolist(),
            )
        )

    def units_of(self, forgotten: Sequence[Forgotten]) -> Array:
        keys, digests = (
            np.frombuffer(b"".join(own.text_key for own in forgotten), "<u8"),
            {(own.source, own.target) for own in forgotten},
        )
        units = self.source.units[self.shelf.by_text.latest(keys, len(self.usable)).values]
        texts = zip(self.source.texts_of(units), self.target.texts_of(units), strict=True)
        return units[np.array([tuple(map(text_digest, own)) in digests for own in texts], np.bool_)]
