"""What beads look like, words apart: their shapes, lengths and edges. All is re-estimated from the text."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.sides import LONGEST, Ending, Opening, Side
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array

_SHAPES = {
    (1, 1): 0.8, (1, 2): 0.06, (2, 2): 0.015, (1, 3): 0.01, (2, 3): 0.003,
    (1, 4): 0.002, (3, 3): 0.001, (2, 4): 0.0005, (1, 5): 0.0005,
}  # fmt: skip
_SHAPE_WEIGHT = 200.0  # beads that the above are worth; and likewise below
_GAP, _GAP_WEIGHT = 0.01, 100.0
_GAP_GOES_ON = -0.7
_SPREAD, _SPREAD_WEIGHT = 1.1, 10.0  # the mean difference in length, over the root of the length
_RATIO_WEIGHT = 300.0  # letters
_SHORT = 10.0  # letters added to a length under that root
_JOINT_WEIGHT, _EDGE_WEIGHT, _LONE_WEIGHT = 10.0, 10.0, 10.0
_LENGTH_TRUST, _EDGE_TRUST, _JOINT_TRUST = 0.8, 0.4, 0.75
_TAIL, _RAREST = 4.0, 8.0
# The log odds that a bead goes on past a sentence: by its ending, the next one's opening, and a paragraph's end.
_AFTER = np.array([0.0, 0.0, 0.3, 1.0, 1.5, -0.5, 1.0])
_BEFORE = np.array([0.0, 1.5, 0.0, 0.0])
_ACROSS = np.array([0.0, -2.0])
_EDGES = 2 * len(Ending)


class Runs(NamedTuple):
    """By the sentence that ends a run, counted from 1, and by the run's size."""

    lengths: Array  # on one scale for both languages
    scores: Array
    lone: Array  # by sentence: its score as one that has no match
    openings: Array
    endings: Array
    documents: Array


class Habits(NamedTuple):
    source: Runs
    target: Runs
    shapes: Array  # log probabilities
    openings: Array  # log likelihood ratios, by the classes of both sides
    endings: Array
    spread: float
    gap_opens: Array  # by side
    gap_goes_on: float
    trust: float
    tail: float


def estimate(sides: tuple[Side, Side], beads: Spans, weights: Array) -> Habits:
    """From beads and their probabilities. With none, what is usual."""
    paired = beads.paired
    pairs, pair_weights = beads.take(paired), weights[paired]
    ratio, spread = _lengths(sides, pairs, pair_weights)
    source, target = (
        _runs(side, scale, spread, spans, weights, paired)
        for side, scale, spans in zip(sides, (ratio**0.5, ratio**-0.5), beads.sides, strict=True)
    )
    openings = source.openings[pairs.sources], target.openings[pairs.targets]
    endings = source.endings[pairs.source_ends - 1], target.endings[pairs.target_ends - 1]
    gaps = [
        _gap_count(side, *spans, weights * ~paired) for side, spans in zip(sides, beads.sides, strict=True)
    ]
    return Habits(
        source,
        target,
        _shapes(pairs, pair_weights),
        _agreement(*openings, pair_weights, len(Opening)),
        _agreement(*endings, pair_weights, _EDGES),
        spread,
        np.log((np.array(gaps) + _GAP * _GAP_WEIGHT) / (pair_weights.sum() + _GAP_WEIGHT)).clip(max=-2),
        _GAP_GOES_ON,
        _LENGTH_TRUST,
        _TAIL,
    )


def scores_of(habits: Habits, beads: Spans) -> Array:
    scores = np.empty(beads.size)
    _score_all(habits, beads, scores)
    return scores


@inline
def score(habits: Habits, source_end: int, target_end: int, sources: int, targets: int) -> float:
    """The log odds of a bead with two sides, against meeting its sentences by chance."""
    source, target = habits.source, habits.target
    ours, theirs = source.lengths[source_end, sources], target.lengths[target_end, targets]
    distance = abs(ours - theirs) / (habits.spread * math.sqrt((ours + theirs) / 2 + _SHORT))
    return (
        habits.shapes[sources, targets]
        + source.scores[source_end, sources]
        + target.scores[target_end, targets]
        + habits.openings[source.openings[source_end - sources], target.openings[target_end - targets]]
        + habits.endings[source.endings[source_end - 1], target.endings[target_end - 1]]
        - habits.trust * min(distance, (distance + habits.tail) / 2)
    )


@kernel
def _score_all(habits: Habits, beads: Spans, scores: Array) -> None:
    for bead in range(len(scores)):
        source_end, target_end = beads.source_ends[bead], beads.target_ends[bead]
        sources, targets = source_end - beads.sources[bead], target_end - beads.targets[bead]
        if sources and targets:
            scores[bead] = score(habits, source_end, target_end, sources, targets)
        else:
            scores[bead] = (
                habits.source.lone[source_end - 1] if sources else habits.target.lone[target_end - 1]
            )


