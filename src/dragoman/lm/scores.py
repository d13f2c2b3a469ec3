"""What a model makes of a text, by word, by sentence and in all. Scores here are base-10 logs."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.formats.fields import Fields
from dragoman.kernels.ragged import Array
from dragoman.text.vocabulary import UNKNOWN


class WordScore(NamedTuple):
    word: str
    log10: float
    length: int  # of the n-gram that matched
    unknown: bool


class SentenceScore(NamedTuple):
    log10: float
    tokens: int
    unknown: int


class Summary(NamedTuple):
    sentences: int = 0
    tokens: int = 0  # with each </s> that was scored
    unknown: int = 0
    log10: float = 0.0
    unknown_log10: float = 0.0

    @property
    def perplexity(self) -> float:
        return _perplexity(self.log10, self.tokens)

    @property
    def known_perplexity(self) -> float:
        """Of the tokens that the model knows."""
        return _perplexity(self.log10 - self.unknown_log10, self.tokens - self.unknown)

    def plus(self, other: "Summary") -> "Summary":
        return Summary._make(ours + theirs for ours, theirs in zip(self, other, strict=True))


class Scored(NamedTuple):
    """Some lines. A line's tokens are its fields, and then </s> if that was scored."""

    fields: Fields
    offsets: Array  # by line: its first token. One more ends the last line.
    tokens: Array
    scores: Array
    lengths: Array

    def totals(self) -> tuple[Array, Array]:
        """Each line's score and how many unknown words it has."""
        filled = np.flatnonzero(np.diff(self.offsets))
        scores = np.zeros(len(self.offsets) - 1)
        scores[filled] = np.add.reduceat(self.scores, self.offsets[filled])
        return scores, np.diff(np.flatnonzero(self.tokens == UNKNOWN).searchsorted(self.offsets))

    def summary(self) -> Summary:
        unknown = self.scores[self.tokens == UNKNOWN]
        sums = float(self.scores.sum()), float(unknown.sum())
        return Summary(len(self.offsets) - 1, len(self.tokens), len(unknown), *sums)

    def sentences(self) -> Iterator[SentenceScore]:
        scores, unknown = self.totals()
        return map(SentenceScore, scores.tolist(), np.diff(self.offsets).tolist(), unknown.tolist())

    def words(self, line: int) -> list[WordScore]:
        span = slice(*self.offsets[line : line + 2])
        columns = self.scores[span], self.lengths[span], self.tokens[span] == UNKNOWN
        return list(map(WordScore, [*self.fields.line(line), "</s>"], *(item.tolist() for item in columns)))


def _perplexity(log10: float, tokens: int) -> float:
    if not tokens:
        return math.nan
    return 10 ** (-log10 / tokens) if -log10 / tokens < 308 else math.inf
