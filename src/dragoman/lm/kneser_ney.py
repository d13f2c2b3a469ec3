"""Interpolated modified Kneser-Ney estimation (Chen and Goodman 1998)."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import distinct, pair_keys
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.ngrams import Level
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, END, UNKNOWN

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)


class _Counted(NamedTuple):
    words: Array
    contexts: Array
    suffixes: Array
    counts: Array


def estimate(sentences: Ragged, vocabulary_size: int, order: int, progress: Progress) -> list[Level]:
    progress.expect(2 * order)
    counted = []
    for level in _count(sentences, vocabulary_size, order):
        counted.append(level)
        progress.advance()
    levels: list[Level] = []
    known = counted[0].counts > 0
    known[UNKNOWN] = True
    lower = np.array([1 / known.sum()])
    fallbacks = []
    for length, (words, contexts, suffixes, counts) in enumerate(counted, 1):
        if length < order:
            # Below the top, an n-gram counts the words that it follows, unless it starts with <s>.
            followed = np.bincount(counted[length].suffixes, minlength=len(counts))
            counts = np.where(followed > 0, followed, counts)
        discounts = _discounts(counts)
        if discounts is None:
            fallbacks.append(str(length))
        discounted = np.array(discounts or FALLBACK_DISCOUNTS)[np.minimum(counts, 3)]
        totals = np.bincount(contexts, counts, len(lower))
        spare = np.divide(
            np.bincount(contexts, discounted, len(lower)), totals, np.ones(len(lower)), where=totals > 0
        )
        if levels:
            np.log(spare, out=levels[-1].backoffs, casting="same_kind")
        lower = (counts - discounted) / np.maximum(totals, 1)[contexts] + spare[contexts] * lower[suffixes]
        levels.append(
            Level(
                words, contexts, suffixes, np.log(lower).astype(np.float32), np.zeros(len(words), np.float32)
            )
        )
        progress.advance()
    levels[0].scores[~known], levels[0].scores[BEGIN] = -np.inf, 0
    if fallbacks:
        orders = ", ".join(fallbacks)
        progress.note(
            f"the text is too small or repetitive to fit discounts for order {orders}; using standard ones"
        )
    return levels


def _count(sentences: Ragged, vocabulary_size: int, order: int) -> Iterator[_Counted]:
    """Numbers the n-grams of each length through the numbers of those one shorter."""
    text = with_markers(sentences).values
    ends = np.flatnonzero(text != BEGIN).astype(np.int32)  # where the n-grams of this length end
    zeros = np.zeros(vocabulary_size, np.int32)
    unigrams = np.arange(vocabulary_size, dtype=np.int32)
    yield _Counted(unigrams, zeros, zeros, np.bincount(text[ends], minlength=vocabulary_size))
    shorter = text.copy()
    for length in range(2, order + 1):
        words, contexts = text[ends], shorter[ends - 1]
        numbers, firsts = distinct(pair_keys(contexts, words))
        yield _Counted(words[firsts], contexts[firsts], shorter[ends[firsts]], np.bincount(numbers))
        shorter[ends] = numbers
        ends = ends[text[ends - (length - 1)] != BEGIN]


def with_markers(sentences: Ragged) -> Ragged:
    """The sentences between <s> and </s>."""
    marked = Ragged.from_lengths(
        np.zeros(len(sentences.values) + 2 * sentences.rows, np.int32), sentences.lengths + 2
    )
    marked.values[marked.offsets[:-1]], marked.values[marked.offsets[1:] - 1] = BEGIN, END
    marked.values[marked.values == 0] = sentences.values
    return marked


def _discounts(counts: Array) -> list[float] | None:
    """What to take from counts of 0, 1, 2, and 3 or more; None where the closed form has no answer."""
    seen = np.bincount(np.minimum(counts, 5), minlength=6).tolist()
    if not all(seen[1:4]):
        return None
    ratio = seen[1] / (seen[1] + 2 * seen[2])
    discounts = [count - (count + 1) * ratio * seen[count + 1] / seen[count] for count in (1, 2, 3)]
    return [0.0, *discounts] if min(discounts) > 0 else None
