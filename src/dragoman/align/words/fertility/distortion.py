"""The probability that the words of a cept stand where they do, in each of the three models.

Scoring and counting visit the same entries of a table, so each function does both: it returns the
entries' product and adds `weight` to their counts. Sets of words and of cepts are the bits of an integer.
"""

from typing import NamedTuple

from dragoman.align.words.fertility.limits import (
    ABSOLUTE,
    FIRST_CEPT,
    LONGEST,
    RELATIVE,
    SAME_CEPT,
    VACANCIES,
)
from dragoman.align.words.fertility.pair import Pair
from dragoman.kernels.jit import inline
from dragoman.kernels.machine import count_ones, leading_zeros, trailing_zeros
from dragoman.kernels.ragged import Array

ALL_CEPTS = -1


class Distortions(NamedTuple):
    mode: int
    table: Array
    running_totals: Array  # of the table along its last axis, for `VACANCIES`
    counts: Array


@inline
def disturbed(mode: int, pair: Pair, one: int, other: int) -> int:
    """The cepts whose probability may change when these two trade words."""
    cepts = 1 << one | 1 << other
    if mode == ABSOLUTE:
        return cepts
    cepts |= _next_cept(pair, one) | _next_cept(pair, other)
    if mode == VACANCIES:  # all those between the two see other vacancies
        cepts |= _below(max(one, other)) & ~_below(min(one, other))
    return cepts


@inline
def place(model: Distortions, pair: Pair, cepts: int, weight: float) -> float:
    """For some cepts, which for `VACANCIES` skip none that has words. The empty word's is left out."""
    cepts &= pair.occupied & _below(pair.width)
    vacant = _vacant_before(pair, trailing_zeros(cepts)) if cepts and model.mode == VACANCIES else 0
    probability = 1.0
    while cepts:
        cept = trailing_zeros(cepts)
        if model.mode == ABSOLUTE:
            probability *= _by_position(model, pair, cept, weight)
        elif model.mode == RELATIVE:
            probability *= _by_jump(model, pair, cept, weight)
        else:
            probability *= _by_vacancy(model, pair, cept, vacant, weight)
            vacant ^= pair.cepts[cept]
        cepts &= cepts - 1
    return probability


@inline
def _by_position(model: Distortions, pair: Pair, cept: int, weight: float) -> float:
    """Model 3. The cept's words could have been emitted in any order, hence the factorial."""
    diagonal = (2 * cept + 1) * pair.height // (2 * pair.width)
    words, probability = pair.cepts[cept], 1.0
    while words:
        probability *= count_ones(words) * _visit(
            model, pair.height - 1, diagonal, trailing_zeros(words), weight
        )
        words &= words - 1
    return probability


@inline
def _by_jump(model: Distortions, pair: Pair, cept: int, weight: float) -> float:
    """Model 4."""
    context, origin = _previous_cept(pair, cept)
    words, probability = pair.cepts[cept], 1.0
    while words:
        word = trailing_zeros(words)
        probability *= _visit(model, context, pair.emitted_classes[word], LONGEST + word - origin, weight)
        context, origin, words = SAME_CEPT, word, words & words - 1
    return probability


@inline
def _by_vacancy(model: Distortions, pair: Pair, cept: int, vacant: int, weight: float) -> float:
    """Model 5. Jumps count vacancies, and only those that leave room for the rest of the cept compete."""
    context, origin = _previous_cept(pair, cept)
    words, probability = pair.cepts[cept], 1.0
    while words:
        word = trailing_zeros(words)
        kind, base = pair.emitted_classes[word], LONGEST - count_ones(vacant & _below(origin + 1))
        usable = count_ones(vacant) - count_ones(words) + 1
        total = model.running_totals[context, kind, base + usable] - model.running_totals[context, kind, base]
        probability *= (
            _visit(model, context, kind, base + count_ones(vacant & _below(word + 1)), weight) / total
        )
        vacant &= ~_below(word + 1)  # the rest of the cept comes later
        context, origin, words = SAME_CEPT, word, words & words - 1
    return probability


@inline
def _visit(model: Distortions, first: int, second: int, outcome: int, weight: float) -> float:
    if weight:
        model.counts[first, second, outcome] += weight
    return model.table[first, second, outcome]


@inline
def _previous_cept(pair: Pair, cept: int) -> tuple[int, int]:
    """The class and the centre of the last cept before this one that has words."""
    earlier = pair.occupied & _below(cept)
    if not earlier:
        return FIRST_CEPT, -1
    previous = 63 - leading_zeros(earlier)
    return pair.given_classes[previous], _centre(pair.cepts[previous])


@inline
def _next_cept(pair: Pair, cept: int) -> int:
    """The bit of the first cept after this one that has words, if any."""
    later = pair.occupied >> cept + 1 << cept + 1
    return later & -later


@inline
def _centre(words: int) -> int:
    """Their mean position, rounded up."""
    size, total = count_ones(words), 0
    while words:
        total, words = total + trailing_zeros(words), words & words - 1
    return total if size == 1 else (total + size - 1) // size


@inline
def _vacant_before(pair: Pair, cept: int) -> int:
    vacant = _below(pair.height)
    for earlier in range(cept):
        vacant ^= pair.cepts[earlier]
    return vacant


@inline
def _below(position: int) -> int:
    return (1 << position) - 1
