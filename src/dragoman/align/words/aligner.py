"""Trains both directions together, IBM Model 1 into the HMM, and links the words."""

from functools import partial
from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Bitext, Grids, grid_row, transposed
from dragoman.align.words.hmm import Jumps, infer_hmm
from dragoman.align.words.links import Links
from dragoman.align.words.model1 import infer_model1
from dragoman.align.words.symmetrise import grow_diag_final_and
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers

MODEL1_PASSES, HMM_PASSES = 3, 3
_LEAST_PROBABILITY = 1e-9
_SMOOTHING = 0.5  # added to a word's count, so that a rare word explains less
_LINK_POSTERIOR = 0.4


class _Direction(NamedTuple):
    """One direction's parameters."""

    inverse_totals: Array  # by given word: turns a pair's count into a probability
    nulls: Array  # by emitted word: its probability given the empty word
    jumps: Jumps | None  # None for Model 1


class _Posteriors(NamedTuple):
    cells: Array
    nulls: Array
    jumps: Array | int


def align(source: Ragged, target: Ragged, workers: Workers) -> Links:
    """Links for sentence pairs, none of whose sides is empty.

    A cell counts by the product of its two posteriors (Liang, Taskar and Klein 2006), which stops a
    rare word from collecting links that only one direction believes in.
    """
    workers.progress.expect(MODEL1_PASSES + HMM_PASSES + 2)
    bitext = Bitext(source, target, workers)
    sizes = int(source.values.max()) + 1, int(target.values.max()) + 1
    counts = np.ones(len(bitext.pair_sources), np.float32)
    directions = [
        _Direction(np.ones(a, np.float32), np.ones(b, np.float32), None) for a, b in (sizes, sizes[::-1])
    ]
    numbers = range(len(bitext.chunks))
    for done in range(1, MODEL1_PASSES + HMM_PASSES + 1):
        expect = partial(_expect, bitext, counts, directions)
        counts, nulls = np.zeros_like(counts), [np.zeros(size, np.float32) for size in sizes[::-1]]
        jumps: list[Array | int] = [0, 0]
        for grids, (pairs, agreed, sides) in zip(bitext.chunks, workers.map(expect, numbers), strict=True):
            _add_counts(pairs, agreed, counts)
            for side, emitted in enumerate((grids.emitted, grids.given)):
                _add_counts(emitted.values, sides[side].nulls, nulls[side])
                jumps[side] += sides[side].jumps
        directions = [
            _maximise(given, size, counts, nulls[side], jumps[side], done - MODEL1_PASSES)
            for side, (given, size) in enumerate(
                zip((bitext.pair_sources, bitext.pair_targets), sizes, strict=True)
            )
        ]
    return Links.concatenate(list(workers.map(partial(_link, bitext, counts, directions), numbers)))


def _infer(grids: Grids, counts: Array, direction: _Direction) -> _Posteriors:
    """Posteriors in place of the cells' counts."""
    _normalise(grids, counts, direction.inverse_totals[grids.given.values])
    nulls = direction.nulls[grids.emitted.values]
    if direction.jumps is None:
        infer_model1(grids, counts, nulls)
        return _Posteriors(counts, nulls, 0)
    return _Posteriors(counts, nulls, infer_hmm(grids, counts, nulls, direction.jumps))


def _infer_both(grids: Grids, counts: Array, directions: list[_Direction]) -> list[_Posteriors]:
    backward = _infer(grids.reversed(), transposed(grids, counts), directions[1])
    turned_back = backward._replace(cells=transposed(grids.reversed(), backward.cells))
    return [_infer(grids, counts, directions[0]), turned_back]


def _expect(
    bitext: Bitext, counts: Array, directions: list[_Direction], chunk: int
) -> tuple[Array, Array, list[_Posteriors]]:
    pairs = bitext.cells(chunk)
    sides = _infer_both(bitext.chunks[chunk], counts.take(pairs), directions)
    return pairs, sides[0].cells * sides[1].cells, sides


def _maximise(
    given: Array, size: int, counts: Array, nulls: Array, jumps: Array | int, hmm_passes: int
) -> _Direction:
    totals = np.zeros(size, np.float32)
    _add_counts(given, counts, totals)
    model = (
        None if hmm_passes < 0 else Jumps.from_counts(np.asarray(jumps)) if hmm_passes else Jumps.initial()
    )
    return _Direction(1 / (totals + _SMOOTHING), nulls / nulls.sum() + _LEAST_PROBABILITY, model)


def _link(bitext: Bitext, counts: Array, directions: list[_Direction], chunk: int) -> Links:
    grids = bitext.chunks[chunk]
    forward, backward = _infer_both(grids, counts.take(bitext.cells(chunk)), directions)
    return grow_diag_final_and(grids, forward.cells > _LINK_POSTERIOR, backward.cells > _LINK_POSTERIOR)


@kernel
def _normalise(grids: Grids, cells: Array, inverse_totals: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        scales = inverse_totals[grids.given.offsets[pair] :]
        for j in range(grids.emitted.offsets[pair + 1] - grids.emitted.offsets[pair]):
            line = grid_row(cells, grids, pair, j)
            for i in range(len(line)):
                line[i] = line[i] * scales[i] + np.float32(_LEAST_PROBABILITY)


@kernel
def _add_counts(numbers: Array, amounts: Array, counts: Array) -> None:
    for position in range(len(numbers)):
        counts[np.uint32(numbers[position])] += amounts[position]
