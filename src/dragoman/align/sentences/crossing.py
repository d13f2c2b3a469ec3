"""Proposes beads across a path, among the sentences that the path explains badly."""

import numpy as np

from dragoman.align.sentences.corridor import rare_matches
from dragoman.align.sentences.habits import Habits
from dragoman.align.sentences.rounds import Judge
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.ragged import Array

_WEAK = 1.5  # a bead's score for each sentence, under which it may be broken up
_JUMP = 2.0  # in log odds
_SHAPES = ((1, 1), (1, 2), (2, 1))
_NEIGHBOURS = np.arange(-2, 3)
_MOST_STEPS = 50


def jump_cost(distance: Array) -> Array:
    """Of a move over so many beads."""
    return _JUMP + 2 * np.log1p(distance)


def _gap_scores(habits: Habits, path: Spans) -> Array:
    lone = ~path.paired
    return lone * np.where(np.roll(lone, 1), habits.gap_goes_on, habits.gap_opens.max())


class Crossings:
    def __init__(self, judge: Judge, path: Spans) -> None:
        self._judge, self._path = judge, path
        # By side and sentence: its bead on the path.
        self.owners = [np.repeat(np.arange(path.size), sizes) for sizes in path.shapes]
        self.scores = judge.scores(path) + _gap_scores(judge.habits, path)  # of the path's beads
        self._worth = np.where(path.paired, self.scores.clip(0), 0) / np.add(*path.shapes)
        loose = (self._worth < _WEAK) | (np.minimum(*path.shapes) > 1)
        # The padding answers for positions beyond either end.
        self._free = [np.append(loose[owners], [False] * 4) for owners in self.owners]

    def propose(self) -> Spans:
        """The best beads that pay for their jump, then those that go on from them. None overlap."""
        found = [self._take_best(*self._seeds(), jumping=True)]
        while found[-1].size and len(found) < _MOST_STEPS:
            last = found[-1]
            beside = (
                np.append(last.sources - 1, last.source_ends),
                np.append(last.targets - 1, last.target_ends),
            )
            found.append(self._take_best(*beside, jumping=False))
        return Spans(*map(np.concatenate, zip(*found, strict=True)))

    def _seeds(self) -> tuple[Array, Array]:
        """Pairs that share rare words, and neighbours of the path."""
        rows, columns, _ = rare_matches(self._judge.sides, self._judge.dictionary)
        loose = np.flatnonzero(self._free[0])
        near = self._path.targets[self.owners[0][loose], None] + _NEIGHBOURS
        return np.append(rows, loose.repeat(len(_NEIGHBOURS))), np.append(columns, near)

    def _take_best(self, rows: Array, columns: Array, jumping: bool) -> Spans:
        beads = self._around(rows, columns)
        gains = self._judge.scores(beads)
        for owners, (starts, ends) in zip(self.owners, beads.sides, strict=True):
            gains -= self._worth[owners[starts]] + (ends - starts - 1) * self._worth[owners[ends - 1]]
        if jumping:
            gains -= jump_cost(abs(self.owners[0][beads.sources] - self.owners[1][beads.targets]))
        taken = []
        for best in np.argsort(-gains, kind="stable")[: (gains > 0).sum()]:
            ours = self._free[0][beads.sources[best] : beads.source_ends[best]]
            theirs = self._free[1][beads.targets[best] : beads.target_ends[best]]
            if ours.all() and theirs.all():
                ours[:] = theirs[:] = False
                taken.append(best)
        return beads.take(np.array(taken, np.int64))

    def _around(self, rows: Array, columns: Array) -> Spans:
        """The beads of free sentences in one document that hold these pairs."""
        kept = self._free[0][rows] & self._free[1][columns]
        rows, columns = rows[kept], columns[kept]
        parts = [
            np.stack([rows - up, rows - up + sources, columns - left, columns - left + targets])
            for sources, targets in _SHAPES
            for up in range(sources)
            for left in range(targets)
        ]
        beads = Spans(*np.concatenate(parts, axis=1, dtype=np.int32))
        for free, side in zip(self._free, range(2), strict=True):
            starts, ends = beads.sides[side]
            beads = beads.take(free[starts] & free[ends - 1])
        ours, theirs = (side.documents for side in self._judge.sides)
        first, last = ours[beads.sources], ours[beads.source_ends - 1]
        return beads.take((first == theirs[beads.target_ends - 1]) & (last == theirs[beads.targets]))
