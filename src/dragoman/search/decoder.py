"""From a batch of options to each sentence's best derivations and their features."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel, score_token, start_state
from dragoman.search.beam import Problem, Space, search
from dragoman.search.chart import Batch, Chart, LanguageModels, SplitWeights, score_in_context
from dragoman.search.coverage import Futures, estimate_futures, orientation
from dragoman.search.lattice import Agenda, Paths, best_paths
from dragoman.search.options import ORIENTATIONS, Options
from dragoman.text.vocabulary import END

SEARCH_FEATURES = (
    "distortion",
    *(f"{way} {side}" for side in ("before", "after") for way in ("monotone", "swap", "jump")),
)
# In units of the language models' weight, so that scaling all weights changes nothing.
_WIDTH, _JUMP_COST = 12.0, 1.0
_FEW_PATHS = 30


class SearchSettings(NamedTuple):
    beam: int = 64
    distortion_limit: int = 6
    options_per_span: int = 20
    slack: float = 2.0  # how much context may improve on an option's estimate, in the units of `_WIDTH`


class Derivations(NamedTuple):
    """Sentence by sentence, best first."""

    options: Ragged  # in the order of the translation
    scores: Array
    sentences: Array


def decode(
    batch: Batch, lms: LanguageModels, vector: Array, settings: SearchSettings, wanted: Array
) -> Derivations:
    """Up to `wanted[k]` differently worded derivations for sentence `k`. No sentence is empty."""
    weights = SplitWeights.split(vector, len(lms))
    chart = Chart.of(batch, weights, settings.options_per_span)
    size, lengths = int(batch.offsets[-1]), np.diff(batch.offsets)
    futures = Futures(np.zeros((size + 1, settings.distortion_limit + 1)), np.zeros(size + 1))
    estimate_futures(chart, batch.offsets, futures)
    unit = max(float(np.abs(weights.language_models).sum()), float(np.abs(weights.reordering).mean()), 1e-3)
    margins = _WIDTH * unit, settings.slack * unit, _JUMP_COST * unit
    problem = Problem(
        chart,
        futures,
        batch.horizons,
        lms,
        weights.language_models,
        weights.distortion,
        settings.distortion_limit,
        *margins,
    )
    space, agenda = Space.room_for(settings.beam, lengths.max()), Agenda.room_for(wanted, lengths)
    paths, ends = Paths.room_for(wanted.sum(), int(wanted @ lengths)), np.zeros(len(lengths) + 1, np.int64)
    _decode(problem, space, batch.offsets, batch.options.words, wanted, agenda, paths, ends)
    return Derivations(*paths.first(ends[-1]), np.repeat(np.arange(len(lengths)), np.diff(ends)))


def words_of(batch: Batch, derivations: Derivations) -> Ragged:
    return batch.options.words.joined(derivations.options)


def features_of(batch: Batch, lms: LanguageModels, derivations: Derivations) -> Ragged:
    """For each option of each derivation: its own features, `SEARCH_FEATURES`, the language models."""
    chosen, own = derivations.options, batch.options.features.shape[1]
    features = np.zeros((len(chosen.values), own + len(SEARCH_FEATURES) + len(lms)), np.float32)
    _add_moves(batch.options, chosen, batch.offsets[derivations.sentences], features)
    for slot, lm in enumerate(lms):
        readings = chosen.with_values(chosen.values * len(lms) + slot)
        _add_fluency(lm, batch.steps, readings, features, slot - len(lms))
    return chosen.with_values(features)


@kernel
def _decode(
    problem: Problem,
    space: Space,
    offsets: Array,
    words: Ragged,
    wanted: Array,
    agenda: Agenda,
    paths: Paths,
    ends: Array,
) -> None:
    for sentence in range(len(wanted)):
        start, end = offsets[sentence], offsets[sentence + 1]
        done, count = ends[sentence], wanted[sentence]
        # Where one reading is far ahead, too few others survive, and only the beam's size may prune.
        for width in (problem.width, np.inf):
            goal = search(problem, space, start, end, width)
            ends[sentence + 1] = best_paths(
                space.lattice, goal, words, end - start, count, agenda, paths, done
            )
            if ends[sentence + 1] - done >= min(count, _FEW_PATHS):
                break


@kernel
def _add_moves(options: Options, chosen: Ragged, sentence_starts: Array, features: Array) -> None:
    own = options.features.shape[1]
    for derivation in range(len(sentence_starts)):
        last_start = last_end = sentence_starts[derivation]
        for step in range(chosen.offsets[derivation], chosen.offsets[derivation + 1]):
            option, vector = chosen.values[step], features[step]
            start, end = options.starts[option], options.starts[option] + options.lengths[option]
            for feature in range(own):
                vector[feature] = options.features[option, feature]
            way = orientation(last_start, last_end, start, end)
            vector[own], vector[own + 1 + way] = -abs(start - last_end), options.reordering[option, way]
            if step > chosen.offsets[derivation]:
                vector[own + 1 + ORIENTATIONS + way] = options.reordering[
                    chosen.values[step - 1], ORIENTATIONS + way
                ]
            last_start, last_end = start, end


@kernel
def _add_fluency(lm: LanguageModel, steps: Ragged, readings: Ragged, features: Array, column: int) -> None:
    for derivation in range(len(readings.offsets) - 1):
        state, end = start_state(lm), readings.offsets[derivation + 1]
        for step in range(readings.offsets[derivation], end):
            features[step, column], state = score_in_context(lm, steps, readings.values[step], state)
        features[end - 1, column] += score_token(lm, state, END)[0]
