"""Lists the n-grams of an automaton again."""

from collections.abc import Iterator

import numpy as np

from dragoman.kernels.ragged import group
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.ngrams import Listing


def unfold(lm: LanguageModel) -> Iterator[Listing]:
    """Each arc is an n-gram. One that leads to a state of its own length is that state's context."""
    by_state = group(np.ascontiguousarray(lm.arcs["state"]), len(lm.states))
    ends = lm.state_ends
    rows = np.zeros(len(lm.states), np.int32)  # by state: its row among the n-grams of its length
    for length in range(1, lm.order + 1):
        if length == 1:
            arcs = lm.unigrams
        else:
            arcs = lm.arcs.take(by_state.cut(slice(ends[length - 2], ends[length - 1])).values)
        own = arcs["next"] >= ends[length - 1]
        rows[arcs["next"][own]] = np.flatnonzero(own)
        backoffs = np.where(own, lm.states["backoff"][arcs["next"]], 0)
        yield Listing(arcs["word"].astype(np.int32), rows[arcs["state"]], arcs["score"].copy(), backoffs)
