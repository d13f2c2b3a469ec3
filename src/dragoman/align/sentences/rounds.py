"""Aligns, learns from the result, and aligns again."""

from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.corridor import corridor_of
from dragoman.align.sentences.estimates import Start, estimate, usual
from dragoman.align.sentences.habits import Habits, scores_of
from dragoman.align.sentences.hints import Hints
from dragoman.align.sentences.lattice import confidences, lattice_of, probabilities, safest_path
from dragoman.align.sentences.learning import first_dictionary, learn
from dragoman.align.sentences.linking import Dictionary, evidence
from dragoman.align.sentences.overlap import overlaps
from dragoman.align.sentences.sides import Side
from dragoman.align.sentences.spans import Spans
from dragoman.align.sentences.sweep import plausible_beads
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

_OTHER_STARTS = (Start(0.85), Start(1.18), Start(1.0, -0.35), Start(1.0, -1.5))
_SMALL = 1_000_000  # pairs of sentences
_GOOD = 0.85  # a coverage that needs no other start
_MOST_ROUNDS = 8
_SETTLED = 0.03  # a round that changes less than this share of the path is the last
_CLEAREST = 3.0  # in log odds
_BEAM = 12.0  # in log odds
_ROUGH_TRUST, _TRUST = 0.5, 0.6  # words are not independent, so their evidence is overstated
_SURE = 0.4  # enough for a bead to be learnt from


class Judge(NamedTuple):
    """Scores beads."""

    sides: tuple[Side, Side]
    dictionary: Dictionary
    habits: Habits
    workers: Workers

    def scores(self, beads: Spans) -> Array:
        return scores_of(self.habits, beads) + _TRUST * evidence(
            self.sides, self.dictionary, beads, self.workers
        )

    def plausible(self, earlier_path: Spans | None, beam: float) -> Spans:
        corridor = corridor_of(self.sides, self.dictionary, earlier_path)
        tables = overlaps(self.sides, self.dictionary, corridor, self.workers)
        return plausible_beads(self.habits, tables, _ROUGH_TRUST, corridor, beam)


class Round(NamedTuple):
    judge: Judge
    beads: Spans  # the plausible ones
    chances: Array
    path: Spans
    confidence: Array  # along the path
    scores: Array  # likewise

    @property
    def sure(self) -> Array:
        return self.path.paired & (self.confidence > _SURE)


def settle(sides: tuple[Side, Side], hints: Hints, workers: Workers) -> Round:
    """Short texts that share no spelling may start on the wrong foot, so a poor result gets other starts."""
    first = _settle_from(Start(), sides, hints, workers)
    if sides[0].size * sides[1].size > _SMALL or _coverage(first) >= _GOOD:
        return first
    return max([first, *(_settle_from(start, sides, hints, workers) for start in _OTHER_STARTS)], key=_merit)


def _settle_from(start: Start, sides: tuple[Side, Side], hints: Hints, workers: Workers) -> Round:
    latest = _align(Judge(sides, first_dictionary(sides, hints), usual(sides, start), workers), None)
    for _ in range(_MOST_ROUNDS - 1):
        earlier, sure = latest, latest.sure
        dictionary = learn(sides, hints, earlier.path.take(sure), earlier.confidence[sure], workers)
        habits = estimate(sides, earlier.beads, earlier.chances, start.gap_goes_on / (1 + _clarity(earlier)))
        latest = _align(Judge(sides, dictionary, habits, workers), earlier.path)
        if _change(earlier.path, latest.path) < _SETTLED:
            break
    return latest


def _clarity(latest: Round) -> float:
    """The more plainly translations stand out, the cheaper a long gap may be without swallowing them."""
    scores = latest.scores[latest.path.paired]
    return float(np.clip(np.sort(scores)[len(scores) * 3 // 4], 0, _CLEAREST)) if len(scores) else 0.0


def _coverage(latest: Round) -> float:
    """The share of the shorter side that is expected to be rightly paired."""
    confidence = latest.confidence * latest.path.paired
    return max((sizes * confidence).sum() / sizes.sum() for sizes in latest.path.shapes)


def _merit(latest: Round) -> float:
    return latest.scores[latest.path.paired].sum()


def decide(judge: Judge, beads: Spans, scores: Array) -> Round:
    lattice = lattice_of(beads)
    chances = probabilities(lattice, scores, judge.habits)
    confidence = confidences(beads, chances)
    path = safest_path(lattice, confidence)
    return Round(judge, beads, chances, beads.take(path), confidence[path], scores[path])


def _align(judge: Judge, earlier_path: Spans | None) -> Round:
    beads = judge.plausible(earlier_path, _BEAM)
    return decide(judge, beads, judge.scores(beads))


def _change(earlier: Spans, later: Spans) -> float:
    """The share of paired beads that end elsewhere."""
    ends = [pair_keys(path.source_ends, path.target_ends)[path.paired] for path in (earlier, later)]
    return len(np.setxor1d(ends[0], ends[1], assume_unique=True)) / max(len(ends[1]), 1)
