"""The HMM alignment model (Vogel, Ney and Tillmann 1996), in time linear in the grid's size.

Jumps within a band have a weight each and all longer ones share one, so a step is a short convolution
plus a constant. The empty word remembers the last position. State 0 is the sentence's start, state
`i + 1` is given word `i`, and a last jump leads to the position after the end.
"""

from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Grids, grid_row
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, row

BAND = 16  # jumps from -BACK to BAND - BACK - 1
BACK = 7
NULL_PROBABILITY = np.float32(0.2)
_ZERO, _ONE = np.float32(0), np.float32(1)


class Jumps(NamedTuple):
    near: Array  # by jump + BACK: how much its weight exceeds `far`
    far: np.float32

    @classmethod
    def initial(cls) -> "Jumps":
        return cls.from_counts(np.append(0.6 ** np.abs(np.arange(BAND) - BACK - 1), 0.3))

    @classmethod
    def from_counts(cls, counts: Array) -> "Jumps":
        """From the expected number of each jump in the band, and then of all the others."""
        shares = counts / counts.sum() + 1e-3
        far = min(shares[BAND] / BAND, shares[:BAND].min())
        return cls((shares[:BAND] - far).astype(np.float32), np.float32(far))


class _Scratch(NamedTuple):
    reach: (
        Array  # [emitted word, state]: the forward probability before the word, over the state's total weight
    )
    stay: Array  # the same, not divided
    arrive: Array  # by state
    spread: Array
    behind: Array  # the backward probability
    inverse_totals: Array
    scales: Array  # by emitted word
    mirrored: Array  # `near`, backwards


def infer_hmm(grids: Grids, cells: Array, nulls: Array, jumps: Jumps) -> Array:
    """Turns emission probabilities into posteriors, and returns the expected counts of the jumps."""
    height, width = int(grids.emitted.lengths.max()) + 1, int(grids.given.lengths.max()) + 2 + 3 * BAND
    shapes = [(height, width)] * 2 + [(width,)] * 4 + [(height,)]
    scratch = _Scratch._make([*(np.zeros(shape, np.float32) for shape in shapes), jumps.near[::-1].copy()])
    counts = np.zeros(BAND + 1)
    _infer(grids, cells, nulls, jumps, scratch, np.zeros(BAND, np.float32), counts)
    return counts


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
def _forward(grids: Grids, pair: int, cells: Array, nulls: Array, jumps: Jumps, scratch: _Scratch) -> None:
    """Multiplies each cell by the probability of arriving there."""
    size = len(row(grids.given, pair))
    _clear(scratch.stay[0, : size + 1])
    scratch.stay[0, 0] = 1
    for j in range(len(nulls) + 1):
        stay, reach, total = scratch.stay[j], scratch.reach[j, BAND:], _ZERO
        for state in range(size + 1):
            reach[state] = stay[state] * scratch.inverse_totals[state]
            total += reach[state]
        _clear(reach[size + 1 : size + 1 + BAND])
        if j == len(nulls):
            return
        arrive, line = scratch.spread[:size], grid_row(cells, grids, pair, j)
        _convolve(scratch.reach[j, BACK + 2 :], scratch.mirrored, jumps.far * total, arrive)
        null = nulls[j] * NULL_PROBABILITY
        total = null
        for i in range(size):
            total += arrive[i] * line[i]
        scale = scratch.scales[j] = _ONE / total
        following, later = scratch.stay[j + 1, 1:], stay[1:]
        scratch.stay[j + 1, 0] = stay[0] * null * scale
        for i in range(size):
            following[i] = (later[i] * null + arrive[i] * line[i]) * scale


@inline
def _backward(
    grids: Grids, pair: int, cells: Array, nulls: Array, jumps: Jumps, scratch: _Scratch, near: Array
) -> float:
    """Writes the posteriors, adds to the sums for near jumps, and returns the expected number of jumps."""
    size, length = len(row(grids.given, pair)), len(nulls)
    arrive, behind, spread = (
        scratch.arrive[BAND + 1 :],
        scratch.behind[: size + 1],
        scratch.spread[: size + 1],
    )
    _clear(arrive[: size + 1])
    arrive[size], total, null, made = 1, _ONE, _ZERO, 0.0
    for j in range(length, -1, -1):
        line = grid_row(cells, grids, pair, min(j, length - 1))
        if j < length:
            null, total, later = nulls[j] * NULL_PROBABILITY * scratch.scales[j], _ZERO, behind[1:]
            arrive[size] = 0
            for i in range(size):
                arrive[i] = line[i] * later[i] * scratch.scales[j]
                total += arrive[i]
        _convolve(scratch.arrive[BAND - BACK :], jumps.near, jumps.far * total, spread)
        stay, reach, jumped, stayed = scratch.stay[j], scratch.reach[j, BAND:], _ZERO, _ZERO
        for state in range(size + 1):
            jumped += reach[state] * spread[state]
            stayed += stay[state] * behind[state] * null
        share = _ONE / (jumped + stayed)
        made += float(jumped * share)
        _count_near_jumps(reach[: size + 1], scratch.arrive[BAND - BACK :], share, near)
        if j < length:
            nulls[j], following, before, later = stayed * share, scratch.stay[j + 1, 1:], stay[1:], behind[1:]
            for i in range(size):
                line[i] = max(following[i] - before[i] * null, _ZERO) * later[i] * share
        for state in range(size + 1):
            behind[state] = (spread[state] * scratch.inverse_totals[state] + behind[state] * null) * share
    return made


@inline
def _count_near_jumps(reach: Array, arrive: Array, share: np.float32, near: Array) -> None:
    for state in range(len(reach)):
        weight = reach[state] * share
        if weight > 1e-4:
            for offset in range(BAND):
                near[offset] += weight * arrive[np.uint64(state + offset)]


@kernel
def _infer(
    grids: Grids, cells: Array, nulls: Array, jumps: Jumps, scratch: _Scratch, near: Array, counts: Array
) -> None:
    for pair in range(len(grids.offsets) - 1):
        own_nulls = nulls[grids.emitted.offsets[pair] : grids.emitted.offsets[pair + 1]]
        _weigh_states(jumps, scratch, len(row(grids.given, pair)))
        _forward(grids, pair, cells, own_nulls, jumps, scratch)
        _clear(near)
        counts[BAND] += _backward(grids, pair, cells, own_nulls, jumps, scratch, near)
        for offset in range(BAND):
            made = near[offset] * (jumps.near[offset] + jumps.far)
            counts[offset] += made
            counts[BAND] -= made
