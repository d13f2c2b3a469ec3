"""Rows of unequal length in two flat arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from dragoman.kernels.jit import kernel, view

Array = NDArray[Any]


class Ragged(NamedTuple):
    """Row `k` is `values[offsets[k]:offsets[k + 1]]`."""

    values: Array
    offsets: Array  # int64, from 0

    @classmethod
    def from_lengths(cls, values: Array, lengths: Array) -> Self:
        offsets = np.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=offsets[1:])
        return cls(values, offsets)

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[int]], dtype: DTypeLike = np.int32) -> Self:
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls.from_lengths(np.fromiter(chain.from_iterable(rows), dtype), lengths)

    @classmethod
    def of_singles(cls, values: Array) -> Self:
        """A row for each value."""
        return cls(values, np.arange(len(values) + 1))

    @classmethod
    def from_strings(cls, strings: Iterable[str]) -> Self:
        """A row of UTF-8 for each string."""
        rows = [string.encode(errors="surrogatepass") for string in strings]
        lengths = np.fromiter(map(len, rows), np.int64, len(rows))
        return cls.from_lengths(np.frombuffer(bytearray().join(rows), np.uint8), lengths)

    @classmethod
    def gather(cls, values: Array, starts: Array, lengths: Array) -> Self:
        """A row for each run of `values`."""
        rows = cls.from_lengths(np.empty(int(lengths.sum()), values.dtype), lengths)
        _copy_runs(values, starts.astype(np.int64, copy=False), rows.values, rows.offsets)
        return rows

    @classmethod
    def concatenate(cls, parts: Sequence["Ragged"]) -> Self:
        values = np.concatenate([part.values for part in parts])
        return cls.from_lengths(values, np.concatenate([part.lengths for part in parts]))

    @property
    def rows(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> Array:
        return self.offsets[1:] - self.offsets[:-1]

    def row_numbers(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(self.rows, dtype=np.int32), self.lengths)

    def with_values(self, values: Array) -> "Ragged":
        return Ragged(values, self.offsets)

    def take(self, rows: Array) -> "Ragged":
        starts = self.offsets[rows]
        return Ragged.gather(self.values, starts, self.offsets[rows + 1] - starts)

    def cut(self, rows: slice) -> "Ragged":
        offsets = self.offsets[rows.start : rows.stop + 1]
        return Ragged(self.values[offsets[0] : offsets[-1]], offsets - offsets[0])

    def joined(self, runs: "Ragged") -> "Ragged":
        """For each row of `runs`, the rows that it lists, end to end."""
        parts = self.take(runs.values)
        return Ragged(parts.values, parts.offsets[runs.offsets])

    def where(self, kept: Array) -> "Ragged":
        """The same rows, with only some of the values."""
        return Ragged(self.values[kept], np.append(0, np.cumsum(kept))[self.offsets])

    def sums(self) -> Array:
        """Of each row, none of which is empty."""
        return np.add.reduceat(self.values, self.offsets[:-1])

    def lists(self) -> list[list[Any]]:
        values = self.values.tolist()
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def strings(self) -> list[str]:
        data = self.values.tobytes()
        return [data[a:b].decode(errors="surrogatepass") for a, b in pairwise(self.offsets.tolist())]


class GrowingArray:
    """Joins arrays as they come. It grows in place, where `np.concatenate` would need twice the memory."""

    def __init__(self) -> None:
        self._bytes, self._length, self._sample = bytearray(), 0, np.empty(0)

    def __len__(self) -> int:
        return self._length

    def extend(self, part: Array) -> None:
        self._bytes += part.tobytes()
        self._length, self._sample = self._length + len(part), part[:0].copy()

    def array(self) -> Array:
        return np.frombuffer(self._bytes, self._sample.dtype).reshape(-1, *self._sample.shape[1:])


def places_in_rows(lengths: Array) -> Array:
    """0, 1, 2 and so on, starting again for each row."""
    return np.arange(lengths.sum()) - np.repeat(np.cumsum(lengths) - lengths, lengths)


def group(labels: Array, groups: int) -> Ragged:
    """The positions that have each label, in order: a counting sort."""
    grouped = Ragged.from_lengths(np.empty(len(labels), np.int32), np.bincount(labels, minlength=groups))
    _scatter_positions(labels.astype(np.int32, copy=False), grouped.offsets[:-1].copy(), grouped.values)
    return grouped


def heaviest(labels: Array, weights: Array, groups: int) -> Array:
    """For each label, the first position that has its greatest weight, or 0 if none has the label."""
    best = np.zeros(groups, np.int32)
    order = np.argsort(-weights, kind="stable")
    used, firsts = np.unique(labels[order], return_index=True)
    best[used] = order[firsts]
    return best


@view
def row(ragged: Ragged, number: int) -> Array:
    return ragged.values[ragged.offsets[number] : ragged.offsets[number + 1]]


@kernel
def _copy_runs(values: Array, starts: Array, copies: Array, offsets: Array) -> None:
    for run in range(len(starts)):
        for step in range(offsets[run + 1] - offsets[run]):
            copies[offsets[run] + step] = values[starts[run] + step]


@kernel
def _scatter_positions(labels: Array, free: Array, positions: Array) -> None:
    for position in range(len(labels)):
        positions[free[labels[position]]] = position
        free[labels[position]] += 1
