"""A feed-forward network that predicts a symbol from a row of others (Bengio et al. 2003).

It learns against a sample of wrong labels, with a penalty that keeps its scores close to normalised
(Devlin et al. 2014), so that neither training nor scoring needs a sum over the vocabulary.
"""

import math
from typing import NamedTuple

import numpy as np

from dragoman.kernels.blas import one_blas_thread
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array
from dragoman.text.vocabulary import UNKNOWN

_EMBEDDING, _HIDDEN, _OUTPUT = 48, 384, 128  # widths
_BATCH, _NOISE = 256, 192  # examples, and the wrong labels that they share
_FLATTENING = 0.6  # labels are sampled by this power of their frequency
_NORMALISING = 0.2
_LAYER_RATE, _INPUT_RATE, _OUTPUT_RATE, _WARM_UP = 0.003, 0.07, 0.05, 200
_DROPPED_UNITS, _DROPPED_SYMBOLS = 0.2, 0.05


class Network(NamedTuple):
    embeddings: Array  # by symbol of a context
    first: Array
    second: Array
    outputs: Array  # by label
    priors: Array  # by label: the log of its chance to be sampled; -inf for one that was never seen

    @one_blas_thread()
    def score(self, contexts: Array, labels: Array) -> Array:
        """About the log-probability of each label after its context, and 0 for an unseen one."""
        inputs = self.embeddings.take(contexts, axis=0).reshape(len(contexts), -1)
        states = np.maximum(inputs @ self.first, 0) @ self.second
        priors = self.priors[labels]
        return np.where(np.isfinite(priors), np.vecdot(states, self.outputs[labels]) + priors, 0)


class _Table(NamedTuple):
    """A symbol's vector is the sum of its parts' rows, so that rare words learn from those like them."""

    parts: Array  # [symbol, part]
    rows: Array
    gradients: Array  # by row: summed over one batch
    energies: Array  # by row: a slowly fading sum of squared gradients, as in Adagrad
    pending: Array  # by row: whether it has a gradient

    @classmethod
    def of(cls, parts: Array, width: int, spread: float, random: np.random.Generator) -> "_Table":
        rows = spread * random.standard_normal((parts.max() + 1, width), np.float32)
        return cls(
            parts,
            rows,
            np.zeros_like(rows),
            np.full(len(rows), 1e-3, np.float32),
            np.zeros(len(rows), np.bool_),
        )

    def vectors(self, symbols: Array) -> Array:
        vectors = np.empty((len(symbols), self.rows.shape[1]), np.float32)
        _gather(self, symbols, vectors)
        return vectors


class _Layer(NamedTuple):
    weights: Array
    means: Array  # Adam's, of the gradients and of their squares
    squares: Array

    @classmethod
    def of(cls, inputs: int, outputs: int, random: np.random.Generator) -> "_Layer":
        weights = random.standard_normal((inputs, outputs), np.float32) / math.sqrt(inputs)
        return cls(weights, np.zeros_like(weights), np.zeros_like(weights))


