"""The HMM alignment model (Vogel, Ney and Tillmann 1996), in time linear in the grid's size.

Jumps within a band have a weight each and all longer ones share one, so a step is a short convolution
plus a constant. The empty word remembers the last position. State 0 is the sentence's start, state
`i + 1` is given word `i`, and a last jump leads to the position after the end.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dragoman.align.words.components import Placement, Posteriors
from dragoman.align.words.grid import Bitext, Grids, grid_row
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, row

BAND = 16  # jumps from -BACK to BAND - BACK - 1
BACK = 7
NULL_PROBABILITY = np.float32(0.2)
# Training starts from these and adds them to its counts, so that a few sentences align in order.
_FIRST_COUNTS = 30 * np.append(0.6 ** np.abs(np.arange(BAND) - BACK - 1), 0.3)
_ZERO, _ONE = np.float32(0), np.float32(1)


class Jumps(NamedTuple):
    near: Array  # by jump + BACK: how much its weight exceeds `far`
    far: np.float32


class _Scratch(NamedTuple):
    stay: Array  # [emitted word, state]: the forward probability before the word
    reach: Array  # the same, over the state's total weight
    arrive: Array  # by state
    spread: Array
    behind: Array  # the backward probability
    inverse_totals: Array
    scales: Array  # by emitted word
    mirrored: Array  # `near`, backwards


class Hmm(Placement):
    def __init__(self, bitext: Bitext, direction: int, earlier: Sequence[Placement]) -> None:
        # Counts of each jump in the band, and then of all the others.
        self._counts = _FIRST_COUNTS.copy()
        self.maximise()

    def infer(self, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
        return forward_backward(self.values["jumps"], grids, cells, nulls)

    def collect(self, grids: Grids, evidence: Array) -> None:
        self._counts += evidence

    def maximise(self) -> None:
        weights = self._counts / self._counts.sum() + 1e-3
        weights[BAND] = min(weights[BAND] / BAND, weights[:BAND].min())
        self.values = {"jumps": weights.astype(np.float32)}
        self._counts = _FIRST_COUNTS.copy()


def forward_backward(weights: Array, grids: Grids, cells: Array, nulls: Array) -> Posteriors:
    """`weights` are those of each jump in the band, and then that of any other."""
    jumps = Jumps(weights[:BAND] - weights[BAND], weights[BAND])
    height, width = int(grids.emitted.lengths.max()) + 1, int(grids.given.lengths.max()) + 2 + 3 * BAND
    shapes = [(height, width)] * 2 + [(width,)] * 4 + [(height,)]
    scratch = _Scratch._make([*(np.zeros(shape, np.float32) for shape in shapes), jumps.near[::-1].copy()])
    scores, counts = np.zeros(grids.given.rows), np.zeros(BAND + 1)
    _infer(grids, cells, nulls, jumps, scratch, np.zeros(BAND, np.float32), scores, counts)
    return Posteriors(cells, nulls, scores, counts)


# In every line of scratch, state s is at BAND + s, so that a band never leaves the array.


@inline
def _convolve(values: Array, weights: Array, constant: np.float32, results: Array) -> None:
    for state in range(len(results)):
        total = constant
        for offset in range(BAND):
            total += weights[offset] * values[np.uint64(state + offset)]
        results[state] = total


@inline
def _clear(values: Array) -> None:
    for position in range(len(values)):
        values[position] = 0


@inline
def _weigh_states(jumps: Jumps, scratch: _Scratch, size: int) -> None:
    """Finds each state's total weight over the positions that it can jump to, the end included."""
    _clear(scratch.arrive[: size + 2 + 2 * BAND])
    scratch.arrive[BAND + 1 : BAND + size + 2] = 1
    totals = scratch.inverse_totals[: size + 1]
    _convolve(scratch.arrive[BAND - BACK :], jumps.near, jumps.far * np.float32(size + 1), totals)
    for state in range(size + 1):
        totals[state] = (_ONE - NULL_PROBABILITY) / totals[state]


@inline
def _jump(jumps: Jumps, scratch: _Scratch, j: int, size: int, first: int, arrive: Array) -> None:
    """Fills `reach` for word `j`, and `arrive` with the chance of jumping to each position from `first`."""
    stay, reach, total = scratch.stay[j], scratch.reach[j, BAND:], _ZERO
    for state in range(size + 1):
        reach[state] = stay[state] * scratch.inverse_totals[state]
        total += reach[state]
    _clear(reach[size + 1 : size + 1 + BAND])
    _convolve(scratch.reach[j, BACK + 2 + first :], scratch.mirrored, jumps.far * total, arrive)


