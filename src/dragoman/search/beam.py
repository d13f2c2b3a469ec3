"""Stack decoding. Stack `k` holds the hypotheses that cover `k` source words.

Nearly all candidates fall below the stack's threshold on their estimate alone, before a language model
is asked. So earlier stacks are visited best first and in step, which raises the threshold early.
"""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.jit import Record, inline
from dragoman.kernels.machine import count_ones
from dragoman.kernels.ragged import Array
from dragoman.lm.automaton import score_token, start_state
from dragoman.search.chart import Chart, LanguageModels, score_in_context, span_choices
from dragoman.search.coverage import Futures, cover, future_after, is_legal, orientation
from dragoman.search.lattice import ARC, NODE, Lattice
from dragoman.search.options import JUMP, MONOTONE, SWAP
from dragoman.search.stack import ARCS, HYPOTHESIS, Stack, admit, clear, store_survivors
from dragoman.text.vocabulary import END


class Problem(NamedTuple):
    chart: Chart
    futures: Futures
    horizons: Array
    lms: LanguageModels
    lm_weights: Array
    distortion_weight: float
    distortion_limit: int
    width: float  # how far below the best a hypothesis may rank
    slack: float  # how much context may improve on an option's estimate
    jump_cost: float  # the likely reordering score of the jump back to a gap


class Space(NamedTuple):
    """Scratch space for one sentence at a time. A hypothesis's number is its node in the lattice."""

    stack: Stack
    hypotheses: Array
    stack_starts: Array
    lattice: Lattice

    @classmethod
    def room_for(cls, beam: int, length: int) -> Self:
        lattice = Lattice(np.zeros(beam * length + 1, NODE), np.empty(ARCS * beam * length + 2, ARC))
        hypotheses = np.zeros(beam * length + 1, HYPOTHESIS)
        return cls(Stack.for_beam(beam), hypotheses, np.zeros(length + 2, np.int64), lattice)


class _Move(NamedTuple):
    """What translating a span next implies, whichever option is chosen."""

    parent: int
    start: int
    end: int
    gap: int
    window: int
    orientation: int
    score: float
    future: float
    outlook: float  # the future, with the cost of getting back to the gap


@inline
def search(problem: Problem, space: Space, start: int, end: int, width: float) -> int:
    """Fills the lattice for the sentence between two positions of the batch, and returns its last node."""
    root, starts = space.hypotheses[0], space.stack_starts
    root.gap, root.start, root.end, root.future = start, start, start, problem.futures.ends[start]
    for slot in range(len(problem.lms)):
        root.states[slot] = start_state(problem.lms[slot])
    tally = space.stack.tally[0]
    tally.arcs, tally.width, starts[1] = 0, width, 1
    for covered in range(1, end - start + 1):
        clear(space.stack)
        for place in range(len(space.stack.leaders)):
            any_left = False
            for length in range(1, min(covered, problem.chart.longest) + 1):
                parent = starts[covered - length] + place
                if parent < starts[covered - length + 1]:
                    any_left = True
                    _expand(problem, space, parent, length, end)
            if not any_left:
                break
        starts[covered + 1] = store_survivors(space.stack, space.hypotheses, space.lattice, starts[covered])
    return starts[end - start]


@inline
def _expand(problem: Problem, space: Space, parent: int, length: int, sentence_end: int) -> None:
    """Tries every way of translating `length` more words."""
    hypothesis, tally, chart = space.hypotheses[np.uint64(parent)], space.stack.tally[0], problem.chart
    reach = min(hypothesis.gap + problem.distortion_limit, problem.horizons[hypothesis.gap])
    last_start = min(max(hypothesis.gap, reach - length), sentence_end - length)
    for start in range(hypothesis.gap, last_start + 1):
        first, last = span_choices(chart, start, length)
        if first == last or not is_legal(hypothesis, start, start + length, problem.distortion_limit):
            continue
        move = _plan(problem, hypothesis, parent, start, start + length, sentence_end)
        hope = move.score + move.outlook + problem.slack
        for number in range(first, last):
            if hope + chart.choices[np.uint64(number)].estimate < tally.floor:
                break
            _try(problem, space, move, number, move.gap == sentence_end)


@inline
def _plan(
    problem: Problem, hypothesis: Record, parent: int, start: int, end: int, sentence_end: int
) -> _Move:
    gap, window = cover(hypothesis, start, end)
    way = orientation(hypothesis.start, hypothesis.end, start, end)
    score = hypothesis.score + problem.chart.choices[hypothesis.choice].after[way]
    score -= problem.distortion_weight * abs(start - hypothesis.end)
    outlook = future = future_after(problem.futures, hypothesis, start, end, sentence_end)
    if gap != end and gap < sentence_end:
        outlook -= problem.distortion_weight * (abs(end - gap) + count_ones(window)) + problem.jump_cost
    return _Move(parent, start, end, gap, window, way, score, future, outlook)


@inline
def _next_reordering(choice: Record, move: _Move) -> float:
    """The reordering score that the move after this one is likely to pay for this phrase."""
    if move.gap == move.end:
        return choice.after[MONOTONE]
    if move.gap > move.end:
        return choice.after[JUMP]
    back = max(choice.after[SWAP], choice.after[JUMP])
    return back if move.window >> (move.end - move.gap) & 1 else max(back, choice.after[MONOTONE])


@inline
def _try(problem: Problem, space: Space, move: _Move, number: int, finishes: bool) -> None:
    stack, choice = space.stack, problem.chart.choices[np.uint64(number)]
    tally, parent = stack.tally[0], space.hypotheses[np.uint64(move.parent)]
    score = move.score + choice.before[move.orientation]
    outlook = 0.0 if finishes else move.outlook + _next_reordering(choice, move)
    if score + choice.estimate + outlook + problem.slack < tally.floor:
        return
    new = stack.items[np.uint64(tally.items)]
    score += choice.score
    for slot in range(len(problem.lms)):
        lm, reading = problem.lms[slot], choice.option * len(problem.lms) + slot
        fluency, state = score_in_context(lm, problem.chart.steps, reading, parent.states[slot])
        if finishes:
            fluency, state = fluency + score_token(lm, state, END)[0], 0
        score += problem.lm_weights[slot] * fluency
        new.states[slot] = state
    if score + outlook <= tally.floor:
        return
    new.rank, new.score, new.future = score + outlook, score, move.future
    new.window, new.gap, new.start = move.window, move.gap, move.start
    new.choice, new.end = number, move.end
    if finishes:  # all whole translations recombine
        new.choice, new.end = 0, move.gap
    arc = space.lattice.arcs[np.uint64(tally.arcs)]
    arc.tail, arc.label, arc.score = move.parent, choice.option, score - parent.score
    admit(stack, problem.chart.choices, len(problem.lms), space.lattice.arcs)
