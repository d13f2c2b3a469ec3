"""What beads look like, words apart: their shapes, lengths and edges, and the gaps between them."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.spans import Spans
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array

SHORT = 10.0  # letters added to a length before its root is taken
LENGTH_TRUST = 0.8  # the words tell much the same again
_TAIL = 4.0  # spreads, beyond which a further difference in length costs half as much


class Runs(NamedTuple):
    """One side's runs of sentences."""

    lengths: Array  # by a run's end and size, on one scale for both languages
    scores: Array  # likewise: all that does not depend on the other side
    lone: Array  # by sentence: its score as one that has no match
    openings: Array
    endings: Array
    documents: Array


class Habits(NamedTuple):
    source: Runs
    target: Runs
    shapes: Array  # log probabilities, by the sizes of both sides
    openings: Array  # log likelihood ratios, by the classes of both sides
    endings: Array
    spread: float  # the mean difference in length, over the root of the length
    gap_opens: Array  # log probabilities, by side
    gap_goes_on: float


def scores_of(habits: Habits, beads: Spans) -> Array:
    scores = np.empty(beads.size)
    _score_all(habits, beads, scores)
    return scores


@inline
def score(habits: Habits, source_end: int, target_end: int, sources: int, targets: int) -> float:
    """The log odds of a bead with two sides, against meeting its sentences by chance."""
    source, target = habits.source, habits.target
    ours, theirs = source.lengths[source_end, sources], target.lengths[target_end, targets]
    distance = abs(ours - theirs) / (habits.spread * math.sqrt((ours + theirs) / 2 + SHORT))
    return (
        habits.shapes[sources, targets]
        + source.scores[source_end, sources]
        + target.scores[target_end, targets]
        + habits.openings[source.openings[source_end - sources], target.openings[target_end - targets]]
        + habits.endings[source.endings[source_end - 1], target.endings[target_end - 1]]
        - LENGTH_TRUST * min(distance, (distance + _TAIL) / 2)
    )


@kernel
def _score_all(habits: Habits, beads: Spans, scores: Array) -> None:
    for bead in range(len(scores)):
        source_end, target_end = beads.source_ends[bead], beads.target_ends[bead]
        sources, targets = source_end - beads.sources[bead], target_end - beads.targets[bead]
        if sources and targets:
            scores[bead] = score(habits, source_end, target_end, sources, targets)
        elif sources:
            scores[bead] = habits.source.lone[source_end - 1]
        else:
            scores[bead] = habits.target.lone[target_end - 1]
