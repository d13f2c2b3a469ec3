"""Models in which each word picks its source on its own: IBM Models 1 and 2, and the diagonal model."""

import math
from collections.abc import Sequence

import numpy as np

from dragoman.align.words.components import Placement, Posteriors
from dragoman.align.words.grid import Bitext, Grids, add_counts, grid_row
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, places_in_rows, row


class Model1(Placement):
    """Any word of the other sentence, or none, is as likely a source as any other (Brown et al. 1993)."""

    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        posteriors = _normalised(grids, cells, nulls)
        posteriors.scores[:] -= grids.emitted.lengths * np.log(grids.given.lengths + 1)
        return posteriors


class Model2(Placement):
    """A probability for each source position, given the word's position and both lengths."""

    def __init__(self, bitext: Bitext, direction: int, earlier: Sequence[Placement]) -> None:
        given, emitted = (bitext.sides[side].words.lengths for side in (direction, 1 - direction))
        self._shapes = np.unique(pair_keys(given, emitted))
        widths, heights = (self._shapes >> 32).astype(np.int64) + 1, self._shapes.astype(np.int32)
        # Each shape has a block like a grid, and then the empty word's entry for each row.
        self._sizes = widths * heights
        self._starts = np.cumsum(self._sizes) - self._sizes
        places, block_widths = places_in_rows(self._sizes), np.repeat(widths - 1, self._sizes)
        grid_sizes = np.repeat(self._sizes - heights, self._sizes)
        rows = np.where(places < grid_sizes, places // block_widths, places - grid_sizes)
        self._rows = np.repeat(np.cumsum(heights) - heights, self._sizes) + rows
        self.values = {"positions": (1 / (block_widths + 1)).astype(np.float32)}
        self._counts = np.zeros_like(self.values["positions"])

    def keys(self, name: str) -> Array:
        shapes = np.repeat(self._shapes >> 16 | self._shapes & 0xFFFF, self._sizes)
        return pair_keys(shapes, places_in_rows(self._sizes))

    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        heights, sizes = grids.emitted.lengths, np.diff(grids.offsets)
        starts = self._starts[np.searchsorted(self._shapes, pair_keys(grids.given.lengths, heights))]
        entries = [
            np.repeat(s, n) + places_in_rows(n) for s, n in ((starts, sizes), (starts + sizes, heights))
        ]
        priors = self.values["positions"]
        posteriors = _normalised(grids, cells * priors[entries[0]], nulls * priors[entries[1]])
        return posteriors._replace(evidence=list(zip(entries, posteriors[:2], strict=True)))

    def collect(self, grids: Grids, evidence: list[tuple[Array, Array]]) -> None:
        for entries, amounts in evidence:
            add_counts(entries.astype(np.int32), amounts, self._counts)

    def maximise(self) -> None:
        counts = self._counts + 1e-9  # so that no position becomes impossible for new sentences
        self.values["positions"] = (counts / np.bincount(self._rows, counts)[self._rows]).astype(np.float32)
        self._counts[:] = 0


class Diagonal(Placement):
    """Model 2 with a fixed prior that favours the diagonal (Dyer, Chahuneau and Smith 2013)."""

    NULL_PROBABILITY = 0.08
    TENSION = 4.0  # fitting it to the corpus raises it, and the error rate with it

    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        # Rows that lie close get scalar loops, which round differently: padding keeps all chunks alike.
        scratch = np.empty((3, grids.given.lengths.max() + 64), np.float32)
        _favour_diagonal(grids, cells, self.TENSION, 1 - self.NULL_PROBABILITY, scratch)
        return _normalised(grids, cells, nulls * np.float32(self.NULL_PROBABILITY))


def _normalised(grids: Grids, cells: Array, nulls: Array) -> Posteriors:
    totals = np.empty(len(nulls), np.float32)
    _normalise(grids, cells, nulls, totals)
    return Posteriors(cells, nulls, Ragged(np.log(totals, dtype=np.float64), grids.emitted.offsets).sums())


@kernel
def _normalise(grids: Grids, cells: Array, nulls: Array, totals: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        first = grids.emitted.offsets[pair]
        for j in range(grids.emitted.offsets[pair + 1] - first):
            line, total = grid_row(cells, grids, pair, j), nulls[first + j]
            for i in range(len(line)):
                total += line[i]
            scale = np.float32(1) / total
            for i in range(len(line)):
                line[i] *= scale
            nulls[first + j], totals[first + j] = nulls[first + j] * scale, total


@kernel
def _favour_diagonal(grids: Grids, cells: Array, tension: float, mass: float, scratch: Array) -> None:
    """exp(-|x - y|) is the lesser of exp(x) / exp(y) and its inverse, so no cell needs an exponential."""
    rising, falling, priors = scratch[0], scratch[1], scratch[2]
    for pair in range(len(grids.offsets) - 1):
        width, height = len(row(grids.given, pair)), len(row(grids.emitted, pair))
        for i in range(width):
            rising[i] = math.exp(tension * (i + 1) / width)
            falling[i] = 1 / rising[i]
        for j in range(height):
            line, total = grid_row(cells, grids, pair, j), np.float32(0)
            up = np.float32(math.exp(tension * (j + 1) / height))
            down = np.float32(1) / up
            for i in range(width):
                left, right = rising[i] * down, falling[i] * up
                priors[i] = left if left < right else right
                total += priors[i]
            scale = np.float32(mass) / total
            for i in range(width):
                line[i] *= priors[i] * scale
