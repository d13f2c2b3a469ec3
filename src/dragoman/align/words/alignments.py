"""Word links for many sentence pairs, and the ways to make them from posteriors."""

from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Grids, grid_row
from dragoman.formats.links import LINK
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged


class Alignments(NamedTuple):
    links: Ragged  # a row of `LINK`s for each pair, in order of source and then target position
    scores: Array  # by pair: the mean log-probability of a word; NaN for a pair that was not aligned


def links_of_cells(grids: Grids, cells: Array, scores: Array) -> Ragged:
    """The links of the cells with these numbers, in grids that face forward. `scores` is by cell."""
    pairs = np.searchsorted(grids.offsets, cells, side="right") - 1
    targets, sources = np.divmod(cells - grids.offsets[pairs], grids.given.lengths[pairs])
    order = np.argsort(pairs << 32 | sources << 16 | targets)
    links = np.empty(len(cells), LINK)
    links["source"], links["target"], links["score"] = sources[order], targets[order], scores[cells[order]]
    return Ragged.from_lengths(links, np.bincount(pairs, minlength=len(grids.offsets) - 1))


def likeliest_cells(grids: Grids, cells: Array, nulls: Array) -> Array:
    """By cell: 1 for each emitted word's likeliest source, unless that is the empty word."""
    chosen = np.zeros(len(cells), np.float32)
    _choose(grids, cells, nulls, chosen)
    return chosen


@kernel
def _choose(grids: Grids, cells: Array, nulls: Array, chosen: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        first = grids.emitted.offsets[pair]
        for j in range(grids.emitted.offsets[pair + 1] - first):
            line, best, most = grid_row(cells, grids, pair, j), -1, nulls[first + j]
            for i in range(len(line)):
                if line[i] > most or (best < 0 and line[i] == most):
                    best, most = i, line[i]
            if best >= 0:
                grid_row(chosen, grids, pair, j)[best] = 1
