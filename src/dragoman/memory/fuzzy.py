"""The segments with the highest edit similarity to a query. The search is exact.

A segment that is similar enough shares one of the query's rarest words, so only their postings are read.
Counting a few more rules out most of those, a bag of words nearly all the rest, and few are compared in full.
"""

import math
from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.memory.shelf import Shelf

_EXTRA_WORDS, _CHEAP_POSTINGS = 3, 2000
_BAG = 1 << 12
_ROUNDING = 1e-9


class Found(NamedTuple):
    """[query, rank]: the most similar first, and of equals the last. A row of -1 is none."""

    rows: Array
    similarities: Array


class _Queries(NamedTuple):
    words: Ragged
    starts: Array  # of the postings of each query's words, the rarest first
    ends: Array


class _Scratch(NamedTuple):
    counts: Array  # by row
    touched: Array
    bag: Array
    distances: Array


def most_similar(shelf: Shelf, usable: Array, queries: Ragged, least: float, most: int) -> Found:
    """Similarity is 1 less the word-level edit distance over the longer length. `usable` is by row."""
    starts, ends = shelf.by_word.ranges(queries.values)
    order, rows = np.lexsort((starts, ends - starts, queries.row_numbers())), shelf.words.rows
    found = Found(np.full((queries.rows, most), -1, np.int32), np.zeros((queries.rows, most)))
    scratch = _Scratch(
        np.zeros(rows, np.uint16),
        np.empty(rows + 1, np.int32),
        np.zeros(_BAG, np.uint8),
        np.empty(queries.lengths.max(initial=0) + 1, np.int32),
    )
    _search(
        shelf.words,
        shelf.by_word.rows.values,
        usable,
        _Queries(queries, starts[order], ends[order]),
        least,
        scratch,
        found,
    )
    return found


def similarity(one: Array, other: Array) -> float:
    return _similarity_of(one, other, np.empty(len(one) + 1, np.int32))


@kernel
def _similarity_of(query: Array, words: Array, distances: Array) -> float:
    return _similarity(query, words, distances)


@inline
def _similarity(query: Array, words: Array, distances: Array) -> float:
    for place in range(len(query) + 1):
        distances[place] = place
    for word in words:
        diagonal = distances[0]
        distances[0] += 1
        for place in range(len(query)):
            best = min(diagonal + (query[place] != word), min(distances[place], distances[place + 1]) + 1)
            diagonal, distances[place + 1] = distances[place + 1], best
    return 1 - distances[len(query)] / max(len(query), len(words), 1)


@inline
def _count(postings: Array, queries: _Queries, query: int, needed: int, scratch: _Scratch) -> tuple[int, int]:
    """Counts the rarest words in each row. Returns how many rows have any, and how many words are left."""
    first, last = queries.words.offsets[query], queries.words.offsets[query + 1]
    place, touched, read = first, 0, 0
    while place < last:
        start, end, extra = queries.starts[place], queries.ends[place], needed - (last - place)
        if extra > _EXTRA_WORDS or (extra > 0 and end - start > max(read, _CHEAP_POSTINGS)):
            break
        times = 1
        while (
            place + times < last
            and queries.starts[place + times] == start
            and queries.ends[place + times] == end
        ):
            times += 1
        for entry in range(start, end):
            number = np.uint32(postings[entry])
            if entry - times < start or postings[entry - times] != number:
                scratch.touched[touched] = number
                touched += scratch.counts[number] == 0
                scratch.counts[number] += 1
        place, read = place + times, read + end - start
    return touched, last - place


@inline
def _in_bag(words: Array, bag: Array) -> int:
    shared = 0
    for word in words:
        shared += bag[word % _BAG]
    return shared


@inline
def _admit(rows: Array, similarities: Array, number: int, value: float) -> None:
    for place in range(len(rows) - 1, -1, -1):
        if value < similarities[place] or (value == similarities[place] and number < rows[place]):
            break
        if place + 1 < len(rows):
            rows[place + 1], similarities[place + 1] = rows[place], similarities[place]
        rows[place], similarities[place] = number, value


@kernel
def _search(
    texts: Ragged,
    postings: Array,
    usable: Array,
    queries: _Queries,
    least: float,
    scratch: _Scratch,
    found: Found,
) -> None:
    for query in range(len(found.rows)):
        asked, best = row(queries.words, query), found.similarities[query]
        needed = max(math.ceil(least * len(asked) - _ROUNDING), 1)
        touched, left = _count(postings, queries, query, needed, scratch)
        for word in asked:
            scratch.bag[word % _BAG] = 1
        for number in scratch.touched[:touched]:
            possible, scratch.counts[number] = scratch.counts[number] + left, 0
            if possible >= needed and usable[number]:
                words, floor = row(texts, number), max(least, best[-1]) - _ROUNDING
                wanted = floor * max(len(asked), len(words))
                hopeful = min(possible, len(words)) >= wanted and _in_bag(words, scratch.bag) >= wanted
                value = _similarity(asked, words, scratch.distances) if hopeful else -1.0
                if value >= floor:
                    _admit(found.rows[query], best, number, value)
        for word in asked:
            scratch.bag[word % _BAG] = 0
