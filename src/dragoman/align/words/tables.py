"""The classic lexical model: a table of probabilities for each direction, trained apart."""

import math
from collections.abc import Sequence

import numpy as np

from dragoman.align.words.components import LEAST_PROBABILITY, Lexical, Posteriors
from dragoman.align.words.grid import Bitext, Grids, add_counts, word_keys, word_pair_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array
from dragoman.kernels.workers import Workers

# Emissions for words that training never saw. A new word most likely translates another new word.
_NEW_FROM_NEW, _KNOWN_FROM_NEW, _NEW_FROM_KNOWN = 1e-2, 1e-7, 1e-4
_NEGLIGIBLE = 0.02  # a count that the sparse prior turns into less than 1e-21


class Tables(Lexical):
    """Maximum-likelihood estimates."""

    LEAST_SAVED = float(LEAST_PROBABILITY)
    CONCENTRATION = 0.0

    def __init__(self, bitext: Bitext, directions: Sequence[int]) -> None:
        self._bitext, self._directions = bitext, directions
        self.values, self._counts = {}, {}
        # A pair's two directions lie side by side, so that one fetch from memory serves both.
        shape = len(bitext.pair_words[0]), len(directions)
        for direction, values, counts in zip(
            directions, np.empty(shape, np.float32).T, np.zeros(shape).T, strict=True
        ):
            words = len(bitext.sides[1 - direction].types)
            values[:] = 1 / words
            self.values[f"pairs {direction}"], self._counts[f"pairs {direction}"] = values, counts
            self.values[f"nulls {direction}"] = np.full(words, 1 / words, np.float32)
            self._counts[f"nulls {direction}"] = np.zeros(words)
        for side, (_, types) in enumerate(bitext.sides):
            self.values[f"known {side}"] = np.ones(len(types), np.float32)

    def keys(self, name: str) -> Array:
        source, target = (word_keys(side.types) for side in self._bitext.sides)
        if name.startswith("known"):
            return (source, target)[int(name[-1])]
        if name.startswith("nulls"):
            return (target, source)[int(name[-1])]
        return word_pair_keys(source[self._bitext.pair_words[0]], target[self._bitext.pair_words[1]])

    def unseen(self, name: str) -> Array:
        return np.full_like(self.values[name], LEAST_PROBABILITY)

    def emissions(self, workers: Workers) -> dict[int, tuple[Array, Array]]:
        return {direction: self._emissions(direction) for direction in self._directions}

    def _emissions(self, direction: int) -> tuple[Array, Array]:
        pairs, nulls = self.values[f"pairs {direction}"], self.values[f"nulls {direction}"]
        new = [self.values[f"known {side}"] < 1 for side in (0, 1)]
        if not (new[0].any() or new[1].any()):
            return pairs, nulls
        given, emitted = (new[side][self._bitext.pair_words[side]] for side in (direction, 1 - direction))
        guesses = np.array([_NEW_FROM_NEW, _KNOWN_FROM_NEW, _NEW_FROM_KNOWN], np.float32)
        pairs = np.select([given & emitted, given, emitted], list(guesses), pairs)
        return pairs, np.where(new[1 - direction], guesses[-1], nulls)

    def collect(self, grids: Grids, digested: Array, posteriors: dict[int, Posteriors]) -> None:
        for direction, beliefs in posteriors.items():
            add_counts(digested, beliefs.cells, self._counts[f"pairs {direction}"])
            add_counts(
                grids.facing(direction).emitted.values, beliefs.nulls, self._counts[f"nulls {direction}"]
            )

    def maximise(self) -> None:
        for name, counts in self._counts.items():
            givens = (
                self._bitext.pair_words[int(name[-1])]
                if name.startswith("pairs")
                else np.zeros(len(counts), np.int32)
            )
            totals = np.zeros(givens.max() + 1)
            _estimate(counts, givens, self.CONCENTRATION, totals, self.values[name])


class SparseTables(Tables):
    """Variational Bayes under a sparse Dirichlet prior, which keeps rare words from collecting links."""

    CONCENTRATION = 0.01


@inline
def _exp_digamma(x: float) -> float:
    shift = 0.0
    while x < 3:
        shift, x = shift - 1 / x, x + 1
    return (x - 0.5 + 1 / (24 * (x - 0.5))) * math.exp(shift)


@kernel
def _estimate(counts: Array, givens: Array, prior: float, totals: Array, probabilities: Array) -> None:
    """Clears the counts for the next pass."""
    for pair in range(len(counts)):
        totals[givens[pair]] += counts[pair] + prior
    for given in range(len(totals)):
        totals[given] = 1 / ((_exp_digamma(totals[given]) if prior else totals[given]) + 1e-30)
    for pair in range(len(counts)):
        count = counts[pair] + prior
        if prior:  # most counts are too small to matter
            count = _exp_digamma(count) if count > _NEGLIGIBLE else 0.0
        probabilities[pair], counts[pair] = max(count * totals[givens[pair]], LEAST_PROBABILITY), 0
