"""Keeps out the paths that mix two ways of building a sentence, which is how words get lost or doubled.

Of "es gab eine Wende" and "es hat eine Wende gegeben", votes alone can make "es hat eine Wende". So any two
choices in a sentence must both be made by some translation. Those that win most of the votes always are.
For any other, only the translations count that have not been reordered there.
"""

import numpy as np

from dragoman.combination.network import NOTHING, Networks
from dragoman.combination.words import Words
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.text.casing import STOPS

MOST_TRANSLATIONS = 64  # of a sentence: each has a bit
_HALF = 0.501  # above what rounding makes of a tie


class Coherence:
    def __init__(self, words: Words, networks: Networks, weights: Array) -> None:
        self._cells, self._backers = networks.cells, np.zeros(networks.cells.shape, np.int64)
        self._stops = np.array([key in STOPS for key in words.keys])[words.key_ids]
        _find_backers(networks, words.texts, weights, np.empty(MOST_TRANSLATIONS, np.int64), self._backers)

    def holds(self, paths: Ragged) -> Array:
        verdicts, so_far = np.ones(paths.rows, np.bool_), np.empty(paths.lengths.max(initial=0), np.int64)
        _judge(self._cells.ravel(), self._backers.ravel(), self._stops, paths, so_far, verdicts)
        return verdicts


@inline
def _back(words: Array, weights: Array, moved: int, backers: Array) -> None:
    for column in range(len(words)):
        votes = 0.0
        for other in range(len(words)):
            if words[other] == words[column]:
                backers[column], votes = backers[column] | 1 << other, votes + weights[other]
        if votes <= _HALF:
            backers[column] &= ~moved


@kernel
def _find_backers(
    networks: Networks, texts: Ragged, weights: Array, positions: Array, backers: Array
) -> None:
    """For each cell, a bit for each translation that backs its choice."""
    cells, offsets, (_, others) = networks
    for network in range(len(offsets) - 1):
        rivals, moved = row(others, network), 0
        for column, text in enumerate(rivals):
            positions[column] = texts.offsets[text]
        for slot in range(offsets[network], offsets[network + 1] - 1):
            for column, word in enumerate(cells[slot, : len(rivals)]):
                if word != NOTHING:
                    moved = moved & ~(1 << column) | (word != texts.values[positions[column]]) << column
                    positions[column] += 1
            _back(cells[slot, : len(rivals)], weights[rivals[0] :], moved, backers[slot])


@kernel
def _judge(words: Array, backers: Array, stops: Array, paths: Ragged, so_far: Array, verdicts: Array) -> None:
    for path in range(len(verdicts)):
        choices = 0
        for cell in row(paths, path)[:-1]:
            so_far[choices] = backers[cell]
            for earlier in so_far[: choices + 1]:
                verdicts[path] &= earlier & backers[cell] != 0
            choices = 0 if words[cell] != NOTHING and stops[words[cell]] else choices + 1
