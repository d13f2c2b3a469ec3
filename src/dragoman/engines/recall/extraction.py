"""The phrase pairs of an example whose source side a request has too."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.engines.hints import HINT
from dragoman.engines.recall.examples import Example
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.search.options import LINKED_WORDS
from dragoman.text.segments import Kind

_MOST_A_TOKEN = 4 * LINKED_WORDS  # phrases of one example that can start at a token
_LOOSE_WORDS = 2  # with no link, that a phrase may take at each end


class _Pairings(NamedTuple):
    """A row for each example."""

    asked: Ragged  # its request's tokens
    keys: Ragged
    carried: Ragged
    links: Ragged  # three numbers for each


class _Reach(NamedTuple):
    """By token: the first and last on the other side that it is linked to."""

    lows: Array
    highs: Array


def shared_phrases(asked: Ragged, examples: Sequence[Example]) -> Array:
    """`asked` has each example's request. In the result, `example` counts through them all."""
    columns = (
        [example.keys for example in examples],
        [example.carried for example in examples],
        [example.links.ravel() for example in examples],
    )
    pairings = _Pairings(
        asked, *(Ragged.from_lengths(np.concatenate(own), np.array(list(map(len, own)))) for own in columns)
    )
    source, target = (
        _Reach(*np.empty((2, side.lengths.max() + 1), np.int32)) for side in (pairings.keys, pairings.carried)
    )
    phrases = np.empty(_MOST_A_TOKEN * len(asked.values), HINT)
    return phrases[: _extract(pairings, source, target, phrases)].copy()


@inline
def _measure(links: Array, side: int, reach: _Reach) -> None:
    reach.lows[:], reach.highs[:] = 1 << 30, -1
    for link in range(0, len(links), 3):
        own, other = links[link + side], links[link + 1 - side]
        reach.lows[own], reach.highs[own] = min(reach.lows[own], other), max(reach.highs[own], other)


@inline
def _is_carried(key: int) -> bool:
    return Kind.NUMBER.value <= key <= Kind.TAG.value


@inline
def _is_consistent(
    keys: Array, carried: Array, target: _Reach, first: int, last: int, low: int, high: int
) -> bool:
    """No word is linked outside, and numbers and placeholders pair up."""
    balance = 0
    for word in range(low, high):
        if target.lows[word] < first or target.highs[word] >= last:
            return False
        if carried[word]:
            if target.lows[word] != target.highs[word] or keys[target.lows[word]] != carried[word]:
                return False
            balance += 1 << target.lows[word] - first
    for word in range(first, last):
        balance -= _is_carried(keys[word]) << word - first
    return balance == 0


@inline
def _link_bits(links: Array, first: int, last: int, low: int) -> np.uint64:
    bits = np.uint64(0)
    for link in range(0, len(links), 3):
        if first <= links[link] < last:
            bits |= np.uint64(1) << np.uint64((links[link + 1] - low) * LINKED_WORDS + links[link] - first)
    return bits


@inline
def _surprises(links: Array, source: _Reach, target: _Reach, first: int, last: int) -> int:
    """The news in those of these source words that have one counterpart."""
    count = 0
    for link in range(0, len(links), 3):
        word, other = links[link], links[link + 1]
        alone = source.lows[word] == source.highs[word] and target.lows[other] == target.highs[other]
        count += links[link + 2] * (first <= word < last and alone)
    return count


@inline
def _loose(carried: Array, target: _Reach, word: int, step: int) -> int:
    count = 0
    while count < _LOOSE_WORDS and 0 <= word < len(carried) and target.highs[word] < 0 and not carried[word]:
        count, word = count + 1, word + step
    return count


@inline
def _run(asked: Array, keys: Array, start: int, first: int) -> tuple[int, int]:
    """How far the two are alike before these tokens, and from them on."""
    before = after = 0
    while before < min(start, first, LINKED_WORDS) and asked[start - 1 - before] == keys[first - 1 - before]:
        before += 1
    while (
        after < min(len(asked) - start, len(keys) - first, 2 * LINKED_WORDS)
        and asked[start + after] == keys[first + after]
    ):
        after += 1
    return before, after


@inline
def _phrases_from(
    pairings: _Pairings,
    example: int,
    start: int,
    first: int,
    source: _Reach,
    target: _Reach,
    phrases: Array,
    count: int,
) -> int:
    """A word with no link comes along only on a side where the request goes on as the example does."""
    asked, keys, carried = (
        row(pairings.asked, example),
        row(pairings.keys, example),
        row(pairings.carried, example),
    )
    (before, after), low, high = _run(asked, keys, start, first), 1 << 30, -1
    for length in range(1, min(after, LINKED_WORDS) + 1):
        last = first + length
        low, high = min(low, source.lows[last - 1]), max(high, source.highs[last - 1] + 1)
        if not 0 < high - low <= LINKED_WORDS or not _is_consistent(
            keys, carried, target, first, last, low, high
        ):
            continue
        left = _loose(carried, target, low - 1, -1) if before or start == first == 0 else 0
        ends = start + length == len(asked) and last == len(keys)
        right = _loose(carried, target, high, 1) if after > length or ends else 0
        for wider in range(low - left, low + 1, max(left, 1)):
            for longer in range(high, high + right + 1, max(right, 1)):
                if longer - wider <= LINKED_WORDS:
                    phrase, count = phrases[count], count + 1
                    phrase.start, phrase.end, phrase.example = start, start + length, example
                    phrase.low, phrase.high, phrase.bonus = wider, longer, before + after
                    phrase.novelty = _surprises(row(pairings.links, example), source, target, first, last)
                    phrase.links = _link_bits(row(pairings.links, example), first, last, wider)
    return count


@kernel
def _extract(pairings: _Pairings, source: _Reach, target: _Reach, phrases: Array) -> int:
    """Each token is matched where the two are alike for longest. That length is left in `bonus`."""
    count = 0
    for example in range(len(pairings.asked.offsets) - 1):
        asked, keys = row(pairings.asked, example), row(pairings.keys, example)
        _measure(row(pairings.links, example), 0, source)
        _measure(row(pairings.links, example), 1, target)
        for start in range(len(asked)):
            best, longest = -1, 0
            for first in range(len(keys)):
                if keys[first] == asked[start]:
                    before, after = _run(asked, keys, start, first)
                    if before + after > longest:
                        best, longest = first, before + after
            if longest:
                count = _phrases_from(pairings, example, start, best, source, target, phrases, count)
    return count
