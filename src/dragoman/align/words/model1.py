"""IBM Model 1: any word of the other sentence is as likely a source as any other."""

import numpy as np

from dragoman.align.words.grid import Grids, grid_row
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array


@kernel
def infer_model1(grids: Grids, cells: Array, nulls: Array) -> None:
    """Turns the emission probabilities of the cells, and of the empty word, into posteriors."""
    for pair in range(len(grids.offsets) - 1):
        first = grids.emitted.offsets[pair]
        for j in range(grids.emitted.offsets[pair + 1] - first):
            line, total = grid_row(cells, grids, pair, j), nulls[first + j]
            for i in range(len(line)):
                total += line[i]
            scale = np.float32(1) / total
            for i in range(len(line)):
                line[i] *= scale
            nulls[first + j] *= scale
