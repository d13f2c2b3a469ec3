"""Which source words are translated, what moving on costs, and what the rest is likely to score.

Coverage is the first untranslated position, the `gap`, and a `window` of bits that starts there. The
distortion limit keeps the window short, so a sentence may have any length.
"""

from typing import NamedTuple

from dragoman.kernels.jit import Record, inline, kernel
from dragoman.kernels.machine import leading_zeros, trailing_zeros
from dragoman.kernels.ragged import Array
from dragoman.search.chart import Chart, span_choices
from dragoman.search.options import JUMP, MONOTONE, SWAP

MOST_DISTORTION = 30
LONGEST_PHRASE = 30
WORST = -1e30


class Futures(NamedTuple):
    """The best estimates for stretches of the source, by position in the batch."""

    holes: Array  # [start, length], for lengths up to the distortion limit
    ends: Array  # from a start to its sentence's end


@kernel
def estimate_futures(chart: Chart, offsets: Array, futures: Futures) -> None:
    for sentence in range(len(offsets) - 1):
        end = offsets[sentence + 1]
        for start in range(end - 1, offsets[sentence] - 1, -1):
            holes = futures.holes[start]
            holes[1:], futures.ends[start] = WORST, WORST
            for length in range(1, min(chart.longest, end - start) + 1):
                head = _best_estimate(chart, start, length)
                futures.ends[start] = max(
                    futures.ends[start], head + _stretch(futures, start + length, end, end)
                )
                for whole in range(length, len(holes)):
                    holes[whole] = max(holes[whole], head + futures.holes[start + length, whole - length])


@inline
def _best_estimate(chart: Chart, start: int, length: int) -> float:
    first, last = span_choices(chart, start, length)
    best = WORST
    for number in range(first, last):
        choice = chart.choices[number]
        best = max(best, choice.estimate + choice.before[MONOTONE] + choice.after[MONOTONE])
    return best


@inline
def _stretch(futures: Futures, start: int, end: int, sentence_end: int) -> float:
    if end < sentence_end:
        return futures.holes[start, end - start]
    return futures.ends[start] if start < end else 0.0


@inline
def is_legal(hypothesis: Record, start: int, end: int, limit: int) -> bool:
    """For a span that starts at the gap or ends within the limit of it, so that the gap stays in reach."""
    overlaps = hypothesis.window >> (start - hypothesis.gap) & ((1 << end - start) - 1)
    return not overlaps and abs(start - hypothesis.end) <= limit


@inline
def cover(hypothesis: Record, start: int, end: int) -> tuple[int, int]:
    """The gap and window once the span is translated too."""
    window = hypothesis.window | ((1 << end - start) - 1) << (start - hypothesis.gap)
    advance = trailing_zeros(~window)
    return hypothesis.gap + advance, window >> advance


@inline
def future_after(futures: Futures, hypothesis: Record, start: int, end: int, sentence_end: int) -> float:
    """Splits the hole that the span lies in."""
    before = hypothesis.window & ((1 << start - hypothesis.gap) - 1)
    after = hypothesis.window >> (end - hypothesis.gap)
    left = hypothesis.gap + 64 - leading_zeros(before)
    right = end + trailing_zeros(after) if after else sentence_end
    parts = futures.holes[left, start - left] + _stretch(futures, end, right, sentence_end)
    return hypothesis.future - _stretch(futures, left, right, sentence_end) + parts


@inline
def orientation(previous_start: int, previous_end: int, start: int, end: int) -> int:
    if start == previous_end:
        return MONOTONE
    return SWAP if end == previous_start else JUMP
