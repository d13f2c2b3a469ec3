"""What every alignment model works on: each sentence pair is a grid with a cell for each two words.

Each distinct pair of words has one number, which serves both directions, so a model's parameters and
counts are flat arrays and a grid is resolved to them once.
"""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import Numbering, look_up, pair_key
from dragoman.kernels.jit import kernel, view
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.kernels.workers import Workers, chunks

_CHUNK_CELLS = 1 << 18
_KEPT_CELLS = 1 << 27  # grids past these are resolved again on each pass, which bounds memory


class Grids(NamedTuple):
    """Sentence pairs seen in one direction: each `emitted` word comes from a `given` one or none."""

    given: Ragged
    emitted: Ragged
    offsets: Array  # where each pair's cells start

    def reversed(self) -> "Grids":
        return Grids(self.emitted, self.given, self.offsets)


class Bitext:
    """Sentence pairs in chunks, with the number of the word pair in each cell."""

    def __init__(self, source: Ragged, target: Ragged, workers: Workers) -> None:
        self.source, self.target = source, target
        sizes = source.lengths * target.lengths
        self.chunks = [
            Grids(source.cut(rows), target.cut(rows), np.concatenate([[0], np.cumsum(sizes[rows])]))
            for rows in chunks(sizes + 1, _CHUNK_CELLS)
        ]
        self._pairs = Numbering(min(int(sizes.sum()) // 8, 1 << 22))
        self._kept: list[Array] = []
        for keys in workers.map(_keys, self.chunks):
            cells = self._pairs.add(keys)
            if len(self._kept) < _KEPT_CELLS // _CHUNK_CELLS:
                self._kept.append(cells)
        keys = self._pairs.keys()
        self.pair_sources, self.pair_targets = (keys >> 32).astype(np.int32), keys.astype(np.int32)

    def cells(self, chunk: int) -> Array:
        """The chunk's word pairs, with a row for each target word."""
        kept = chunk < len(self._kept)
        return self._kept[chunk] if kept else look_up(self._pairs.slots, _keys(self.chunks[chunk]))


@view
def grid_row(cells: Array, grids: Grids, pair: int, position: int) -> Array:
    """The cells of one emitted word."""
    width = grids.given.offsets[pair + 1] - grids.given.offsets[pair]
    start = grids.offsets[pair] + position * width
    return cells[start : start + width]


def transposed(grids: Grids, cells: Array) -> Array:
    """The cells as the reverse direction sees them."""
    turned = np.empty_like(cells)
    _transpose(grids, cells, turned)
    return turned


def _keys(grids: Grids) -> Array:
    keys = np.empty(grids.offsets[-1], np.uint64)
    _fill_keys(grids, keys)
    return keys


@kernel
def _fill_keys(grids: Grids, keys: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        given, emitted = row(grids.given, pair), row(grids.emitted, pair)
        for j in range(len(emitted)):
            cells = grid_row(keys, grids, pair, j)
            for i in range(len(given)):
                cells[i] = pair_key(given[i], emitted[j])


@kernel
def _transpose(grids: Grids, cells: Array, turned: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        height, target = len(row(grids.emitted, pair)), turned[grids.offsets[pair] :]
        for j in range(height):
            line = grid_row(cells, grids, pair, j)
            for i in range(len(line)):
                target[np.uint64(i * height + j)] = line[i]
