"""What every alignment model works on: each sentence pair is a grid with a cell for each two words.

Each distinct pair of words has one number, which serves both directions, so a model's parameters and
counts are flat arrays and a grid is resolved to them once.
"""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import Numbering, hash_rows, look_up, pair_key
from dragoman.kernels.jit import kernel, view
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.kernels.workers import Workers, chunks

FORWARD, BACKWARD = 0, 1  # which side is given: the source, or the target
_LOOKAHEAD = 64
_CHUNK_CELLS = 1 << 17
_KEPT_CELLS = 1 << 27  # grids past these are resolved again on each pass, which bounds memory


class Side(NamedTuple):
    """One language's sentences."""

    words: Ragged
    types: list[str]  # by word number

    def folded(self, fold: Callable[[str], str]) -> "Side":
        """With the words that fold alike made one, and unused ones dropped."""
        used = np.flatnonzero(np.bincount(self.words.values))
        types, classes = classify([fold(self.types[word]) for word in used.tolist()])
        renumbered = np.zeros(len(self.types), np.int32)
        renumbered[used] = classes
        return Side(self.words.with_values(renumbered[self.words.values]), types)

    def take(self, rows: Array) -> "Side":
        return Side(self.words.take(rows), self.types)


class Grids(NamedTuple):
    """Sentence pairs seen in one direction: each `emitted` word comes from a `given` one or none."""

    given: Ragged
    emitted: Ragged
    offsets: Array  # where each pair's cells start; they have a row for each emitted word

    def facing(self, direction: int) -> "Grids":
        return self if direction == FORWARD else Grids(self.emitted, self.given, self.offsets)


class Bitext:
    """Sentence pairs, none with an empty side, in chunks, with the number of the word pair in each cell."""

    def __init__(self, source: Side, target: Side, workers: Workers) -> None:
        self.sides = source, target
        sizes = source.words.lengths * target.words.lengths
        self.chunks = [
            Grids(source.words.cut(rows), target.words.cut(rows), np.append(0, np.cumsum(sizes[rows])))
            for rows in chunks(sizes, _CHUNK_CELLS)
        ]
        self._numbering = Numbering(min(int(sizes.sum()) // 12, 1 << 24))
        ends = np.cumsum([0, *(grids.offsets[-1] for grids in self.chunks)])
        ends = ends[ends <= _KEPT_CELLS]
        self._kept = Ragged(np.empty(ends[-1], np.int32), ends)  # one array, which gets large pages
        for chunk, keys in enumerate(workers.map(_keys, self.chunks)):
            cells = self._numbering.add(keys)
            if chunk < self._kept.rows:
                self.cells(chunk)[:] = cells
        keys = self._numbering.keys()
        self.pair_words = (keys >> 32).astype(np.int32), keys.astype(np.int32)  # by side, then by pair
        if self._kept.rows == len(self.chunks):
            del self._numbering

    def cells(self, chunk: int) -> Array:
        """The chunk's word pairs, facing forward."""
        if chunk < self._kept.rows:
            return self._kept.cut(slice(chunk, chunk + 1)).values
        return look_up(self._numbering.slots, _keys(self.chunks[chunk]))


def classify(strings: list[str]) -> tuple[list[str], Array]:
    """The distinct strings, and which of them each one is."""
    numbers = dict(zip(dict.fromkeys(strings), count()))
    return list(numbers), np.fromiter(map(numbers.__getitem__, strings), np.int32, len(strings))


def word_keys(types: list[str]) -> Array:
    """What names a word in any corpus."""
    return hash_rows(Ragged.from_strings(types))


def word_pair_keys(source_keys: Array, target_keys: Array) -> Array:
    return source_keys * np.uint64(0x9E3779B97F4A7C15) + target_keys


@view
def grid_row(cells: Array, grids: Grids, pair: int, position: int) -> Array:
    """The cells of one emitted word."""
    width = grids.given.offsets[pair + 1] - grids.given.offsets[pair]
    start = grids.offsets[pair] + position * width
    return cells[start : start + width]


def transposed(grids: Grids, cells: Array) -> Array:
    """The cells as the other direction sees them."""
    turned = np.empty_like(cells)
    _transpose(grids, cells, turned)
    return turned


@kernel
def add_counts(numbers: Array, amounts: Array, counts: Array) -> None:
    for position in range(len(numbers)):
        prefetch(counts, numbers[min(position + _LOOKAHEAD, len(numbers) - 1)])
        counts[np.uint32(numbers[position])] += amounts[position]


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
