"""A back-off language model as an automaton: the form that is queried. A state is one integer."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import home_slot, next_slot, pair_key
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array
from dragoman.lm.ngrams import Level
from dragoman.text.vocabulary import BEGIN, UNKNOWN

NO_CONTEXT = 0
# `followers` has a bit for each word that extends the state, which spares most failing look-ups.
STATE = np.dtype([("followers", "u8"), ("backoff", "f4"), ("shorter", "u4")], align=True)
ARC = np.dtype([("state", "u4"), ("word", "u4"), ("score", "f4"), ("next", "u4")], align=True)
_LOOKAHEAD = 16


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
        state_ends = np.cumsum([1, *(keep.sum() for keep in kept)])
        states = np.zeros(state_ends[-1], STATE)
        unigrams = np.zeros(len(levels[0].words), ARC)
        arcs = np.zeros(sum(len(level.words) for level in levels[1:]) * 8 // 5 + 1, ARC)
        below = np.zeros(1, np.uint32)  # the state after each n-gram of the level below
        for level, keep, start, end in zip(levels, kept, state_ends, state_ends[1:], strict=False):
            after = below[level.suffixes]
            states["backoff"][start:end], states["shorter"][start:end] = level.backoffs[keep], after[keep]
            after[keep] = np.arange(start, end)
            if level is levels[0]:
                unigrams["word"], unigrams["score"], unigrams["next"] = level.words, level.scores, after
            else:
                _add_arcs(states, arcs, below[level.contexts], level.words, level.scores, after)
            below = after
        tokens = np.where(np.isneginf(levels[0].scores), UNKNOWN, levels[0].words).astype(np.uint32)
        return cls(tokens, states, state_ends, unigrams, arcs)

    @property
    def order(self) -> int:
        return len(self.state_ends) - 1


@inline
def start_state(lm: LanguageModel) -> int:
    return lm.unigrams[BEGIN].next


@inline
def score_token(lm: LanguageModel, state: int, token: int) -> tuple[float, int]:
    """The token's log-probability in a state, and the state after it."""
    score = np.float32(0)
    while state != NO_CONTEXT:
        context = lm.states[state]
        if context.followers & _follower_bit(token):
            arc = lm.arcs[_find_arc(lm.arcs, state, token)]
            if arc.state != NO_CONTEXT:
                return score + arc.score, arc.next
        score += context.backoff
        state = context.shorter
    return score + lm.unigrams[token].score, lm.unigrams[token].next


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
def _add_arcs(states: Array, arcs: Array, before: Array, words: Array, scores: Array, after: Array) -> None:
    for ngram in range(len(words)):
        ahead = min(ngram + _LOOKAHEAD, len(words) - 1)
        prefetch(arcs, home_slot(pair_key(before[ahead], words[ahead]), len(arcs)))
        arc = arcs[_find_arc(arcs, before[ngram], words[ngram])]
        arc.state, arc.word, arc.score, arc.next = before[ngram], words[ngram], scores[ngram], after[ngram]
        states[before[ngram]].followers |= _follower_bit(words[ngram])
