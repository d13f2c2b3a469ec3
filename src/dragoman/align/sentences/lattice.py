"""The probability of each bead over all paths, and the path with the most right beads to expect."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.habits import Habits
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array

# A bead that is less likely than its risk takes more from a path than it gives.
_RISK, _LONE_RISK = 0.2, 0.6
_LONE_GAIN = 0.5  # a right bead with one side is worth half of one with two


class Lattice(NamedTuple):
    """Beads in the order of their ends, as edges between numbered nodes."""

    starts: Array
    ends: Array
    gaps: Array  # 0 for a bead with two sides, 1 for a lone source sentence, 2 for a lone target sentence


def lattice_of(beads: Spans) -> Lattice:
    keys = pair_keys(np.append(beads.sources, beads.source_ends), np.append(beads.targets, beads.target_ends))
    starts, ends = np.split(np.unique(keys, return_inverse=True)[1], 2)
    sources, targets = beads.shapes
    return Lattice(starts, ends, (targets == 0) + 2 * (sources == 0))


def probabilities(lattice: Lattice, scores: Array, habits: Habits) -> Array:
    before, after = np.full((2, lattice.ends[-1] + 1, 3), -np.inf)
    result = np.empty(len(scores))
    _sum_paths(lattice, scores, habits.gap_opens, habits.gap_goes_on, before, after, result)
    return result


def confidences(beads: Spans, chances: Array) -> Array:
    """A lone sentence is the same bead wherever on the other side its path has got to."""
    result = chances.copy()
    for (starts, ends), other in zip(beads.sides, beads.shapes[::-1], strict=True):
        lone = np.flatnonzero((other == 0) & (ends > starts))
        result[lone] = np.bincount(starts[lone], chances[lone])[starts[lone]]
    return result.clip(0, 1)


def safest_path(lattice: Lattice, confidence: Array) -> Array:
    gains = np.where(lattice.gaps, _LONE_GAIN * (confidence - _LONE_RISK), confidence - _RISK)
    nodes, chosen = lattice.ends[-1] + 1, np.zeros(len(gains), np.bool_)
    _best_path(lattice, gains, np.full(nodes, -np.inf), np.empty(nodes, np.int64), chosen)
    return np.flatnonzero(chosen)


@inline
def _add(one: float, other: float) -> float:
    low, high = min(one, other), max(one, other)
    return high + math.log1p(math.exp(low - high)) if low > high - 20 else high


@kernel
def _sum_paths(
    lattice: Lattice, scores: Array, opens: Array, goes_on: float, before: Array, after: Array, result: Array
) -> None:
    before[0, 0] = after[-1, 0] = 0.0
    for bead in range(len(scores)):
        start, end, gap = lattice.starts[bead], lattice.ends[bead], lattice.gaps[bead]
        if gap:
            result[bead] = scores[bead] + _add(
                before[start, 0] + opens[gap - 1], before[start, gap] + goes_on
            )
            before[end, gap] = result[bead]
        else:
            result[bead] = scores[bead] + before[start, 0]
        before[end, 0] = _add(before[end, 0], result[bead])
    for bead in range(len(scores) - 1, -1, -1):
        start, end, gap = lattice.starts[bead], lattice.ends[bead], lattice.gaps[bead]
        rest = _add(after[end, 0], after[end, gap]) if gap else after[end, 0]
        if gap:
            after[start, gap] = rest + scores[bead] + goes_on
        after[start, 0] = _add(after[start, 0], rest + scores[bead] + (opens[gap - 1] if gap else 0.0))
        result[bead] = math.exp(result[bead] + rest - before[-1, 0])


@kernel
def _best_path(lattice: Lattice, gains: Array, totals: Array, arrivals: Array, chosen: Array) -> None:
    totals[0] = 0.0
    for bead in range(len(gains)):
        total, end = totals[lattice.starts[bead]] + gains[bead], lattice.ends[bead]
        if total > totals[end]:
            totals[end], arrivals[end] = total, bead
    node = len(totals) - 1
    while node:
        chosen[arrivals[node]], node = True, lattice.starts[arrivals[node]]
