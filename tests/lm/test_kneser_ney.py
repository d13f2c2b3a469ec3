import math

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference.kneser_ney import NaiveKneserNey

from dragoman import Progress
from dragoman.kernels.ragged import Ragged
from dragoman.lm.automaton import LanguageModel, score_token, start_state
from dragoman.lm.kneser_ney import Pruning, estimate

SIZE = 12
sentences = st.lists(st.integers(3, SIZE - 1), max_size=7)


def probability(lm, history, word):
    state = _start(lm)
    for token in (*history, word):
        score, state = _score(lm, state, lm.tokens[token])
    return math.exp(score)


@numba.njit
def _start(lm):
    return start_state(lm)


@numba.njit
def _score(lm, state, token):
    return score_token(lm, np.uint32(state), token)


@settings(max_examples=300)
@given(
    st.lists(sentences, min_size=1, max_size=30),
    sentences,
    st.integers(1, 10),
    st.just([0]) | st.lists(st.integers(0, 3), min_size=1, max_size=4).map(sorted),
    st.none() | st.sets(st.integers(3, SIZE - 1)),
)
def test_the_automaton_gives_the_definition_s_probabilities(corpus, history, order, thresholds, allowed):
    pruning = Pruning(thresholds, None if allowed is None else np.isin(np.arange(SIZE), list(allowed)))
    lm = LanguageModel.compile(estimate(Ragged.from_rows(corpus), SIZE, order, Progress(), pruning))
    naive = NaiveKneserNey(corpus, order, thresholds, allowed)
    for context in (history, corpus[0][:3], corpus[-1]):
        found = {word: probability(lm, context, word) for word in naive.words}
        assert sum(found.values()) == pytest.approx(1, rel=1e-5)
        known = [word if word in naive.words else 0 for word in context]
        assert found == pytest.approx(
            {word: naive.probability([1, *known], word) for word in found}, rel=1e-4
        )


def test_repetitive_text_falls_back_once_and_sums_to_one(notes):
    lm = LanguageModel.compile(estimate(Ragged.from_rows([[3, 4, 5, 6]] * 3), 7, 4, notes))
    assert len(notes.having("too small or repetitive")) == 1
    for history in ([], [3], [3, 4, 5], [6, 3]):
        assert sum(probability(lm, history, word) for word in (0, 2, 3, 4, 5, 6)) == pytest.approx(1)
