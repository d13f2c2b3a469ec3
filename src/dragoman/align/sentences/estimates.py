"""Estimates habits from beads and their probabilities. Each usual value is worth its `WEIGHT` in beads."""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.habits import LENGTH_TRUST, SHORT, Habits, Runs
from dragoman.align.sentences.sides import LONGEST, Ending, Opening, Side
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.ragged import Array

_SHAPES = {
    (1, 1): 0.8, (1, 2): 0.06, (2, 2): 0.015, (1, 3): 0.01, (2, 3): 0.003,
    (1, 4): 0.002, (3, 3): 0.001, (2, 4): 0.0005, (1, 5): 0.0005,
}  # fmt: skip
_SHAPE_WEIGHT = 200.0
_GAP, _GAP_WEIGHT, _FORCED_GAPS = 0.01, 100.0, 8.0
_SPREAD, _WIDEST_SPREAD = 1.5, 2.5
_WEIGHT = 10.0
_RATIO_LETTERS = 300.0  # of equal length, added to both sides
_RAREST = 8.0  # the most that an odd length counts for
_EDGE_TRUST, _JOINT_TRUST = 0.4, 0.75
# The log odds that a bead goes on past a sentence: by its ending, the next opening, and a paragraph's end.
_AFTER = np.array([0.0, 0.0, 0.3, 1.0, 1.5, -0.5, 1.0])
_BEFORE = np.array([0.0, 1.5, 0.0, 0.0])
_ACROSS = np.array([0.0, -2.0])
# The log odds that a sentence has no match: by its length, and by whether it lacks a stop.
_LONE_LENGTHS, _LONE = [8, 25], np.array([[1.0, 2.0], [0.3, 1.5], [0.0, 1.0]])


class Start(NamedTuple):
    """What to assume before anything is aligned."""

    stretch: float = 1.0  # of the ratio of lengths
    gap_goes_on: float = -0.7  # a log probability. It is not learnt, since a bad start would then give up.


class _Seen(NamedTuple):
    """By sentence, the probability of each fate."""

    lone: Array
    paired: Array
    joined: Array  # to the next sentence


def usual(sides: tuple[Side, Side], start: Start) -> Habits:
    """Whole lengths mislead if much is untranslated, and mean lengths if sentences are split otherwise."""
    ours, theirs = (side.reach[-1] for side in sides)
    by_sentence = sides[1].size / sides[0].size
    ours *= min(max(1, 0.9 * by_sentence), 1.1 * by_sentence)
    ratio = start.stretch * (theirs + _RATIO_LETTERS) / (ours + _RATIO_LETTERS)
    return _habits(sides, Spans(*np.empty((4, 0), np.int32)), np.empty(0), ratio, _SPREAD, start.gap_goes_on)


def estimate(sides: tuple[Side, Side], beads: Spans, chances: Array, gap_goes_on: float) -> Habits:
    ours, theirs = (
        side.reach[ends] - side.reach[starts] for side, (starts, ends) in zip(sides, beads.sides, strict=True)
    )
    weights = chances * beads.paired
    ratio = ((theirs * weights).sum() + _RATIO_LETTERS) / ((ours * weights).sum() + _RATIO_LETTERS)
    ours, theirs = ours * ratio**0.5, theirs / ratio**0.5
    distances = abs(ours - theirs) / np.sqrt((ours + theirs) / 2 + SHORT)
    spread = ((distances * weights).sum() + _SPREAD * _WEIGHT) / (weights.sum() + _WEIGHT)
    return _habits(sides, beads, chances, ratio, min(spread, _WIDEST_SPREAD), gap_goes_on)


def _habits(
    sides: tuple[Side, Side], beads: Spans, chances: Array, ratio: float, spread: float, gap_goes_on: float
) -> Habits:
    seen = [
        _seen(side, *spans, chances, beads.paired) for side, spans in zip(sides, beads.sides, strict=True)
    ]
    source, target = (
        _runs(sides[0], seen[0], ratio**0.5, spread),
        _runs(sides[1], seen[1], ratio**-0.5, spread),
    )
    pairs, weights = beads.take(beads.paired), chances[beads.paired]
    openings = source.openings[pairs.sources], target.openings[pairs.targets]
    endings = source.endings[pairs.source_ends - 1], target.endings[pairs.target_ends - 1]
    return Habits(
        source,
        target,
        _shapes(pairs, weights),
        _agreement(*openings, weights, len(Opening)),
        _agreement(*endings, weights, 2 * len(Ending)),
        float(spread),
        _gap_opens(seen, weights.sum()),
        gap_goes_on,
    )


