"""The phrase table. A row points into two arrays of words, which for a trained table are the texts."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import EMPTY_HASH, Hash, extend_hash, hash_items, home_slot, next_slot
from dragoman.kernels.jit import Record, inline, kernel, view
from dragoman.kernels.ragged import Array, Ragged, places_in_rows
from dragoman.search.options import Options

# Moses's four; minus one over the pair's count, with which the tuner discounts rare pairs; and, where some
# corpora count for less, the log of what the pair's occurrences count for on average.
SCORES = (
    "p(source|target)",
    "lex(source|target)",
    "p(target|source)",
    "lex(target|source)",
    "rarity",
    "trust",
)
ROW = np.dtype(
    [
        ("links", "u8"),  # as in `Options`
        ("source_start", "u4"),  # the rows of one source phrase are together and share this
        ("target_start", "u4"),
        ("counts", "u4", 3),  # of the target phrase, the source phrase and the pair; 0 where unknown
        ("reordering", "u4"),  # a row of `reorderings`, which has far fewer
        ("source_length", "u1"),
        ("target_length", "u1"),
    ]
)


class PhraseTable(NamedTuple):
    source_words: Array
    target_words: Array
    rows: Array
    scores: Array  # [row, score]: natural logs
    reorderings: Array
    slots: Array  # a hash table of each source phrase's first row, plus one
    longest: int
    offered: int  # how many of a source phrase's rows, which are best first, the search gets to weigh

    @classmethod
    def of(
        cls,
        source_words: Array,
        target_words: Array,
        rows: Array,
        scores: Array,
        reorderings: Array,
        offered: int,
    ) -> Self:
        firsts, longest = first_rows(rows), int(rows["source_length"].max(initial=1))
        slots = np.zeros(len(firsts) * 2 + 1, np.uint32)
        table = cls(source_words, target_words, rows, scores, reorderings, slots, longest, offered)
        _index(table, firsts)
        return table

    def over(self, source_words: Array, target_words: Array) -> Self:
        """Gives a table that is stored without words those of the texts that it was learnt from."""
        return (
            self
            if len(self.source_words)
            else self._replace(source_words=source_words, target_words=target_words)
        )

    def look_up(self, sentences: Ragged) -> Options:
        """The options for every span of the sentences that the table has. Their features are its scores."""
        found = np.zeros((2, len(sentences.values) * self.longest), np.int64)
        _find_spans(self, sentences, found[0], found[1])
        spans = np.flatnonzero(found[1])
        firsts, counts = found[:, spans]
        numbers = np.repeat(firsts, counts) + places_in_rows(counts)
        rows = self.rows.take(numbers)
        return Options(
            starts=np.repeat(spans // self.longest, counts),
            lengths=rows["source_length"].astype(np.int64),
            words=Ragged.gather(
                self.target_words, rows["target_start"], rows["target_length"].astype(np.int64)
            ),
            links=rows["links"].copy(),
            features=self.scores.take(numbers, axis=0),
            reordering=self.reorderings.take(rows["reordering"], axis=0),
        )


def first_rows(rows: Array) -> Array:
    """Where each source phrase's rows start."""
    starts, lengths = rows["source_start"], rows["source_length"]
    return np.flatnonzero(
        np.append(len(rows) > 0, (starts[1:] != starts[:-1]) | (lengths[1:] != lengths[:-1]))
    )


@view
def _source_phrase(table: PhraseTable, number: int) -> Array:
    start = table.rows[number].source_start
    return table.source_words[start : start + table.rows[number].source_length]


@inline
def _equal(one: Array, other: Array) -> bool:
    same = len(one) == len(other)
    for position in range(len(one) if same else 0):
        same &= one[position] == other[position]
    return same


@inline
def _same_source(one: Record, other: Record) -> bool:
    return one.source_start == other.source_start and one.source_length == other.source_length


@inline
def _find(table: PhraseTable, phrase: Array, key: Hash) -> tuple[int, int]:
    """The phrase's first row and how many it has."""
    slot = home_slot(key, len(table.slots))
    while table.slots[slot]:
        first = last = table.slots[slot] - 1
        if _equal(_source_phrase(table, first), phrase):
            end = min(first + table.offered, len(table.rows))
            while last < end and _same_source(table.rows[first], table.rows[last]):
                last += 1
            return first, last - first
        slot = next_slot(slot, len(table.slots))
    return 0, 0


@kernel
def _find_spans(table: PhraseTable, sentences: Ragged, firsts: Array, counts: Array) -> None:
    for sentence in range(len(sentences.offsets) - 1):
        last = sentences.offsets[sentence + 1]
        for start in range(sentences.offsets[sentence], last):
            key = EMPTY_HASH
            for end in range(start + 1, min(start + table.longest, last) + 1):
                key, span = (
                    extend_hash(key, sentences.values[end - 1]),
                    start * table.longest + end - start - 1,
                )
                firsts[span], counts[span] = _find(table, sentences.values[start:end], key)


@kernel
def _index(table: PhraseTable, firsts: Array) -> None:
    for first in firsts:
        slot = home_slot(hash_items(_source_phrase(table, first)), len(table.slots))
        while table.slots[slot]:
            slot = next_slot(slot, len(table.slots))
        table.slots[slot] = first + 1
