"""A weighted mean of language models, as one back-off model.

It lists every n-gram that any of them lists, with the exact mean, and its back-off weights make each
distribution sum to 1. A model gives nothing to a word that only the others know.
"""

from collections.abc import Sequence

import numpy as np

from dragoman.errors import DragomanError
from dragoman.formats.fields import Text, name_of, read_chunks
from dragoman.kernels.hashing import Numbering, look_up, pair_keys
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers
from dragoman.lm.automaton import NO_CONTEXT
from dragoman.lm.batch import score_rows
from dragoman.lm.model import NgramModel
from dragoman.lm.ngrams import Level
from dragoman.lm.unfolding import unfold
from dragoman.progress import Progress
from dragoman.text.vocabulary import BEGIN, SPECIAL_WORDS, UNKNOWN, Vocabulary

_MOST_ROUNDS = 1000
_SETTLED = 1e-7
_LEAST_MASS = 1e-9  # rounding, or a model that does not sum to 1, can leave nothing to back off with


def interpolate_lms(
    models: Sequence[NgramModel],
    weights: Sequence[float] | None = None,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """The weights are scaled to sum to 1, and are equal by default."""
    shares, progress = _shares(weights, len(models)), progress or Progress()
    weighted = [(model, share) for model, share in zip(models, shares, strict=True) if share]
    with progress.stage("Interpolating"):
        vocabulary = Vocabulary.of(word for model, _ in weighted for word in _known_words(model))
        parts = [_Part(model, share, vocabulary) for model, share in weighted]
        return NgramModel(_mix(parts, vocabulary.size, Workers(threads, progress)), vocabulary)


def fit_lm_weights(models: Sequence[NgramModel], dev: Text) -> list[float]:
    """The weights under which the text is likeliest, by expectation maximisation."""
    weights, probabilities = _shares(None, len(models)), _probabilities(models, dev)
    for _ in range(_MOST_ROUNDS):
        earlier, weights = weights, weights * (probabilities / (weights @ probabilities)).mean(axis=1)
        if np.abs(weights - earlier).max() < _SETTLED:
            break
    return weights.tolist()


class _Part:
    """One of the models, following the mixture up from level to level."""

    def __init__(self, model: NgramModel, weight: float, vocabulary: Vocabulary) -> None:
        self.lm, self._weight, self._listings = model.automaton, weight, unfold(model.automaton)
        self._tokens = self.lm.tokens[model.vocabulary.ids(vocabulary.words())]
        next(self._listings)
        self._mixture_words = self.rows = vocabulary.ids(model.vocabulary.words())
        self._states = np.full(1, NO_CONTEXT, np.uint32)  # after each of the mixture's latest n-grams

    def list_longer(self, numbering: Numbering) -> None:
        """Adds its next n-grams to the mixture's, and keeps their `rows` there."""
        if listing := next(self._listings, None):
            keys = pair_keys(self.rows[listing.contexts], self._mixture_words[listing.words])
            self.rows = numbering.add(keys)

    def weigh(self, contexts: Array, words: Array) -> Array:
        """Its share of the probabilities of the mixture's next n-grams."""
        tokens, self._states = self._tokens[words], self._states[contexts]
        scores, _ = score_rows(self.lm, Ragged(tokens, np.arange(len(tokens) + 1)), self._states)
        return self._weight * np.exp(scores, dtype=np.float64) * ((tokens != UNKNOWN) | (words == UNKNOWN))


def _mix(parts: Sequence[_Part], size: int, workers: Workers) -> list[Level]:
    def mixed(words: Array, contexts: Array, suffixes: Array) -> Level:
        probabilities = np.add.reduce(list(workers.map(lambda part: part.weigh(contexts, words), parts)))
        scores = np.log(np.maximum(probabilities, np.finfo(np.float64).tiny)).astype(np.float32)
        return Level(words, contexts, suffixes, scores, np.zeros(len(words), np.float32))

    order = max(part.lm.order for part in parts)
    workers.progress.expect(order)
    zeros = np.zeros(size, np.int32)
    levels, below = [mixed(np.arange(size, dtype=np.int32), zeros, zeros)], Numbering()
    below.add(pair_keys(zeros, levels[0].words))
    levels[0].scores[BEGIN] = 0
    for _ in range(1, order):
        numbering = Numbering()
        for part in parts:
            part.list_longer(numbering)
        keys = numbering.keys()
        words, contexts = keys.astype(np.int32), (keys >> 32).astype(np.int32)
        suffixes = look_up(below.slots, pair_keys(levels[-1].suffixes[contexts], words))
        levels.append(mixed(words, contexts, suffixes))
        _normalise(levels[-2], levels[-1])
        below = numbering
    return levels


def _normalise(below: Level, level: Level) -> None:
    """A back-off weight is what a context leaves to its unlisted words, over what its suffix gives them."""

    def unlisted(scores: Array) -> Array:
        probabilities = np.exp(scores, dtype=np.float64) * (level.words != BEGIN)
        return np.maximum(1 - np.bincount(level.contexts, probabilities, len(below.words)), _LEAST_MASS)

    below.backoffs[:] = np.log(unlisted(level.scores) / unlisted(below.scores[level.suffixes]))


def _known_words(model: NgramModel) -> list[str]:
    return model.vocabulary.words(np.flatnonzero(model.automaton.tokens >= len(SPECIAL_WORDS)))


def _shares(weights: Sequence[float] | None, models: int) -> Array:
    given = np.ones(models) if weights is None else np.array(weights, np.float64)
    if not models:
        raise DragomanError("there are no models to interpolate; give one or more")
    if len(given) != models:
        raise DragomanError(f"there are {models} models and {len(given)} weights; give one weight for each")
    if not (given.min() >= 0 and 0 < given.sum() < np.inf):
        raise DragomanError(f"weights must be 0 or more and not all 0, unlike {given.tolist()}")
    return given / given.sum()


def _probabilities(models: Sequence[NgramModel], dev: Text) -> Array:
    """[model, token], with each token's scaled so that its greatest is 1."""
    parts = []
    for chunk in read_chunks(dev, Progress()):
        scored = [model.score_chunk(chunk) for model in models]
        scores = np.array([each.scores for each in scored])
        unknown = np.array([each.tokens == UNKNOWN for each in scored])
        scores[unknown & ~unknown.all(axis=0)] = -np.inf
        parts.append(10 ** (scores - scores.max(axis=0)))
    if not parts:
        raise DragomanError("there is no text to fit the weights on; give one sentence a line", name_of(dev))
    return np.concatenate(parts, axis=1)
