"""Hill-climbing over alignments. A neighbour moves one word to another cept, or swaps two words' cepts."""

import math

import numpy as np

from dragoman.align.words.fertility.distortion import Distortions, disturbed, place
from dragoman.align.words.fertility.limits import ABSOLUTE, LONGEST
from dragoman.align.words.fertility.pair import Pair, change, fertility
from dragoman.kernels.jit import inline
from dragoman.kernels.machine import trailing_zeros
from dragoman.kernels.ragged import Array

# The arguments of `change`, and the neighbour's probability over that of the alignment.
NEIGHBOUR = np.dtype([("word", "i8"), ("cept", "i8"), ("partner", "i8"), ("gain", "f8")])
MOST_NEIGHBOURS = 3 * LONGEST**2 // 2
_BETTER = 1 + 1e-9  # rounding must not make each of two alignments better than the other
_NEGLIGIBLE = 1e-4
# Positions cost the most to score. Taking it that they gain no more than this rules most neighbours out.
_MOST_FROM_POSITIONS = 1e5


@inline
def climb(model: Distortions, pair: Pair, neighbours: Array) -> int:
    """Takes the best neighbour until none is better. Lists the summit's, and returns how many they are."""
    floor = _BETTER
    while True:
        found = _list_neighbours(model, pair, floor, neighbours)
        if floor == _NEGLIGIBLE:
            return found
        if found:
            best = neighbours[_best(neighbours[:found])]
            change(pair, best.word, best.cept, best.partner)
        else:
            floor = _NEGLIGIBLE


@inline
def log_probability(pair: Pair) -> float:
    """Of the emitted words with the alignment at which `climb` stopped."""
    total = 0.0
    for cept in range(pair.width + 1):
        total += math.log(pair.fertilities[cept, fertility(pair, cept)] * pair.distortions[cept])
    for word in range(pair.height):
        total += math.log(pair.emissions[word, pair.links[word]])
    return total


@inline
def _list_neighbours(model: Distortions, pair: Pair, floor: float, neighbours: Array) -> int:
    """Those that gain more than `floor`."""
    for cept in range(pair.width + 1):
        pair.distortions[cept] = place(model, pair, 1 << cept, 0.0)
    found = 0
    for word in range(pair.height):
        first = found
        found = _propose_moves(pair, word, floor / _MOST_FROM_POSITIONS, neighbours, found)
        found = _propose_swaps(pair, word, floor / _MOST_FROM_POSITIONS, neighbours, found)
        found = first + _keep_gainful(model, pair, floor, neighbours[first:found])
    return found


@inline
def _propose_moves(pair: Pair, word: int, floor: float, neighbours: Array, found: int) -> int:
    """Adds those whose emissions and fertilities alone gain more than `floor`."""
    own = pair.links[word]
    leaving = _growth(pair, own, -1) / pair.emissions[word, own]
    for cept in range(pair.width + 1):
        gain = leaving * pair.emissions[word, cept] * _growth(pair, cept, 1)
        if gain > floor and cept != own:
            found = _add(neighbours, found, word, cept, word, gain)
    return found


@inline
def _propose_swaps(pair: Pair, word: int, floor: float, neighbours: Array, found: int) -> int:
    """Adds those with an earlier word whose emissions alone gain more than `floor`."""
    own = pair.links[word]
    for partner in range(word):
        cept = pair.links[partner]
        before = pair.emissions[word, own] * pair.emissions[partner, cept]
        after = pair.emissions[word, cept] * pair.emissions[partner, own]
        if after > floor * before and cept != own:
            found = _add(neighbours, found, word, cept, partner, after / before)
    return found


@inline
def _keep_gainful(model: Distortions, pair: Pair, floor: float, proposed: Array) -> int:
    """Completes the gains with the distortions, and moves those above `floor` to the front."""
    kept = 0
    for position in range(len(proposed)):
        word, cept, partner = proposed[position].word, proposed[position].cept, proposed[position].partner
        cepts = disturbed(model.mode, pair, pair.links[word], cept)
        gain = proposed[position].gain / _present_distortion(pair, cepts)
        if gain > floor or model.mode == ABSOLUTE:  # only Model 3's factorials can make a factor above 1
            left = change(pair, word, cept, partner)
            gain *= place(model, pair, cepts, 0.0)
            change(pair, word, left, partner)
        if gain > floor:
            kept = _add(proposed, kept, word, cept, partner, gain)
    return kept


@inline
def _present_distortion(pair: Pair, cepts: int) -> float:
    probability = 1.0
    while cepts:
        probability *= pair.distortions[trailing_zeros(cepts)]
        cepts &= cepts - 1
    return probability


@inline
def _growth(pair: Pair, cept: int, words: int) -> float:
    size = fertility(pair, cept)
    return pair.fertilities[cept, size + words] / pair.fertilities[cept, size]


@inline
def _add(neighbours: Array, found: int, word: int, cept: int, partner: int, gain: float) -> int:
    added = neighbours[found]
    added.word, added.cept, added.partner, added.gain = word, cept, partner, gain
    return found + 1


@inline
def _best(neighbours: Array) -> int:
    best = 0
    for position in range(len(neighbours)):
        if neighbours[position].gain > neighbours[best].gain:
            best = position
    return best
