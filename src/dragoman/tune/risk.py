"""Minimum-risk training: climbs the metric of the expected statistics, which is smooth in the weights."""

import math
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged

Metric = Callable[[Array], float]
_STEPS = 40
_FIRST_STEP, _LARGEST_STEP = 0.02, 0.2
_TRUST = 0.005  # metric points lost for a squared unit away from the weights that decoded
_PRIOR = 5.0  # the same for the first weights, divided by the number of sentences
_NEGLIGIBLE = -10.0  # log-probability, against a sentence's best candidate


class Pool(NamedTuple):
    offsets: Array  # where each sentence's candidates start
    features: Array
    statistics: Array

    @classmethod
    def of(cls, sentences: Array, features: Array, statistics: Array) -> Self:
        offsets = Ragged.from_lengths(sentences, np.bincount(sentences)).offsets
        return cls(offsets, features, statistics.astype(np.float32))


def maximise_expectation(pool: Pool, metric: Metric, decoded: Array, prior: Array) -> Array:
    """Resilient propagation, whose steps go by the gradient's sign, so that features need no scaling."""
    weights, steps, last = decoded.copy(), np.full(len(decoded), _FIRST_STEP), np.zeros(len(decoded))
    totals, _ = _expectation(pool, weights, np.zeros(pool.statistics.shape[1]))
    for _ in range(_STEPS):
        totals, gradient = _expectation(pool, weights, _slopes(metric, totals))
        gradient -= 2 * _TRUST * (weights - decoded) + 2 * _PRIOR / len(pool.offsets) * (weights - prior)
        turned = gradient * last < 0
        steps = np.minimum(steps * np.where(turned, 0.5, np.where(last == 0, 1, 1.2)), _LARGEST_STEP)
        last = np.where(turned | (np.abs(gradient) < 1e-6), 0, np.sign(gradient))
        weights += last * steps
    return weights


def _slopes(metric: Metric, totals: Array) -> Array:
    """How the metric changes with each statistic. Wide differences round off corners such as BLEU's."""
    nudges = np.diag(0.005 * totals + 1e-9)
    return np.array(
        [(metric(totals + n) - metric(np.maximum(totals - n, 0))) / (2 * n.sum()) for n in nudges]
    )


def _expectation(pool: Pool, weights: Array, slopes: Array) -> tuple[Array, Array]:
    totals, gradient = np.zeros(len(slopes)), np.zeros(len(weights))
    shares, gains = np.empty((2, np.diff(pool.offsets).max()), np.float32)
    _expect(pool, weights.astype(np.float32), slopes.astype(np.float32), shares, gains, totals, gradient)
    return totals, gradient


@inline
def _dot(one: Array, other: Array) -> np.float32:
    total = np.float32(0)
    for position in range(len(one)):
        total += one[position] * other[position]
    return total


@inline
def _add_scaled(total: Array, scale: float, values: Array) -> None:
    for position in range(len(total)):
        total[position] += scale * values[position]


@kernel
def _expect(
    pool: Pool, weights: Array, slopes: Array, shares: Array, gains: Array, totals: Array, gradient: Array
) -> None:
    for sentence in range(len(pool.offsets) - 1):
        span = slice(pool.offsets[sentence], pool.offsets[sentence + 1])
        features, statistics = pool.features[span], pool.statistics[span]
        best, mass, mean = -np.inf, 0.0, 0.0
        for candidate in range(len(features)):
            shares[candidate] = _dot(weights, features[candidate])
            best = max(best, shares[candidate])
        for candidate in range(len(features)):
            behind = shares[candidate] - best
            shares[candidate] = math.exp(behind) if behind > _NEGLIGIBLE else 0
            gains[candidate] = _dot(slopes, statistics[candidate]) if behind > _NEGLIGIBLE else 0
            mass, mean = mass + shares[candidate], mean + shares[candidate] * gains[candidate]
        for candidate in range(len(features)):
            share = shares[candidate] / mass
            if share:
                _add_scaled(totals, share, statistics[candidate])
                _add_scaled(gradient, share * (gains[candidate] - mean / mass), features[candidate])
