"""Two logistic models over the same evidence: one for tokens, and one for a segment's mean of them."""

from typing import NamedTuple

import numpy as np

from dragoman.engines.confidence.defaults import WEIGHTS
from dragoman.engines.confidence.evidence import Evidence
from dragoman.kernels.ragged import Array

_STEPS = 20  # of the fit, which has settled by then


class Outcome(NamedTuple):
    """How translations fared against their references."""

    kept: Array  # by token
    edits: Array  # by segment, as TER counts them
    lengths: Array  # of the references, in words

    @property
    def shares(self) -> Array:
        """By segment: of the words that need no edit."""
        return (1 - self.edits / self.lengths).clip(0)


class Scale(NamedTuple):
    """Weights by feature."""

    words: dict[str, float]
    segments: dict[str, float]

    @classmethod
    def default(cls, direct: bool) -> "Scale":
        columns = (0, 1) if direct else (2, 3)
        return cls(*({name: row[column] for name, row in WEIGHTS.items()} for column in columns))

    def chances(self, evidence: Evidence) -> tuple[Array, Array]:
        """By token, and by segment."""
        words, segments = (_vector(weights, evidence.names) for weights in self)
        return _chances(evidence.tokens.values, words), _chances(evidence.means(), segments)

    def fitted(self, evidence: Evidence, outcome: Outcome, stiffness: float) -> "Scale":
        """`stiffness` holds the weights near these. A segment counts by the root of its length."""
        names, (words, segments) = evidence.names, (_vector(weights, evidence.names) for weights in self)
        fits = (
            _fit(evidence.tokens.values, outcome.kept, np.ones(len(outcome.kept)), words, stiffness),
            _fit(evidence.means(), outcome.shares, np.sqrt(outcome.lengths), segments, stiffness),
        )
        return Scale(*(dict(zip(names, fit.round(3).tolist(), strict=True)) for fit in fits))


def _vector(weights: dict[str, float], names: list[str]) -> Array:
    return np.array([weights.get(name, 0.0) for name in names])


def _chances(features: Array, weights: Array) -> Array:
    # Not by BLAS, whose sums depend on the size of the batch and on the threads.
    return (1 + np.tanh(np.einsum("if,f->i", features, weights) / 2)) / 2


def _fit(features: Array, outcomes: Array, counts: Array, start: Array, stiffness: float) -> Array:
    """The curvature is taken at its greatest, so that no step can overshoot."""
    curvature = np.einsum("if,ig->fg", features * counts[:, None] / 4, features)
    inverse, weights = np.linalg.inv(curvature + stiffness * np.eye(len(start))), start
    for _ in range(_STEPS):
        errors = counts * (outcomes - _chances(features, weights))
        weights = weights + inverse @ (np.einsum("i,if->f", errors, features) - stiffness * (weights - start))
    return weights
