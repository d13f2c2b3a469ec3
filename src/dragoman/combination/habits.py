"""The wording that a dev set's references prefer, as a language model beside the votes."""

from collections.abc import Sequence

import numpy as np

from dragoman.combination.evidence import JOINT
from dragoman.combination.learning import FEWEST, References
from dragoman.combination.voting import Vote
from dragoman.kernels.hashing import distinct
from dragoman.kernels.ragged import Array

_HABIT_LENGTH = 3
_SHRINKAGE = 0.7  # draws the habits that few sentences show towards 0


class Habits:
    """How much more or less often the references have each contested n-gram than its support foretells."""

    def __init__(self, blocks: Sequence[tuple[Vote, References]]) -> None:
        self._votes = [vote for vote, _ in blocks]
        self._rows = [
            np.flatnonzero((v.grams.lengths <= _HABIT_LENGTH) & (v.grams.weights < 0.999))
            for v in self._votes
        ]
        columns = [
            (
                vote.grams.hashes[rows],
                vote.grams.lengths[rows],
                vote.grams.weights[rows],
                _has(references, vote)[rows],
            )
            for (vote, references), rows in zip(blocks, self._rows, strict=True)
        ]
        hashes, lengths, weights, found = map(np.concatenate, zip(*columns, strict=True))
        levels = lengths * 11 + np.round(10 * weights).astype(np.int64)
        foretold = (np.bincount(levels, found) / np.maximum(np.bincount(levels), 1))[levels]
        self._numbers, self._firsts = distinct(hashes)
        self._blocks = np.repeat(np.arange(len(blocks)), list(map(len, self._rows)))
        self._surprises, self._spreads = found - foretold, foretold * (1 - foretold)

    def from_the_others(self, block: int) -> Array:
        """For each n-gram of a block, so that tuning sees the habits as new text will."""
        habits = np.zeros(len(self._votes[block].grams.hashes), np.float32)
        habits[self._rows[block]] = self._values(self._blocks != block)[self._numbers[self._blocks == block]]
        return habits

    def entries(self) -> dict[str, float]:
        values, rows = self._values(self._blocks >= 0), np.concatenate(self._rows)
        return {
            _spelt(self._votes[self._blocks[first]], rows[first]): round(float(value), 3)
            for first, value in zip(self._firsts[values != 0], values[values != 0], strict=True)
        }

    def _values(self, used: Array) -> Array:
        surprises, spreads, counts = (
            np.bincount(self._numbers, used * own, len(self._firsts))
            for own in (self._surprises, self._spreads, 1)
        )
        return np.where(counts >= FEWEST, surprises / (spreads + _SHRINKAGE), 0)


def _has(references: References, vote: Vote) -> Array:
    """By n-gram: whether the sentence's reference has it."""
    ours, theirs = (
        grams.hashes + np.searchsorted(words.starts, grams.last_words, "right").astype(np.uint64)
        for words, grams in ((vote.words, vote.grams), references)
    )
    return np.isin(ours, theirs)


def _spelt(vote: Vote, gram: int) -> str:
    key = vote.words.keys[vote.words.key_ids[vote.grams.last_words[gram]]]
    return key if vote.grams.prefixes[gram] < 0 else _spelt(vote, vote.grams.prefixes[gram]) + JOINT + key
