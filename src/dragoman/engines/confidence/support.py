"""Finds a translation's words and phrases among those that something else offers for its source."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.parts import Parts
from dragoman.kernels.hashing import distinct, hash_rows
from dragoman.kernels.ragged import Array, Ragged, places_in_rows


class Grams(NamedTuple):
    """Runs of words, each within its segment."""

    starts: Array
    lengths: Array
    keys: Array

    @classmethod
    def of(cls, texts: Ragged, shortest: int, longest: int) -> "Grams":
        room = np.repeat(texts.lengths, texts.lengths) - places_in_rows(texts.lengths)
        starts, extra = np.nonzero(room[:, None] >= np.arange(shortest, longest + 1))
        runs = Ragged.gather(texts.values, starts, extra + shortest)
        return cls(starts, runs.lengths, keys_of(runs, texts.row_numbers()[starts]))


def keys_of(phrases: Ragged, segments: Array) -> Array:
    """The same phrase has another key in another segment."""
    return hash_rows(phrases) + segments.astype(np.uint64)


def gathered(how: np.ufunc, keys: Array, values: Array, wanted: Array) -> Array:
    """For each wanted key, the sum or the greatest of its values; 0 if it has none."""
    numbers, firsts = distinct(np.concatenate([wanted, keys]))
    return pooled(how, numbers[len(wanted) :], values, len(firsts))[numbers[: len(wanted)]]


def pooled(how: np.ufunc, places: Array, values: Array, size: int) -> Array:
    result = np.zeros(size)
    how.at(result, places, values.astype(np.float64))
    return result


def spread(how: np.ufunc, starts: Array, lengths: Array, values: Array, size: int) -> Array:
    """By position: the sum or the greatest of the values of the runs that cover it."""
    return pooled(how, np.repeat(starts, lengths) + places_in_rows(lengths), np.repeat(values, lengths), size)


def shared(texts: Ragged, others: Ragged, length: int) -> Array:
    """By position: whether it is in a run of that length which the segment's other text has too."""
    ours, theirs = (Grams.of(side, length, length) for side in (texts, others))
    return spread(np.maximum, ours.starts, ours.lengths, np.isin(ours.keys, theirs.keys), len(texts.values))


class PhraseSupport:
    """The pairs of a phrase table that have one side in a source, and the other in its translation."""

    def __init__(self, parts: Parts, sources: Ragged, targets: Ragged) -> None:
        self._options = options = parts.tables[0].look_up(sources)
        self._sizes = len(sources.values), len(targets.values)
        self._grams = Grams.of(targets, 1, int(options.words.lengths.max(initial=1)))
        self._keys = keys_of(options.words, sources.row_numbers()[options.starts])
        self._used = np.isin(self._keys, self._grams.keys)
        self._chances = np.exp(options.features[:, parts.scores.index("p(target|source)")])
        self._repeated = 1 + options.features[:, parts.scores.index("rarity")]  # 0 for a pair seen once

    def of_target(self) -> Iterator[tuple[str, Array]]:
        lengths, chances, repeated = self._options.lengths, self._chances, self._repeated
        yield "phrase length", np.log1p(self._covering(np.maximum, lengths))
        yield "phrase chance", self._covering(np.maximum, chances)
        yield "common phrase", self._covering(np.maximum, chances * repeated * (lengths > 1))
        yield "phrases", np.log1p(self._covering(np.add, chances * (repeated + 0.3)))

    def of_source(self) -> Iterator[tuple[str, Array]]:
        runs = self._options.starts, self._options.lengths
        offered, taken = (
            spread(np.add, *runs, chances, self._sizes[0])
            for chances in (self._chances, self._chances * self._used)
        )
        yield "phrases taken", taken / (offered + 0.3)
        yield "in no phrase", spread(np.maximum, *runs, runs[1], self._sizes[0]) <= 1

    def _covering(self, how: np.ufunc, values: Array) -> Array:
        starts, lengths, keys = self._grams
        by_gram = gathered(how, self._keys[self._used], values[self._used], keys)
        found = np.flatnonzero(by_gram)
        return spread(how, starts[found], lengths[found], by_gram[found], self._sizes[1])
