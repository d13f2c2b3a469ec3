"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998), with pruning by count."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.counting import Counted, count_ngrams
from dragoman.lm.ngrams import Level
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, END, UNKNOWN

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


class Pruning(NamedTuple):
    """What to leave out. Its probability goes to the shorter n-grams."""

    thresholds: Sequence[int] = (0,)  # by length, never falling: the highest count to drop. The last repeats.
    allowed: Array | None = None  # by word: whether n-grams may hold it


def estimate(
    sentences: Ragged,
    vocabulary_size: int,
    order: int,
    progress: Progress,
    pruning: Pruning | None = None,
    quiet: bool = False,
) -> list[Level]:
    """`quiet` is for tokens other than words, whose counts often allow no discounts to be fitted."""
    progress.expect(2 * order)
    counted = []
    for ngrams in count_ngrams(with_markers(sentences).values, vocabulary_size, order):
        counted.append(ngrams)
        progress.advance()
    kept = list(_survivors(counted, pruning or Pruning()))
    levels: list[Level] = []
    fallbacks = []
    lower = np.array([1 / (kept[0].sum() - 1)], np.float32)  # <s> is never predicted
    for length, keep in enumerate(kept, 1):
        ngrams = counted.pop(0)
        if counted:
            ngrams = _with_continuation_counts(ngrams, counted[0])
        discounts = _discounts(ngrams.counts)
        if discounts is None:
            fallbacks.append(str(length))
        lower, backoffs = _smooth(ngrams, keep, np.array(discounts or FALLBACK_DISCOUNTS), lower)
        if levels:
            np.log(backoffs, out=levels[-1].backoffs)
        levels.append(Level(*ngrams[:3], np.log(lower), np.zeros(len(lower), np.float32)))
        progress.advance()
    levels[0].scores[~kept[0]], levels[0].scores[BEGIN] = -np.inf, 0
    if fallbacks and not quiet:
        orders = ", ".join(fallbacks)
        progress.note(
            f"the text is too small or repetitive to fit discounts for order {orders}; using standard ones"
        )
    return levels if all(keep.all() for keep in kept[1:]) else list(_pruned(levels, kept))


def with_markers(sentences: Ragged) -> Ragged:
    """The sentences between <s> and </s>."""
    marked = Ragged.from_lengths(
        np.zeros(len(sentences.values) + 2 * sentences.rows, np.int32), sentences.lengths + 2
    )
    marked.values[marked.offsets[:-1]], marked.values[marked.offsets[1:] - 1] = BEGIN, END
    marked.values[marked.values == 0] = sentences.values
    return marked


def _survivors(counted: Sequence[Counted], pruning: Pruning) -> Iterator[Array]:
    """For each length, which n-grams stay. So do their contexts and suffixes, which are no rarer."""
    keep = counted[0].counts > pruning.thresholds[0]
    if pruning.allowed is not None:
        keep &= pruning.allowed
    keep[[UNKNOWN, BEGIN, END]] = True
    yield keep
    for length, ngrams in enumerate(counted[1:], 2):
        below, keep = keep, ngrams.counts > pruning.thresholds[:length][-1]
        if pruning.allowed is not None:
            keep &= below[ngrams.contexts] & below[ngrams.suffixes]
        yield keep


def _with_continuation_counts(ngrams: Counted, longer: Counted) -> Counted:
    """Below the top, an n-gram counts the words that it follows, unless it starts with <s>."""
    followed = np.zeros(len(ngrams.counts), np.int32)
    np.add.at(followed, longer.suffixes, np.int32(1))
    return ngrams._replace(counts=np.where(followed > 0, followed, ngrams.counts))


def _discounts(counts: Array) -> list[float] | None:
    """What to take from counts of 0, 1, 2, and 3 or more; None where the closed form has no answer."""
    seen = [int(np.count_nonzero(counts == count)) for count in range(5)]
    if not all(seen[1:4]):
        return None
    ratio = seen[1] / (seen[1] + 2 * seen[2])
    discounts = [count - (count + 1) * ratio * seen[count + 1] / seen[count] for count in (1, 2, 3)]
    return [0.0, *discounts] if min(discounts) > 0 else None


def _smooth(ngrams: Counted, keep: Array, discounts: Array, lower: Array) -> tuple[Array, Array]:
    """The n-grams' probabilities and their contexts' back-off weights, from the probabilities below."""
    probabilities, backoffs = np.empty(len(keep), np.float32), np.empty(len(lower), np.float32)
    _interpolate(ngrams, keep, discounts, lower, np.zeros((len(lower), 2)), probabilities, backoffs)
    return probabilities, backoffs


@kernel
def _interpolate(
    ngrams: Counted, keep: Array, discounts: Array, lower: Array, sums: Array, result: Array, backoffs: Array
) -> None:
    """`sums` is scratch: for each context, its count and how much of that is spared for backing off."""
    _, contexts, suffixes, counts = ngrams
    for row in range(len(counts)):
        sums[contexts[row], 0] += counts[row]
        sums[contexts[row], 1] += discounts[min(counts[row], 3)] if keep[row] else counts[row]
    for context in range(len(backoffs)):
        backoffs[context] = sums[context, 1] / sums[context, 0] if sums[context, 0] else 1
    for row in range(len(counts)):
        own = (counts[row] - discounts[min(counts[row], 3)]) / max(sums[contexts[row], 0], 1)
        result[row] = own + backoffs[contexts[row]] * lower[suffixes[row]]


def _pruned(levels: Sequence[Level], kept: Sequence[Array]) -> Iterator[Level]:
    yield levels[0]
    rows = levels[0].words  # the new row of each n-gram of the level below
    for level, keep in zip(levels[1:], kept[1:], strict=True):
        chosen = np.flatnonzero(keep)
        words, contexts, suffixes, scores, backoffs = (column[chosen] for column in level)
        yield Level(words, rows[contexts], rows[suffixes], scores, backoffs)
        rows = np.cumsum(keep, dtype=np.int32) - 1
