"""The evidence of words for every bead in a corridor, heedless of their order, which makes it cheap.

Without order, a side's evidence is the sum over its sentences. So one table serves all shapes.
"""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.corridor import Corridor, homes
from dragoman.align.sentences.linking import Dictionary
from dragoman.align.sentences.sides import LONGEST, Side
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, group, row
from dragoman.kernels.workers import Workers

_FACTORS = 48  # so that no product overflows


class Overlap(NamedTuple):
    """`values[origins[sentence] + end, size - 1]` is for a sentence, given a run of the other side."""

    values: Array
    origins: Array


class _Direction(NamedTuple):
    words: Ragged
    partners: Ragged
    lifts: Array
    unlinked: Array
    homes: Ragged  # of the other side's words
    shares: Array  # one over the number of words in each of its runs, by size and end
    firsts: Array  # by sentence: the least and greatest end of a run that it may meet
    lasts: Array


def overlaps(
    sides: tuple[Side, Side], dictionary: Dictionary, corridor: Corridor, workers: Workers
) -> list[Overlap]:
    partners, lifts = dictionary.partners, dictionary.lifts
    entries = group(partners.values, len(sides[1].counts))
    inverse = entries.with_values(partners.row_numbers()[entries.values])
    directions = [
        (sides[0], sides[1], partners, lifts, dictionary.source_unlinked, corridor),
        (
            sides[1],
            sides[0],
            inverse,
            lifts[entries.values],
            dictionary.target_unlinked,
            corridor.transposed(),
        ),
    ]
    return list(workers.stream(lambda direction: _overlap(*direction), directions))


def _overlap(
    side: Side, other: Side, partners: Ragged, lifts: Array, unlinked: Array, corridor: Corridor
) -> Overlap:
    firsts, lasts = corridor.lows[1:], corridor.highs[(np.arange(side.size) + LONGEST).clip(max=side.size)]
    ends, offsets, widths = np.arange(other.size + 1), other.words.offsets, lasts - firsts + 1
    sizes = offsets - offsets[(ends - np.arange(1, LONGEST + 1)[:, None]).clip(0)]
    direction = _Direction(
        side.words, partners, lifts, unlinked, homes(other), 1 / sizes.clip(1), firsts, lasts
    )
    table = Overlap(np.zeros((widths.sum(), LONGEST), np.float32), np.cumsum(widths) - widths - firsts)
    room = widths.max() + LONGEST
    _fill(direction, direction.homes.offsets.copy(), np.zeros(room), np.empty((LONGEST, room)), table)
    return table


@kernel
def _fill(direction: _Direction, cursors: Array, sums: Array, products: Array, table: Overlap) -> None:
    for sentence in range(len(direction.firsts)):
        first, width = direction.firsts[sentence], direction.lasts[sentence] - direction.firsts[sentence] + 1
        values = table.values[table.origins[sentence] + first :]
        words = row(direction.words, sentence)
        for start in range(0, len(words), _FACTORS):
            products[:, :width], common = 1.0, 1.0
            for word in words[start : start + _FACTORS]:
                if _gather(direction, word, first - LONGEST, width + LONGEST, cursors, sums):
                    _multiply(direction.unlinked[word], sums, direction.shares, first, width, products)
                else:
                    common *= direction.unlinked[word]
            for end in range(width):
                for size in range(LONGEST):
                    values[end, size] += math.log(common * products[size, end])


@inline
def _gather(direction: _Direction, word: int, start: int, size: int, cursors: Array, sums: Array) -> bool:
    """`sums[k]` becomes the lift of the word's partners in `k` sentences from `start`, if there are any."""
    partners, homes, found = direction.partners, direction.homes, False
    for entry in range(partners.offsets[word], partners.offsets[word + 1]):
        partner = partners.values[entry]
        use, end = cursors[partner], homes.offsets[partner + 1]
        while use < end and homes.values[use] < start:
            use += 1
        cursors[partner] = use
        while use < end and homes.values[use] < start + size - 1:
            if not found:
                sums[:size], found = 0.0, True
            sums[homes.values[use] - start + 1] += direction.lifts[entry]
            use += 1
    if found:
        total = 0.0
        for place in range(size):
            total += sums[place]
            sums[place] = total
    return found


@inline
def _multiply(unlinked: float, sums: Array, shares: Array, first: int, width: int, products: Array) -> None:
    for size in range(LONGEST):
        after, before, share, product = (
            sums[LONGEST:],
            sums[LONGEST - size - 1 :],
            shares[size, first:],
            products[size],
        )
        for end in range(width):
            product[end] *= unlinked + (after[end] - before[end]) * share[end]
