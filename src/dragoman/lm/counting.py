"""Counts a text's n-grams, numbering those of each length through the numbers of those one shorter."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import ABSENT, Numbering, pair_key
from dragoman.kernels.jit import kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array
from dragoman.text.vocabulary import BEGIN

_LOOKAHEAD = 16
_NONE, _UNIQUE, _HASHED = range(3)  # the n-gram that ends at a position


class Counted(NamedTuple):
    """The n-grams of one length, as in a `Level`."""

    words: Array
    contexts: Array
    suffixes: Array
    counts: Array


def count_ngrams(text: Array, vocabulary_size: int, order: int) -> Iterator[Counted]:
    """From the unigrams up. Each sentence of the text is between <s> and </s>."""
    zeros, counts = np.zeros(vocabulary_size, np.int32), np.bincount(text, minlength=vocabulary_size)
    repeated, counts[BEGIN] = counts > 1, 0
    yield Counted(np.arange(vocabulary_size, dtype=np.int32), zeros, zeros, counts.astype(np.int32))
    rows = text.copy()  # by position: the n-gram that ends there
    kinds, keys = np.zeros(len(text), np.uint8), np.empty(len(text), np.uint64)
    for _ in range(1, order):
        hashed, unique = _make_keys(text, rows, repeated, kinds, keys)
        numbering = Numbering(hashed // 2)
        numbers = numbering.add(keys[:hashed])
        level = Counted(*(np.zeros(numbering.size + unique, np.int32) for _ in Counted._fields))
        _list_ngrams(text, rows, kinds, numbers, numbering.size, level)
        repeated = np.append(level.counts > 1, False)  # the last answers for ABSENT
        yield level


@kernel
def _make_keys(text: Array, rows: Array, repeated: Array, kinds: Array, keys: Array) -> tuple[int, int]:
    """An n-gram whose context or suffix occurs once does too, and needs no key. Most long ones are such."""
    hashed = unique = 0
    for end in range(1, len(text)):
        context, suffix = rows[end - 1], rows[end]
        exists = (context != ABSENT) & (text[end] != BEGIN)
        may_repeat = exists & repeated[context] & repeated[suffix]
        kinds[end], keys[hashed] = np.int64(exists) + may_repeat, pair_key(context, text[end])
        hashed += may_repeat
        unique += exists != may_repeat
    return hashed, unique


@kernel
def _list_ngrams(text: Array, rows: Array, kinds: Array, numbers: Array, free: int, level: Counted) -> None:
    """Unique n-grams take the rows from `free` on. `rows` moves on to this level."""
    hashed = seen = 0
    suffix = ABSENT
    for end in range(len(text)):
        context, suffix, row = suffix, rows[end], ABSENT
        if kinds[end] == _HASHED:
            prefetch(level.counts, numbers[min(hashed + _LOOKAHEAD, len(numbers) - 1)])
            row, hashed = numbers[hashed], hashed + 1
        elif kinds[end] == _UNIQUE:
            row, free = free, free + 1
        rows[end] = row
        if row != ABSENT:
            level.counts[row] += 1
            if row >= seen:
                level.words[row], level.contexts[row], level.suffixes[row] = text[end], context, suffix
                seen += kinds[end] == _HASHED
