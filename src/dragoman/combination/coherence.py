"""Keeps out the paths that mix two ways of building a sentence, which is how words get lost or doubled.

Of "es gab eine Wende" and "es hat eine Wende gegeben", votes alone can make "es hat eine Wende". So any two
choices in a sentence must both be made by some translation; those that win most of the votes always are.
And a path leaves out a word that over a third vote for only by taking one translation's whole clause.
"""

import numpy as np

from dragoman.combination.network import NOTHING, Networks
from dragoman.combination.words import Words
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.text.casing import STOPS

MOST_TRANSLATIONS = 64  # of a sentence: each has a bit
_HALF, _TWO_THIRDS = 0.501, 0.66  # clear of what rounding makes of them
_PAUSES = frozenset(",;:，；：、،؛")
_CHOICE = np.dtype([("backers", "i8"), ("omits", "?"), ("pauses", "?"), ("stops", "?")], align=True)


class Coherence:
    def __init__(self, words: Words, networks: Networks, weights: Array) -> None:
        self._choices = np.zeros(networks.cells.shape, _CHOICE)
        breaks = np.array([(key in _PAUSES or key in STOPS, key in STOPS) for key in words.keys])[
            words.key_ids
        ]
        _describe(
            networks,
            words.texts.offsets,
            weights,
            breaks,
            np.empty(MOST_TRANSLATIONS, np.int64),
            self._choices,
        )

    def holds(self, paths: Ragged) -> Array:
        verdicts, so_far = np.ones(paths.rows, np.bool_), np.empty(paths.lengths.max(initial=0), np.int64)
        _judge(self._choices.ravel(), paths, so_far, verdicts)
        return verdicts


@inline
def _describe_slot(words: Array, weights: Array, moved: int, breaks: Array, choices: Array) -> None:
    """A choice that loses the vote is not backed by a translation that has been reordered there."""
    for column, word in enumerate(words):
        choice, votes = choices[column], 0.0
        for other in range(len(words)):
            if words[other] == word:
                choice.backers, votes = choice.backers | 1 << other, votes + weights[other]
        if votes <= _HALF:
            choice.backers &= ~moved
        if word == NOTHING:
            choice.omits = votes < _TWO_THIRDS
        else:
            choice.pauses, choice.stops = breaks[word, 0], breaks[word, 1]


@kernel
def _describe(
    networks: Networks, starts: Array, weights: Array, breaks: Array, expected: Array, choices: Array
) -> None:
    cells, positions, offsets, (_, others) = networks
    for network in range(len(offsets) - 1):
        rivals, moved = row(others, network), 0
        for column, text in enumerate(rivals):
            expected[column] = starts[text]
        for slot in range(offsets[network], offsets[network + 1] - 1):
            for column, position in enumerate(positions[slot, : len(rivals)]):
                if position != NOTHING:
                    moved = moved & ~(1 << column) | (position != expected[column]) << column
                    expected[column] += 1
            _describe_slot(cells[slot, : len(rivals)], weights[rivals[0] :], moved, breaks, choices[slot])


@kernel
def _judge(choices: Array, paths: Ragged, so_far: Array, verdicts: Array) -> None:
    for path in range(len(verdicts)):
        made, clause, omits = 0, -1, False
        for cell in row(paths, path)[:-1]:
            choice = choices[cell]
            so_far[made] = choice.backers
            for earlier in so_far[: made + 1]:
                verdicts[path] &= earlier & choice.backers != 0
            made = 0 if choice.stops else made + 1
            clause, omits = (-1, False) if choice.pauses else (clause & choice.backers, omits or choice.omits)
            verdicts[path] &= clause != 0 or not omits
