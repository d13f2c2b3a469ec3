"""A back-off language model as an automaton: the form that is queried. A state is one integer."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import home_slot, next_slot, pair_key
from dragoman.kernels.jit import Scalar, inline, kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array
from dragoman.lm.ngrams import Level
from dragoman.text.vocabulary import BEGIN, UNKNOWN

NO_CONTEXT = 0
# `followers` has a bit for each word that extends the state, which spares most failing look-ups.
STATE = np.dtype([("followers", "u8"), ("backoff", "f4"), ("shorter", "u4")])
ARC = np.dtype([("state", "u4"), ("word", "u4"), ("score", "f4"), ("next", "u4")])
_LOOKAHEAD = 32


class LanguageModel(NamedTuple):
    """Only contexts that can change a later score are states, so that more hypotheses recombine."""

    tokens: Array  # by word of the vocabulary: the word that the model scores for it
    states: Array  # in order of length
    state_ends: Array  # by length: where the states of that length end
    unigrams: Array  # arcs from NO_CONTEXT, by word
    arcs: Array  # the others, in a hash table where state 0 marks a free slot

    @classmethod
    def compile(cls, levels: Sequence[Level]) -> Self:
        kept = [level.backoffs != 0 for level in levels]
        for contexts, longer in zip(kept, levels[1:], strict=False):
            contexts[longer.contexts] = True
        kept[-1][:] = False
        state_ends = np.cumsum([1, *(np.count_nonzero(keep) for keep in kept)])
        states = np.zeros(state_ends[-1], STATE)
        unigrams = np.zeros(len(levels[0].words), ARC)
        arcs = np.zeros(sum(len(level.words) for level in levels[1:]) * 8 // 5 + 1, ARC)
        below = np.zeros(1, np.uint32)  # the state after each n-gram of the level below
        for level, keep, start in zip(levels, kept, state_ends, strict=False):
            after = np.empty(len(keep), np.uint32)
            _add_states(states, start, level, keep, below, after)
            if level is levels[0]:
                unigrams["word"], unigrams["score"], unigrams["next"] = level.words, level.scores, after
            else:
                _add_arcs(states, arcs, level, below, after)
            below = after
        tokens = np.where(np.isneginf(levels[0].scores), UNKNOWN, levels[0].words).astype(np.uint32)
        return cls(tokens, states, state_ends, unigrams, arcs)

    @property
    def order(self) -> int:
        return len(self.state_ends) - 1


@kernel
def start_state(lm: LanguageModel) -> int:
    return lm.unigrams[BEGIN].next


@inline
def score_token(lm: LanguageModel, state: int, token: int) -> tuple[float, int]:
    """The token's log-probability in a state, and the state after it."""
    total: Scalar = np.float32(0)
    while True:
        found, score, state = take_step(lm, state, token)
        total += score
        if found:
            return total, state


@inline
def take_step(lm: LanguageModel, state: int, token: int) -> tuple[bool, float, int]:
    """Follows the token's arc if the state has one, and else backs off once."""
    if state == NO_CONTEXT:
        return True, lm.unigrams[token].score, lm.unigrams[token].next
    context = lm.states[state]
    if context.followers & _follower_bit(token):
        arc = lm.arcs[_find_arc(lm.arcs, state, token)]
        if arc.state != NO_CONTEXT:
            return True, arc.score, arc.next
    return False, context.backoff, context.shorter


@inline
def prefetch_step(lm: LanguageModel, state: int, token: int) -> None:
    prefetch(lm.states, state)
    prefetch(lm.arcs, home_slot(pair_key(state, token), len(lm.arcs)))


@inline
def _follower_bit(token: int) -> np.uint64:
    return np.uint64(1) << np.uint64(token & 63)


@inline
def _find_arc(arcs: Array, state: int, token: int) -> int:
    slot = home_slot(pair_key(state, token), len(arcs))
    while arcs[slot].state != NO_CONTEXT and (arcs[slot].state != state or arcs[slot].word != token):
        slot = next_slot(slot, len(arcs))
    return slot


@kernel
def _add_states(states: Array, free: int, level: Level, keep: Array, below: Array, after: Array) -> None:
    for ngram in range(len(keep)):
        after[ngram] = below[level.suffixes[ngram]]
        if keep[ngram]:
            states[free].backoff, states[free].shorter = level.backoffs[ngram], after[ngram]
            after[ngram] = free
            free += 1


@kernel
def _add_arcs(states: Array, arcs: Array, level: Level, below: Array, after: Array) -> None:
    words, contexts = level.words, level.contexts
    for ngram in range(len(words)):
        ahead = min(ngram + _LOOKAHEAD, len(words) - 1)
        prefetch(arcs, home_slot(pair_key(below[contexts[ahead]], words[ahead]), len(arcs)))
        state, word = below[contexts[ngram]], words[ngram]
        arc = arcs[_find_arc(arcs, state, word)]
        arc.state, arc.word, arc.score, arc.next = state, word, level.scores[ngram], after[ngram]
        states[state].followers |= _follower_bit(word)