class Learner:
    """`symbol_parts` and `label_parts` give each symbol's and each label's parts, numbered from 0."""

    def __init__(
        self, symbol_parts: Array, label_parts: Array, fields: int, counts: Array, seed: int
    ) -> None:
        random = self._random = np.random.default_rng(seed)
        self._inputs = _Table.of(symbol_parts, _EMBEDDING, 0.05, random)
        self._outputs = _Table.of(label_parts, _OUTPUT, 0.01, random)
        self._first = _Layer.of(fields * _EMBEDDING, _HIDDEN, random)
        self._second = _Layer.of(_HIDDEN, _OUTPUT, random)
        counts = counts**_FLATTENING
        self._frequencies = counts / counts.sum()
        with np.errstate(divide="ignore"):
            self._priors = np.log(self._frequencies).astype(np.float32)
        kept = random.random(4 * _BATCH * (fields * _EMBEDDING + _HIDDEN)) > _DROPPED_UNITS
        self._masks = (kept / (1 - _DROPPED_UNITS)).astype(np.float32)  # dropout takes windows of this
        self._steps = 0

    @one_blas_thread()
    def learn(self, contexts: Array, labels: Array, done: tuple[float, float]) -> None:
        """One pass in a random order. `done` is the share of all training behind us, before and after."""
        order, random = self._random.permutation(len(labels)), self._random
        contexts = np.where(random.random(contexts.shape, np.float32) < _DROPPED_SYMBOLS, UNKNOWN, contexts)
        starts = range(0, len(labels), _BATCH)
        noises = random.choice(len(self._frequencies), (len(starts), _NOISE), p=self._frequencies)
        for start, noise, past in zip(starts, noises, np.linspace(*done, len(starts), False), strict=True):
            batch = order[start : start + _BATCH]
            self._step(contexts[batch], labels[batch], noise.astype(np.int32), 1 - float(past))

    def network(self) -> Network:
        inputs, outputs = (
            t.vectors(np.arange(len(t.parts), dtype=np.int32)) for t in (self._inputs, self._outputs)
        )
        return Network(inputs, self._first.weights, self._second.weights, outputs, self._priors)

    def _step(self, contexts: Array, labels: Array, noise: Array, pace: float) -> None:
        inputs = self._inputs.vectors(contexts.ravel()).reshape(len(labels), -1)
        inputs *= (input_mask := self._mask(inputs))
        hidden = inputs @ self._first.weights
        hidden *= (hidden_mask := self._mask(hidden) * (hidden > 0))
        states = hidden @ self._second.weights
        right, wrong = self._outputs.vectors(labels), self._outputs.vectors(noise)
        scores = states @ wrong.T - math.log(_NOISE)
        scores[labels[:, None] == noise] = -np.inf
        # How the loss changes with each score, and so on backwards.
        by_right, by_wrong = _slopes((np.vecdot(states, right) + self._priors[labels])[:, None], scores)
        by_state = by_right * right + by_wrong @ wrong
        by_hidden = by_state @ self._second.weights.T
        by_hidden *= hidden_mask
        by_input = by_hidden @ self._first.weights.T
        by_input *= input_mask
        by_output = np.vstack([by_right * states, by_wrong.T @ states])
        _adagrad(self._outputs, np.append(labels, noise), by_output, pace * _OUTPUT_RATE)
        _adagrad(self._inputs, contexts.ravel(), by_input.reshape(-1, _EMBEDDING), pace * _INPUT_RATE)
        self._steps += 1
        rate = pace * _LAYER_RATE * min(self._steps / _WARM_UP, 1)
        _adam(self._second, hidden.T @ by_state, rate)
        _adam(self._first, inputs.T @ by_hidden, rate)

    def _mask(self, values: Array) -> Array:
        start = self._random.integers(len(self._masks) - values.size)
        return self._masks[start : start + values.size].reshape(values.shape)


def _slopes(right: Array, wrong: Array) -> tuple[Array, Array]:
    """Of the loss: the right label's log-probability, and the square of the log of the estimated sum."""
    right, wrong = np.exp(right.clip(-30, 30)), np.exp(wrong.clip(-30, 30))
    total = right + wrong.sum(axis=1, keepdims=True)
    scale = (1 + 2 * _NORMALISING * np.log(total)) / total
    return right * scale - 1, wrong * scale


@kernel
def _gather(table: _Table, symbols: Array, vectors: Array) -> None:
    for number in range(len(symbols)):
        vector = vectors[number]
        vector[:] = 0
        for part in table.parts[symbols[number]]:
            values = table.rows[part]
            for place in range(len(vector)):
                vector[place] += values[place]


@kernel
def _adagrad(table: _Table, symbols: Array, gradients: Array, rate: float) -> None:
    for number in range(len(symbols)):
        gradient = gradients[number]
        for part in table.parts[symbols[number]]:
            total, table.pending[part] = table.gradients[part], True
            for place in range(len(gradient)):
                total[place] += gradient[place]
    for symbol in symbols:
        for part in table.parts[symbol]:
            if table.pending[part]:
                _descend(table, part, rate)


@inline
def _descend(table: _Table, part: int, rate: float) -> None:
    values, total, energy = table.rows[part], table.gradients[part], np.float32(0)
    for place in range(len(total)):
        energy += total[place] * total[place]
    table.energies[part], table.pending[part] = 0.995 * table.energies[part] + energy / len(total), False
    step = np.float32(rate / math.sqrt(table.energies[part]))
    for place in range(len(total)):
        values[place] -= step * total[place]
        total[place] = 0


@kernel
def _adam(layer: _Layer, gradients: Array, rate: float) -> None:
    step, quick, slow, tiny = np.float32(rate), np.float32(0.1), np.float32(0.01), np.float32(1e-12)
    for line in range(len(gradients)):
        weights, means, squares, own = (
            layer.weights[line],
            layer.means[line],
            layer.squares[line],
            gradients[line],
        )
        for place in range(len(own)):
            gradient = own[place] + tiny  # a dead unit's would decay into subnormals, which are slow
            means[place] += quick * (gradient - means[place])
            squares[place] += slow * (gradient * gradient - squares[place])
            weights[place] -= step * means[place] / np.sqrt(squares[place] + tiny)
