"""Scores many rows of tokens at once. They take turns, so that one's wait for memory is the others' work."""

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel, prefetch_step, take_step

_LANES = 32
_LANE = np.dtype([("row", "i8"), ("position", "i8"), ("end", "i8"), ("state", "u4")], align=True)


def score_rows(lm: LanguageModel, tokens: Ragged, states: Array) -> tuple[Array, Array]:
    """Each token's log-probability, and the state whose arc matched it.

    Each row starts in its item of `states`, which becomes the state after it.
    """
    scores, matches = np.zeros(len(tokens.values), np.float32), np.empty(len(tokens.values), np.uint32)
    _score_rows(lm, tokens, states, np.zeros(_LANES, _LANE), scores, matches)
    return scores, matches


def matched_lengths(lm: LanguageModel, matches: Array) -> Array:
    lengths = np.ones(len(matches), np.int32)
    for end in lm.state_ends[:-1].tolist():
        lengths += matches >= end
    return lengths


@kernel
def _score_rows(
    lm: LanguageModel, tokens: Ragged, states: Array, lanes: Array, scores: Array, matches: Array
) -> None:
    values, offsets = tokens
    waiting, busy = 0, True
    while busy or waiting < len(states):
        busy = False
        for number in range(len(lanes)):
            lane = lanes[number]
            if lane.position < lane.end:
                matches[lane.position] = lane.state
                found, score, lane.state = take_step(lm, lane.state, values[lane.position])
                scores[lane.position] += score
                lane.position += found
                if lane.position == lane.end:
                    states[lane.row] = lane.state
            elif waiting < len(states):
                lane.row, lane.state = waiting, states[waiting]
                lane.position, lane.end = offsets[waiting], offsets[waiting + 1]
                waiting += 1
            if lane.position < lane.end:
                prefetch_step(lm, lane.state, values[lane.position])
                busy = True
