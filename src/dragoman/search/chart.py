"""Options made ready for the search: scored by the language models alone, weighted, sorted and cut."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.heap import entry, pop, push
from dragoman.kernels.jit import Scalar, inline, kernel
from dragoman.kernels.ragged import Array, Ragged, group, row
from dragoman.lm.automaton import NO_CONTEXT, LanguageModel, score_token
from dragoman.search.options import ORIENTATIONS, Options

LanguageModels = tuple[LanguageModel, ...]
MOST_LANGUAGE_MODELS = 4  # a hypothesis has room for so many states

# A symbol with no left context: the state after it, and the score of the option's symbols after it.
_STEP = np.dtype([("token", "u4"), ("state", "u4"), ("rest", "f4")], align=True)
_CHOICE = np.dtype(
    [
        ("score", "f4"),  # all that does not depend on context
        ("estimate", "f4"),  # that, and the language models without context
        ("before", "f4", ORIENTATIONS),
        ("after", "f4", ORIENTATIONS),
        ("option", "u4"),
    ],
    align=True,
)


class SplitWeights(NamedTuple):
    """The weights in the order of a feature vector."""

    options: Array
    distortion: float
    reordering: Array
    language_models: Array

    @classmethod
    def split(cls, vector: Array, language_models: int) -> Self:
        values, lms = vector.astype(np.float32), len(vector) - language_models
        reordering = lms - 2 * ORIENTATIONS
        return cls(
            values[: reordering - 1], float(values[reordering - 1]), values[reordering:lms], values[lms:]
        )


class Batch(NamedTuple):
    """Sentences and their options, before any weights."""

    words: Ragged
    horizons: Array  # by position: the next wall, which must wait for all before it, and all after for it
    options: Options
    longest: int  # source phrase
    spans: Ragged  # row `start * longest + length - 1` has that span's options
    steps: Ragged  # row `option * len(lms) + slot` is what that language model reads of the option
    alone: Array  # [language model, option]: the score without context

    @classmethod
    def of(
        cls, words: Ragged, walls: Array, options: Options, lms: LanguageModels, symbols: Sequence[Ragged]
    ) -> Self:
        """`symbols` has, for each language model, a row for each option: its words, or any other reading."""
        assert len(lms) <= MOST_LANGUAGE_MODELS
        longest = int(options.lengths.max())
        spans = group(options.starts * longest + options.lengths - 1, len(walls) * longest)
        lengths = np.column_stack([rows.lengths for rows in symbols]).ravel()
        steps = Ragged.from_lengths(np.empty(lengths.sum(), _STEP), lengths)
        alone = np.empty((len(lms), len(options.starts)), np.float32)
        for slot, lm in enumerate(lms):
            _score_alone(lm, symbols[slot], steps.values, steps.offsets[slot :: len(lms)].copy(), alone[slot])
        horizons = np.minimum.accumulate(np.where(walls, np.arange(len(walls)), len(walls))[::-1])[
            ::-1
        ].copy()
        return cls(words, horizons, options, longest, spans, steps, alone)

    @property
    def offsets(self) -> Array:
        return self.words.offsets


class Chart(NamedTuple):
    choices: Array  # each span's best options, best first. Choice 0 stands before the first phrase.
    firsts: Array  # by span: where its choices start
    longest: int
    steps: Ragged

    @classmethod
    def of(cls, batch: Batch, weights: SplitWeights, limit: int) -> Self:
        sizes = batch.spans.lengths
        firsts = np.cumsum(np.concatenate([[1], np.minimum(sizes, limit)]))
        chart = cls(np.zeros(firsts[-1], _CHOICE), firsts, batch.longest, batch.steps)
        scores = np.empty((2, len(batch.options.starts)), np.float32)
        _weigh(batch.options.features, batch.alone, weights, scores)
        _choose(
            batch.options, batch.spans, scores, weights.reordering, np.empty(sizes.max(), np.int64), chart
        )
        return chart


@inline
def span_choices(chart: Chart, start: int, length: int) -> tuple[int, int]:
    span = np.uint64(start * chart.longest + length)
    return chart.firsts[span - np.uint64(1)], chart.firsts[span]


@inline
def score_in_context(lm: LanguageModel, steps: Ragged, number: int, state: int) -> tuple[float, int]:
    total: Scalar = np.float32(0)
    end = steps.offsets[np.uint64(number + 1)]
    for position in range(steps.offsets[np.uint64(number)], end):
        step = steps.values[np.uint64(position)]
        score, state = score_token(lm, state, step.token)
        total += score
        if state == step.state:  # the left context no longer matters
            return total + step.rest, steps.values[np.uint64(end - 1)].state
    return total, state


@kernel
def _score_alone(lm: LanguageModel, symbols: Ragged, steps: Array, firsts: Array, alone: Array) -> None:
    for option in range(len(alone)):
        state: Scalar = np.uint32(NO_CONTEXT)
        total = np.float32(0)
        read, own = row(symbols, option), steps[firsts[option] :]
        for position in range(len(read)):
            step = own[position]
            step.token = lm.tokens[read[position]]
            score, state = score_token(lm, state, step.token)
            total += score
            step.state, step.rest = state, total
        for position in range(len(read)):
            own[position].rest = total - own[position].rest
        alone[option] = total


@kernel
def _weigh(features: Array, alone: Array, weights: SplitWeights, scores: Array) -> None:
    for option in range(len(features)):
        total = np.float32(0)
        for feature in range(len(weights.options)):
            total += weights.options[feature] * features[option, feature]
        scores[0, option] = total
        for slot in range(len(alone)):
            total += weights.language_models[slot] * alone[slot, option]
        scores[1, option] = total


@kernel
def _choose(
    options: Options, spans: Ragged, scores: Array, weights: Array, heap: Array, chart: Chart
) -> None:
    for span in range(len(chart.firsts) - 1):
        rivals = row(spans, span)
        for size in range(len(rivals)):
            push(heap, size, entry(scores[1, rivals[size]], rivals[size]))
        for place in range(chart.firsts[span + 1] - chart.firsts[span]):
            option, choice = pop(heap, len(rivals) - place), chart.choices[chart.firsts[span] + place]
            choice.score, choice.estimate, choice.option = scores[0, option], scores[1, option], option
            for way in range(ORIENTATIONS):
                choice.before[way] = weights[way] * options.reordering[option, way]
                choice.after[way] = (
                    weights[ORIENTATIONS + way] * options.reordering[option, ORIENTATIONS + way]
                )
