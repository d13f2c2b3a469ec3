"""Tunes the weights of any linear model from n-best lists and a metric whose statistics add up."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import distinct, hash_table_rows
from dragoman.kernels.ragged import Array, group
from dragoman.progress import Progress
from dragoman.tune.risk import Metric, Pool, maximise_expectation

ROUNDS = 4
N_BEST = 100
FEWEST_SENTENCES = 100  # with fewer, tuning fits noise and does harm

Weights = dict[str, float]
"""A linear model: the weight of each named feature."""


class Candidates(NamedTuple):
    """N-best lists, sentence by sentence and best first."""

    sentences: Array
    features: Array
    statistics: Array

    @classmethod
    def concatenate(cls, parts: Sequence["Candidates"]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def ranked(self, weights: Array) -> "Candidates":
        order = np.lexsort([-(self.features * weights).sum(axis=1), self.sentences])
        return Candidates(*(column.take(order, axis=0) for column in self))

    def first_choice_totals(self) -> Array:
        return self.statistics[np.append(True, self.sentences[1:] != self.sentences[:-1])].sum(axis=0)


def tune(
    start: Weights, decode: Callable[[Array, int], Candidates], metric: Metric, progress: Progress
) -> Weights:
    """The weights that really decoded best, which may be `start`. `decode` is one step of progress."""
    progress.expect(ROUNDS + 1)
    weights = np.array(list(start.values()))
    tried: list[tuple[float, Array]] = []
    seen: list[Candidates] = []
    for done in range(ROUNDS + 1):
        fresh = decode(weights, N_BEST if done < ROUNDS else 1)
        tried.append((metric(fresh.first_choice_totals()), weights))
        if done < ROUNDS:
            seen = [_merged([*seen, fresh])]
            weights = maximise_expectation(Pool.of(*seen[0]), metric, weights, tried[0][1])
    best = max(tried, key=lambda attempt: attempt[0])[1]
    return dict(zip(start, best.tolist(), strict=True))


def _merged(parts: Sequence[Candidates]) -> Candidates:
    """Each derivation once, by sentence."""
    every = Candidates.concatenate(parts)
    kept = distinct(hash_table_rows(every.features) + every.sentences.astype(np.uint64))[1]
    kept = kept[group(every.sentences[kept], 0).values]
    return Candidates(*(column.take(kept, axis=0) for column in every))
