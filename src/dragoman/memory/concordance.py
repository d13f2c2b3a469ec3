"""The stored pairs that have some words in a row, on one side."""

from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dragoman.kernels.ragged import Array
from dragoman.memory.holdings import Holding
from dragoman.memory.keys import Keys
from dragoman.text.orthography import Orthography
from dragoman.text.segments import Segment
from dragoman.text.tokens import count_as_words

_BLOCK = 4000  # postings read at once, so that a common word costs no more than a rare one


def rows_with(holding: Holding, phrase: Array) -> Iterator[Array]:
    """The last first. Only the rows with the phrase's rarest word are read."""
    shelf = holding.shelf
    starts, ends = shelf.by_word.ranges(phrase)
    rarest = (ends - starts).argmin()
    postings = shelf.by_word.rows.values[starts[rarest] : ends[rarest]][::-1]
    for first in range(0, len(postings), _BLOCK):
        rows = np.unique(postings[first : first + _BLOCK])
        rows = rows[holding.usable[rows]]
        words = shelf.words.take(rows)
        owners, found = words.row_numbers(), _starts(words.values, phrase)
        yield rows[np.unique(owners[found][owners[found] == owners[found + len(phrase) - 1]])][::-1]


def hits(segments: Sequence[Segment], orthography: Orthography, phrase: Array) -> list[list[range]]:
    """For each segment, the runs of tokens that are the phrase."""
    tokens = orthography.tokens(segments)
    keys, wordlike = Keys.of((), tokens), tokens.piece_ids.with_values(count_as_words(tokens.kinds))
    found = []
    for words, chosen in zip(keys.words.lists(), wordlike.lists(), strict=True):
        places = list(compress(range(len(chosen)), chosen))
        starts = _starts(np.array(words), phrase).tolist()
        found.append([range(places[start], places[start + len(phrase) - 1] + 1) for start in starts])
    return found


def _starts(words: Array, phrase: Array) -> Array:
    if len(words) < len(phrase):
        return np.zeros(0, np.int64)
    return np.flatnonzero((sliding_window_view(words, len(phrase)) == phrase).all(axis=1))
