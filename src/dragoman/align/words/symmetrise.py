"""One set of links from those of the two directions (Koehn et al. 2005)."""

import numpy as np

from dragoman.align.words.grid import Grids
from dragoman.align.words.links import Links
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row


def grow_diag_final_and(grids: Grids, forward: Array, backward: Array) -> Links:
    """Starts from the links that both have, adds their neighbours, and then links of two free words."""
    linked = forward & backward
    disputed = np.flatnonzero(forward ^ backward)
    agreed = Links.of_cells(grids, linked)
    source_taken, target_taken = (
        np.zeros(agreed.source_size, np.bool_),
        np.zeros(agreed.target_size, np.bool_),
    )
    source_taken[agreed.sources] = target_taken[agreed.targets] = True
    candidates = Ragged(disputed, np.searchsorted(disputed, grids.offsets))
    _grow(grids, candidates, forward, linked, source_taken, target_taken)
    return Links.of_cells(grids, linked)


@inline
def _has_neighbour(linked: Array, width: int, i: int, j: int) -> bool:
    for y in range(max(j - 1, 0), min(j + 2, len(linked) // width)):
        for x in range(max(i - 1, 0), min(i + 2, width)):
            if linked[y * width + x]:
                return True
    return False


@kernel
def _grow(
    grids: Grids, candidates: Ragged, forward: Array, linked: Array, source_taken: Array, target_taken: Array
) -> None:
    for pair in range(len(grids.offsets) - 1):
        first, cells = grids.offsets[pair], linked[grids.offsets[pair] : grids.offsets[pair + 1]]
        columns, lines = (
            source_taken[grids.given.offsets[pair] :],
            target_taken[grids.emitted.offsets[pair] :],
        )
        width = grids.given.offsets[pair + 1] - grids.given.offsets[pair]
        growing = True
        while growing:
            growing = False
            for cell in row(candidates, pair):
                j, i = divmod(cell - first, width)
                if not (columns[i] and lines[j]) and _has_neighbour(cells, width, i, j):
                    linked[cell] = columns[i] = lines[j] = growing = True
        for side in (True, False):
            for cell in row(candidates, pair):
                j, i = divmod(cell - first, width)
                if forward[cell] == side and not columns[i] and not lines[j]:
                    linked[cell] = columns[i] = lines[j] = True
