"""One sentence pair and an alignment of it, laid out so that a change is quick to make and to score.

Cept `i` belongs to given word `i`, and the one after the last to the empty word.
"""

from typing import Any

import numpy as np

from dragoman.align.words.fertility.exchange import Chunk
from dragoman.align.words.fertility.limits import LONGEST, MOST_FERTILE, within_limits
from dragoman.align.words.grid import Grids, grid_row
from dragoman.kernels.jit import inline
from dragoman.kernels.machine import count_ones
from dragoman.kernels.ragged import Array, row

Pair = Any  # a `PAIR` record
PAIR = np.dtype(
    [
        ("width", "i8"),  # given words
        ("height", "i8"),  # emitted words
        ("given_classes", "i8", LONGEST),
        ("emitted_classes", "i8", LONGEST),
        ("emissions", "f8", (LONGEST, LONGEST + 1)),  # [emitted word, cept]
        ("fertilities", "f8", (LONGEST + 1, LONGEST + 1)),  # [cept, size]: 0 past the greatest allowed
        ("links", "i8", LONGEST),  # by emitted word: its cept
        ("cepts", "i8", LONGEST + 1),  # a bit for each emitted word in it
        ("occupied", "i8"),  # a bit for each cept that has words
        ("distortions", "f8", LONGEST + 1),  # by cept: the probability of its words' positions
    ]
)


def alignable(grids: Grids) -> Array:
    return np.flatnonzero(within_limits(grids.given.lengths, grids.emitted.lengths))


@inline
def load(pair: Pair, chunk: Chunk, number: int) -> None:
    grids = chunk.grids
    pair.width, pair.height = len(row(grids.given, number)), len(row(grids.emitted, number))
    for i in range(pair.width):
        token = grids.given.offsets[number] + i
        pair.given_classes[i] = chunk.given_classes[token]
        _copy(chunk.fertilities[token], pair.fertilities[i])
        pair.fertilities[i, MOST_FERTILE + 1] = 0
    _copy(chunk.null_fertilities[pair.height], pair.fertilities[pair.width])
    for j in range(pair.height):
        token = grids.emitted.offsets[number] + j
        pair.emitted_classes[j] = chunk.emitted_classes[token]
        _copy(grid_row(chunk.cells, grids, number, j), pair.emissions[j])
        pair.emissions[j, pair.width] = chunk.nulls[token]


@inline
def start(pair: Pair, grids: Grids, number: int, cells: Array, nulls: Array) -> None:
    """Puts each word in the cept that has its greatest posterior, of those that still have room."""
    pair.occupied = 0
    for cept in range(pair.width + 1):
        pair.cepts[cept] = 0
    for j in range(pair.height):
        line, best, most = grid_row(cells, grids, number, j), 0, -1.0
        for cept in range(pair.width + 1):
            belief = line[cept] if cept < pair.width else nulls[grids.emitted.offsets[number] + j]
            if belief > most and pair.fertilities[cept, fertility(pair, cept) + 1] > 0:
                best, most = cept, belief
        _join(pair, j, best)


@inline
def fertility(pair: Pair, cept: int) -> int:
    return count_ones(pair.cepts[cept])


@inline
def change(pair: Pair, word: int, cept: int, partner: int) -> int:
    """Puts `word` in `cept` and `partner` where `word` was: a swap, or a move if they are the same.

    Returns the cept that `word` left. The same call with that cept undoes the change.
    """
    left = pair.links[word]
    _leave(pair, partner)
    _join(pair, partner, left)
    _leave(pair, word)
    _join(pair, word, cept)
    return left


@inline
def _join(pair: Pair, word: int, cept: int) -> None:
    pair.links[word] = cept
    pair.cepts[cept] |= 1 << word
    pair.occupied |= 1 << cept


@inline
def _leave(pair: Pair, word: int) -> None:
    cept = pair.links[word]
    pair.cepts[cept] ^= 1 << word
    if not pair.cepts[cept]:
        pair.occupied ^= 1 << cept


@inline
def _copy(values: Array, copies: Array) -> None:
    for position in range(len(values)):
        copies[position] = values[position]