def _lengths(sides: tuple[Side, Side], pairs: Spans, weights: Array) -> tuple[float, float]:
    """How many times longer the target is, and the spread."""
    ours, theirs = (
        side.reach[ends] - side.reach[starts] for side, (starts, ends) in zip(sides, pairs.sides, strict=True)
    )
    if not pairs.size:
        ours, theirs = (side.reach[-1:] for side in sides)
        by_sentence = sides[0].size / sides[1].size  # the totals mislead if much is untranslated
        ours, weights = ours * np.clip(1, 0.85 / by_sentence, 1.15 / by_sentence) ** -1, np.ones(1)
        return float((theirs[0] + _RATIO_WEIGHT) / (ours[0] + _RATIO_WEIGHT)), _SPREAD
    ratio = float((theirs @ weights + _RATIO_WEIGHT) / (ours @ weights + _RATIO_WEIGHT))
    ours, theirs = ours * ratio**0.5, theirs / ratio**0.5
    distances = abs(ours - theirs) / np.sqrt((ours + theirs) / 2 + _SHORT)
    return ratio, float((distances @ weights + _SPREAD * _SPREAD_WEIGHT) / (weights.sum() + _SPREAD_WEIGHT))


def _runs(
    side: Side, scale: float, spread: float, spans: tuple[Array, Array], weights: Array, paired: Array
) -> Runs:
    ends, sizes = np.arange(side.size + 1)[:, None], np.arange(LONGEST + 1)
    starts = (ends - sizes).clip(0)
    lengths = (side.reach[ends] - side.reach[starts]) * scale
    lone = _coverage(side, spans[0], spans[1], weights * ~paired)
    inside = _coverage(side, spans[0], np.maximum(spans[1] - 1, spans[0]), weights)
    joints = np.append(0, np.cumsum(_joints(side, inside, _coverage(side, *spans, weights * paired))))
    scores = _LENGTH_TRUST * _rarity(lengths, spread) / 2 + joints[(ends - 1).clip(0)] - joints[starts]
    endings = side.endings + np.int32(len(Ending)) * side.breaks
    return Runs(lengths, scores, _loneliness(side, lone), side.openings, endings, side.documents)


def _coverage(side: Side, starts: Array, ends: Array, weights: Array) -> Array:
    """By sentence, the weight of the spans that hold it."""
    steps = np.bincount(starts, weights, side.size + 1) - np.bincount(ends, weights, side.size + 1)
    return np.cumsum(steps)[:-1].clip(0)


def _rarity(lengths: Array, spread: float) -> Array:
    """The log density of a perfect match in length, over that of such a run by chance (a gamma)."""
    singles, lengths = lengths[1:, 1], lengths.clip(0.1)
    mean = singles.mean()
    shape = min((len(singles) + 5) / (len(singles) * singles.var() / mean**2 + 2.5), 8)
    shapes, scale = shape * np.arange(LONGEST + 1).clip(1), mean / shape
    chance = (shapes - 1) * np.log(lengths) - lengths / scale - shapes * math.log(scale)
    chance -= [math.lgamma(value) for value in shapes]
    return (-np.log(2 * spread * np.sqrt(lengths + _SHORT)) - chance).clip(max=_RAREST)


def _joints(side: Side, inside: Array, seen: Array) -> Array:
    """By sentence: how much likelier than usual its bead goes on, in log odds."""
    following, breaks = np.roll(side.openings, -1), side.breaks.astype(np.int32)
    classes = (side.endings * len(Opening) + following) * 2 + breaks
    odds = np.exp(_AFTER[side.endings] + _BEFORE[following] + _ACROSS[breaks])
    usual = (inside.sum() + 1) / (seen.sum() + 10)
    odds *= usual / (1 - usual) / odds.mean()
    joined = np.bincount(classes, inside)[classes] + _JOINT_WEIGHT * odds / (1 + odds)
    rate = joined / (np.bincount(classes, seen)[classes] + _JOINT_WEIGHT)
    return _JOINT_TRUST * np.log(rate / (1 - rate) * (1 - usual) / usual)


def _loneliness(side: Side, lone: Array) -> Array:
    """Short lines that end in no stop are the likeliest to have no match."""
    size = np.digitize(np.diff(side.reach), [8, 25])
    classes = size * 2 + (side.endings >= Ending.WORD)
    prior = np.exp(_LONE[classes])
    usual = (lone.sum() + 1) / (side.size + 50)
    rate = (np.bincount(classes, lone)[classes] + _LONE_WEIGHT * usual * prior) / (
        np.bincount(classes)[classes] + _LONE_WEIGHT
    )
    return np.log(rate / usual)


_LONE = np.array([1.0, 2.0, 0.3, 1.5, 0.0, 1.0])


def _gap_count(side: Side, starts: Array, ends: Array, weights: Array) -> float:
    return float(np.diff(_coverage(side, starts, ends, weights), prepend=0).clip(0).sum())


def _shapes(pairs: Spans, weights: Array) -> Array:
    counts = np.zeros((LONGEST + 1, LONGEST + 1))
    for shape, share in _SHAPES.items():
        counts[shape] = counts[shape[::-1]] = share * _SHAPE_WEIGHT
    np.add.at(counts, pairs.shapes, weights)
    return np.log(counts / counts.sum(), out=np.full_like(counts, -np.inf), where=counts > 0)


def _agreement(ours: Array, theirs: Array, weights: Array, classes: int) -> Array:
    """How much likelier than by chance each two classes meet, as a logarithm."""
    counts = np.bincount(ours * classes + theirs, weights, classes**2).reshape(classes, classes)
    chance = np.outer(counts.sum(1), counts.sum(0)) / (counts.sum() or 1)
    return _EDGE_TRUST * np.log((counts + _EDGE_WEIGHT / 5) / (chance + _EDGE_WEIGHT / 5))
