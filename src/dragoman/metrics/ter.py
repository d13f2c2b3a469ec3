"""TER (Snover et al. 2006), with the limits and tie-breaks of Tercom as sacreBLEU has them."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, row
from dragoman.metrics.band import Alignment, Band, align, cost_at, fill_row, lay_band, room_for, slopes_of
from dragoman.metrics.batch import Batch, Encoded
from dragoman.metrics.wer import fewest_edits
from dragoman.metrics.words import words_of

_LONGEST_SHIFT, _FARTHEST_MATCH = 10, 50  # words
_MOST_TRIALS = 1000  # shifts for one pair, over all rounds
_SUBSTITUTION = 1
_SHIFT = np.dtype([("start", "i8"), ("length", "i8"), ("target", "i8")])


class _Trials(NamedTuple):
    shifts: Array
    words: Array  # the hypothesis after one of them
    costs: Array  # laid out as the alignment's


def batch_statistics(batch: Batch, language: str) -> Array:
    encoded = batch.encode(lambda lines: words_of([line.lower() for line in lines], "none"))
    alignment, slopes = room_for(encoded), slopes_of(encoded)
    words, shifted = np.empty((2, len(alignment.wrong)), np.uint64)
    trials = _Trials(np.empty(_MOST_TRIALS, _SHIFT), shifted, np.empty_like(alignment.costs))
    edits = np.empty(slopes.shape, np.int64)
    _count_edits(encoded, slopes, alignment, trials, words, edits)
    return fewest_edits(edits, encoded)


@kernel
def _count_edits(
    batch: Encoded, slopes: Array, alignment: Alignment, trials: _Trials, words: Array, edits: Array
) -> None:
    for number in range(len(batch.sentences)):
        hypothesis = row(batch.hypotheses, number)
        for which in range(batch.per_sentence):
            reference = row(batch.references, batch.sentences[number] * batch.per_sentence + which)
            _copy(hypothesis, words, 0, len(hypothesis))
            lay_band(alignment.band, len(hypothesis), len(reference), slopes[number, which])
            edits[number, which] = _edits(alignment, trials, words[: len(hypothesis)], reference)


@inline
def _edits(alignment: Alignment, trials: _Trials, words: Array, reference: Array) -> int:
    """Makes the best shift for as long as one helps. A round that reaches the limit of trials is void."""
    made, allowed = 0, _MOST_TRIALS
    while True:
        distance = align(alignment, words, reference, _SUBSTITUTION)
        count = _list_shifts(alignment, words, reference, trials.shifts[:allowed])
        best = _best_shift(alignment, trials, count, words, reference) if count < allowed else -1
        if best < 0:
            return made + distance
        first, end = _apply(trials.shifts, best, words, trials.words)
        _copy(trials.words, words, first, end)
        made, allowed = made + 1, allowed - count


@inline
def _list_shifts(alignment: Alignment, words: Array, reference: Array, shifts: Array) -> int:
    """Phrases with an error that match a part of the reference with an error, until `shifts` is full."""
    count = 0
    for start in range(len(words)):
        for match in range(max(start - _FARTHEST_MATCH, 0), min(start + _FARTHEST_MATCH + 1, len(reference))):
            wrong = missing = False
            for last in range(min(_LONGEST_SHIFT, len(words) - start, len(reference) - match)):
                if words[start + last] != reference[match + last]:
                    break
                wrong |= alignment.wrong[start + last]
                missing |= alignment.missing[match + last]
                if wrong and missing and not start < alignment.places[match] <= start + last + 1:
                    count = _add_targets(alignment.places, start, match, last + 1, shifts, count)
    return count


@inline
def _add_targets(places: Array, start: int, match: int, length: int, shifts: Array, count: int) -> int:
    """The phrase may go after whatever stands for a word of its match, or for the word before that."""
    previous = -1
    for position in range(match - 1, match + length):
        target = places[position] if position >= 0 else 0
        if target != previous and count < len(shifts):
            shifts[count].start, shifts[count].length, shifts[count].target = start, length, target
            count += 1
        previous = target
    return count


@inline
def _best_shift(alignment: Alignment, trials: _Trials, count: int, words: Array, reference: Array) -> int:
    """The one that gains most, then the longest, then the earliest; or -1 if none gains."""
    best, best_rank = -1, (0, 0, 0, 0)
    for number in range(count):
        shift = trials.shifts[number]
        gain = _gain(alignment, trials, number, words, reference)
        rank = gain, shift.length, -shift.start, -shift.target
        if gain > 0 and rank > best_rank:
            best, best_rank = number, rank
    return best


@inline
def _gain(alignment: Alignment, trials: _Trials, number: int, words: Array, reference: Array) -> int:
    """Computes rows only from the first word that moves, and only until they run parallel to the old."""
    band, old, new = alignment.band, alignment.costs, trials.costs
    first, end = _apply(trials.shifts, number, words, trials.words)
    _copy(old, new, band.bases[first] + band.starts[first], band.bases[first] + band.ends[first])
    i = first
    while i < len(words) and (i < end or not _parallel(band, old, new, i)):
        fill_row(band, new, i + 1, trials.words[i] if i < end else words[i], reference, _SUBSTITUTION)
        i += 1
    return cost_at(band, old, i, band.ends[i] - 1) - cost_at(band, new, i, band.ends[i] - 1)


@inline
def _parallel(band: Band, old: Array, new: Array, i: int) -> bool:
    at, last = band.bases[i] + band.starts[i], band.bases[i] + band.ends[i] - 1
    while at < last and old[at] - new[at] == old[last] - new[last]:
        at += 1
    return at == last


@inline
def _apply(shifts: Array, number: int, words: Array, shifted: Array) -> tuple[int, int]:
    """Writes only the stretch that changes, and gives its bounds."""
    start, length, target = shifts[number].start, shifts[number].length, shifts[number].target
    # Tercom takes a target within the phrase, or at its end, as the place where it is to start.
    place = target - length if target > start + length else min(target, len(words) - length)
    first, end = min(start, place), max(start, place) + length
    for at in range(first, end):
        if place <= at < place + length:
            shifted[at] = words[start + at - place]
        else:
            shifted[at] = words[at + length if at < place else at - length]
    return first, end


@inline
def _copy(values: Array, copies: Array, start: int, end: int) -> None:
    for at in range(start, end):
        copies[at] = values[at]
