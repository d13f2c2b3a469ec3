"""Edit distance within a band around the diagonal, so that time and memory grow only with the length."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import inline
from dragoman.kernels.ragged import Array
from dragoman.metrics.batch import Encoded

_BEAM = 25  # cells on either side of the diagonal
_OUTSIDE = 1 << 30


class Band(NamedTuple):
    """Row `i` has the columns from `starts[i]` up to `ends[i]`, and column `j` is at `bases[i] + j`."""

    starts: Array
    ends: Array
    bases: Array


class Alignment(NamedTuple):
    """Room for one pair at a time."""

    band: Band
    costs: Array  # of turning the first i words of the hypothesis into the first j of the reference
    wrong: Array  # for each word of the hypothesis
    missing: Array  # for each word of the reference
    places: Array  # for each word of the reference: how many of the hypothesis come up to it, or with it


def room_for(batch: Encoded) -> Alignment:
    rows, columns = (int(side.lengths.max(initial=0)) + 1 for side in (batch.hypotheses, batch.references))
    return Alignment(
        Band(*np.empty((3, rows), np.int64)),
        np.empty(2 * (_BEAM + 1) * rows + 2 * columns, np.int32),
        np.empty(rows, np.bool_),
        np.empty(columns, np.bool_),
        np.empty(columns, np.int64),
    )


def slopes_of(batch: Encoded) -> Array:
    """[hypothesis, reference]. A kernel may reorder the division, which would move the band's edges."""
    return batch.reference_lengths() / np.maximum(batch.hypotheses.lengths, 1)[:, None]


@inline
def lay_band(band: Band, words: int, reference_words: int, slope: float) -> None:
    # On a steep diagonal the band is wider, or one row would not touch the next.
    beam = int(np.ceil(slope / 2 + _BEAM)) if slope > 2 * _BEAM else _BEAM
    band.starts[0], band.ends[0], band.bases[0] = 0, reference_words + 1, 0
    for i in range(1, words + 1):
        diagonal = int(i * slope)
        band.starts[i], band.ends[i] = max(diagonal - beam, 0), min(diagonal + beam, reference_words + 1)
        band.bases[i] = band.bases[i - 1] + band.ends[i - 1] - band.starts[i]


@inline
def cost_at(band: Band, costs: Array, i: int, j: int) -> int:
    return costs[band.bases[i] + j] if band.starts[i] <= j < band.ends[i] else _OUTSIDE


@inline
def fill_row(band: Band, costs: Array, i: int, word: int, reference: Array, substitution: int) -> None:
    start, base, base_above, end_above = band.starts[i], band.bases[i], band.bases[i - 1], band.ends[i - 1]
    left, corner = _OUTSIDE, cost_at(band, costs, i - 1, start - 1)
    for j in range(start, band.ends[i]):
        above = costs[base_above + j] if j < end_above else _OUTSIDE
        differ = j > 0 and reference[j - 1] != word
        left = costs[base + j] = min(left + 1, above + 1, corner + substitution * differ)
        corner = above


@inline
def align(alignment: Alignment, words: Array, reference: Array, substitution: int) -> int:
    """Fills in the alignment, whose band is laid, and gives the distance. A spare or missing word costs 1."""
    band, costs = alignment.band, alignment.costs
    for j in range(len(reference) + 1):
        costs[j] = j
    for i in range(len(words)):
        fill_row(band, costs, i + 1, words[i], reference, substitution)
    _trace(alignment, words, reference, substitution)
    return cost_at(band, costs, len(words), len(reference))


@inline
def _trace(alignment: Alignment, words: Array, reference: Array, substitution: int) -> None:
    """Ties go as in Tercom: to a pair of words, then to a spare word, then to a missing one."""
    band, costs, i, j = alignment.band, alignment.costs, len(words), len(reference)
    while i or j:
        cost = cost_at(band, costs, i, j)
        differ = i > 0 and j > 0 and words[i - 1] != reference[j - 1]
        if i > 0 and j > 0 and cost == cost_at(band, costs, i - 1, j - 1) + substitution * differ:
            alignment.wrong[i - 1], alignment.missing[j - 1], alignment.places[j - 1] = differ, differ, i
            i, j = i - 1, j - 1
        elif i > 0 and cost == cost_at(band, costs, i - 1, j) + 1:
            alignment.wrong[i - 1] = True
            i -= 1
        else:
            alignment.missing[j - 1], alignment.places[j - 1] = True, i
            j -= 1