@inline
def _forward(grids: Grids, pair: int, cells: Array, nulls: Array, jumps: Jumps, scratch: _Scratch) -> float:
    """Fills `stay`, `reach` and `scales`, and returns the log-probability of the emitted words."""
    size = len(row(grids.given, pair))
    _clear(scratch.stay[0, : size + 1])
    scratch.stay[0, 0], score = 1, 0.0
    for j in range(len(nulls)):
        stay, arrive, line = scratch.stay[j], scratch.spread[:size], grid_row(cells, grids, pair, j)
        _jump(jumps, scratch, j, size, 0, arrive)
        null = nulls[j] * NULL_PROBABILITY
        total = null
        for i in range(size):
            total += arrive[i] * line[i]
        scale = scratch.scales[j] = _ONE / total
        score += math.log(total)
        following, later = scratch.stay[j + 1, 1:], stay[1:]
        scratch.stay[j + 1, 0] = stay[0] * null * scale
        for i in range(size):
            following[i] = (later[i] * null + arrive[i] * line[i]) * scale
    end = scratch.spread[:1]
    _jump(jumps, scratch, len(nulls), size, size, end)
    return score + math.log(end[0])


@inline
def _backward(
    grids: Grids, pair: int, cells: Array, nulls: Array, jumps: Jumps, scratch: _Scratch, band_sums: Array
) -> float:
    """Writes the posteriors, adds to `band_sums`, and returns the expected number of jumps."""
    size, length = len(row(grids.given, pair)), len(nulls)
    arrive = scratch.arrive[BAND + 1 :]
    _clear(arrive[: size + 1])
    arrive[size], total, null, made = 1, _ONE, _ZERO, 0.0
    for j in range(length, -1, -1):
        line = grid_row(cells, grids, pair, min(j, length - 1))
        if j < length:
            null, total = nulls[j] * NULL_PROBABILITY * scratch.scales[j], _weigh_arrivals(scratch, j, line)
        _convolve(scratch.arrive[BAND - BACK :], jumps.near, jumps.far * total, scratch.spread[: size + 1])
        jumped, stayed = _jumped_and_stayed(scratch, j, size, null)
        share = _ONE / (jumped + stayed)
        made += float(jumped * share)
        _sum_band(scratch.reach[j, BAND : BAND + size + 1], scratch.arrive[BAND - BACK :], share, band_sums)
        if j < length:
            nulls[j] = stayed * share
            _write_posteriors(scratch, j, null, share, line)
        _step_back(scratch, size, null, share)
    return made


@inline
def _weigh_arrivals(scratch: _Scratch, j: int, line: Array) -> np.float32:
    """Fills `arrive` with the chance of word `j` and all after it from each position. Returns their sum."""
    arrive, later, total = scratch.arrive[BAND + 1 :], scratch.behind[1:], _ZERO
    arrive[len(line)] = 0
    for i in range(len(line)):
        arrive[i] = line[i] * later[i] * scratch.scales[j]
        total += arrive[i]
    return total


@inline
def _jumped_and_stayed(
    scratch: _Scratch, j: int, size: int, null: np.float32
) -> tuple[np.float32, np.float32]:
    """The weight of the paths on which word `j` comes from a given word, and from the empty one."""
    stay, reach, jumped, stayed = scratch.stay[j], scratch.reach[j, BAND:], _ZERO, _ZERO
    for state in range(size + 1):
        jumped += reach[state] * scratch.spread[state]
        stayed += stay[state] * scratch.behind[state] * null
    return jumped, stayed


@inline
def _write_posteriors(scratch: _Scratch, j: int, null: np.float32, share: np.float32, line: Array) -> None:
    following, before, later = scratch.stay[j + 1, 1:], scratch.stay[j, 1:], scratch.behind[1:]
    for i in range(len(line)):
        line[i] = max(following[i] - before[i] * null, _ZERO) * later[i] * share


@inline
def _step_back(scratch: _Scratch, size: int, null: np.float32, share: np.float32) -> None:
    behind, spread = scratch.behind, scratch.spread
    for state in range(size + 1):
        behind[state] = (spread[state] * scratch.inverse_totals[state] + behind[state] * null) * share


@inline
def _sum_band(reach: Array, arrive: Array, share: np.float32, band_sums: Array) -> None:
    """Each sum, times its jump's weight, is that jump's expected count."""
    for state in range(len(reach)):
        weight = reach[state] * share
        if weight > 1e-4:
            for offset in range(BAND):
                band_sums[offset] += weight * arrive[np.uint64(state + offset)]


@kernel
def _infer(
    grids: Grids,
    cells: Array,
    nulls: Array,
    jumps: Jumps,
    scratch: _Scratch,
    band_sums: Array,
    scores: Array,
    counts: Array,
) -> None:
    for pair in range(len(grids.offsets) - 1):
        own_nulls = nulls[grids.emitted.offsets[pair] : grids.emitted.offsets[pair + 1]]
        _weigh_states(jumps, scratch, len(row(grids.given, pair)))
        scores[pair] = _forward(grids, pair, cells, own_nulls, jumps, scratch)
        _clear(band_sums)
        counts[BAND] += _backward(grids, pair, cells, own_nulls, jumps, scratch, band_sums)
        for offset in range(BAND):
            made = band_sums[offset] * (jumps.near[offset] + jumps.far)
            counts[offset] += made
            counts[BAND] -= made
