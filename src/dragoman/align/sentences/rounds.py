"""Aligns, learns from the result, and aligns again."""

from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.corridor import corridor_of
from dragoman.align.sentences.habits import Habits, estimate, scores_of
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

_MOST_ROUNDS = 6
_SETTLED = 0.03  # a round that changes less than this share of the path is the last
_BEAM = 12.0  # in log odds
_ROUGH_TRUST, _TRUST = 0.5, 0.6  # words are not independent, so their evidence is overstated
_SURE = 0.5  # enough for a bead to be learnt from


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

    @property
    def sure(self) -> Array:
        return self.path.paired & (self.confidence > _SURE)


def settle(sides: tuple[Side, Side], hints: Hints, workers: Workers) -> Round:
    habits = estimate(sides, Spans(*np.empty((4, 0), np.int32)), np.empty(0))
    latest = _align(Judge(sides, first_dictionary(sides, hints), habits, workers), None)
    for _ in range(_MOST_ROUNDS - 1):
        earlier = latest
        dictionary = learn(
            sides, hints, earlier.path.take(earlier.sure), earlier.confidence[earlier.sure], workers
        )
        habits = estimate(sides, earlier.beads, earlier.chances)
        latest = _align(Judge(sides, dictionary, habits, workers), earlier.path)
        if _change(earlier.path, latest.path) < _SETTLED:
            break
    return latest


def decide(judge: Judge, beads: Spans, scores: Array) -> Round:
    lattice = lattice_of(beads)
    chances = probabilities(lattice, scores, judge.habits)
    confidence = confidences(beads, chances)
    path = safest_path(lattice, confidence)
    return Round(judge, beads, chances, beads.take(path), confidence[path])


def _align(judge: Judge, earlier_path: Spans | None) -> Round:
    beads = judge.plausible(earlier_path, _BEAM)
    judge.workers.progress.advance()
    return decide(judge, beads, judge.scores(beads))


def _change(earlier: Spans, later: Spans) -> float:
    """The share of paired beads that end elsewhere."""
    ends = [pair_keys(path.source_ends, path.target_ends)[path.paired] for path in (earlier, later)]
    return len(np.setxor1d(*ends, assume_unique=True)) / max(len(ends[1]), 1)