def _gap_opens(seen: list[_Seen], pairs: float) -> Array:
    """A side that is far longer than the other must have gaps."""
    sizes = np.array([len(side.lone) for side in seen])
    gaps = np.array([np.diff(side.lone, prepend=0).clip(0).sum() for side in seen])
    gaps = gaps + _FORCED_GAPS * (1 - 1.5 * sizes[::-1] / sizes).clip(0)
    weight = min(_GAP_WEIGHT, _WEIGHT * sizes.min())
    return np.log((gaps + _GAP * weight) / (gaps + pairs + weight))


def _seen(side: Side, starts: Array, ends: Array, chances: Array, paired: Array) -> _Seen:
    def covered(ends: Array, weights: Array) -> Array:
        steps = np.bincount(starts, weights, side.size + 1) - np.bincount(ends, weights, side.size + 1)
        return np.cumsum(steps)[:-1].clip(0)

    inner_ends = np.maximum(ends - 1, starts)
    return _Seen(
        covered(ends, chances * ~paired), covered(ends, chances * paired), covered(inner_ends, chances)
    )


def _runs(side: Side, seen: _Seen, scale: float, spread: float) -> Runs:
    ends = np.arange(side.size + 1)[:, None]
    starts = (ends - np.arange(LONGEST + 1)).clip(0)
    lengths = (side.reach[ends] - side.reach[starts]) * scale
    joints = np.append(0, np.cumsum(_joints(side, seen)))
    scores = LENGTH_TRUST * _rarity(lengths, spread) / 2 + joints[(ends - 1).clip(0)] - joints[starts]
    endings = side.endings + np.int32(len(Ending)) * side.breaks
    return Runs(lengths, scores, _loneliness(side, seen), side.openings, endings, side.documents)


def _rarity(lengths: Array, spread: float) -> Array:
    """The log density of a perfect match in length, over that of meeting such a run by chance (a gamma)."""
    singles, lengths = lengths[1:, 1], lengths.clip(0.1)
    variation = (len(singles) * singles.var() / singles.mean() ** 2 + 2.5) / (len(singles) + 5)
    shape = min(1 / variation, 8)
    shapes, scale = shape * np.arange(LONGEST + 1).clip(1), singles.mean() / shape
    chance = (shapes - 1) * np.log(lengths) - lengths / scale - shapes * math.log(scale)
    chance -= [math.lgamma(value) for value in shapes]
    return (-np.log(2 * spread * np.sqrt(lengths + SHORT)) - chance).clip(max=_RAREST)


def _joints(side: Side, seen: _Seen) -> Array:
    """By sentence: how much likelier than usual its bead goes on, in log odds."""
    following, breaks = np.roll(side.openings, -1), side.breaks.astype(np.int32)
    overall = (seen.joined.sum() + 1) / (seen.paired.sum() + _WEIGHT)
    odds = np.exp(_AFTER[side.endings] + _BEFORE[following] + _ACROSS[breaks])
    odds *= overall / (1 - overall) / odds.mean()
    classes = (side.endings * len(Opening) + following) * len(_ACROSS) + breaks
    rate = _rate(classes, seen.joined, seen.paired, odds / (1 + odds))
    return _JOINT_TRUST * np.log(rate / (1 - rate) * (1 - overall) / overall)


def _loneliness(side: Side, seen: _Seen) -> Array:
    """By sentence: how much likelier than usual it has no match, as a logarithm."""
    classes = 2 * np.digitize(np.diff(side.reach), _LONE_LENGTHS) + (side.endings >= Ending.WORD)
    overall = (seen.lone.sum() + 1) / (seen.lone.sum() + seen.paired.sum() + 5 * _WEIGHT)
    expected = (overall * np.exp(_LONE.ravel()[classes])).clip(max=1)
    return np.log(_rate(classes, seen.lone, seen.lone + seen.paired, expected) / overall)


def _rate(classes: Array, hits: Array, tries: Array, expected: Array) -> Array:
    """By sentence, that of its class."""
    return (np.bincount(classes, hits)[classes] + _WEIGHT * expected) / (
        np.bincount(classes, tries)[classes] + _WEIGHT
    )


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
    return _EDGE_TRUST * np.log((counts + 2) / (chance + 2))
