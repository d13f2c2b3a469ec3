"""One stack of hypotheses while it fills: the threshold, recombination, and the arcs into each."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import extend_hash, home_slot, next_slot, pair_key
from dragoman.kernels.heap import entry, pop, push, replace_top
from dragoman.kernels.jit import Record, inline
from dragoman.kernels.ragged import Array
from dragoman.search.chart import MOST_LANGUAGE_MODELS
from dragoman.search.coverage import WORST
from dragoman.search.lattice import NONE, Lattice
from dragoman.search.options import ORIENTATIONS

HYPOTHESIS = np.dtype(
    [
        ("rank", "f8"),  # the score plus a guess at the rest
        ("score", "f8"),
        ("future", "f8"),
        ("states", "u4", MOST_LANGUAGE_MODELS),
        ("choice", "u4"),
        ("window", "u4"),
        ("gap", "i4"),
        ("start", "i4"),
        ("end", "i4"),
        ("arc", "i4"),
    ],
    align=True,
)
_SLOT = np.dtype([("stamp", "i4"), ("item", "i4")], align=True)
_TALLY = np.dtype(
    [("floor", "f8"), ("width", "f8"), ("stamp", "i8"), ("items", "i8"), ("arcs", "i8"), ("spare_arcs", "i8")]
)
_ITEMS = 8  # times the beam: early arrivals keep their place after they fall below the threshold
ARCS = 2 * _ITEMS


class Stack(NamedTuple):
    items: Array
    slots: Array  # finds the item that a newcomer recombines with
    leaders: Array  # a heap of the best ranks, negated so that the worst is on top
    order: Array
    tally: Array

    @classmethod
    def for_beam(cls, beam: int) -> Self:
        items = _ITEMS * beam
        heaps = np.empty(beam), np.empty(items, np.int64)
        return cls(np.zeros(items + 1, HYPOTHESIS), np.zeros(2 * items, _SLOT), *heaps, np.zeros(1, _TALLY))


@inline
def clear(stack: Stack) -> None:
    tally = stack.tally[0]
    tally.stamp += 1
    stack.leaders[:] = -WORST
    tally.floor, tally.items, tally.spare_arcs = WORST, 0, (ARCS - _ITEMS) * len(stack.leaders)


@inline
def _same_future(choices: Array, one: Record, other: Record, slots: int) -> bool:
    if one.end != other.end or one.window != other.window or one.gap != other.gap:
        return False
    if one.window and one.start != other.start:  # a swap needs a hole before the phrase
        return False
    for slot in range(slots):
        if one.states[slot] != other.states[slot]:
            return False
    for way in range(ORIENTATIONS):
        if choices[one.choice].after[way] != choices[other.choice].after[way]:
            return False
    return True


@inline
def admit(stack: Stack, choices: Array, slots: int, arcs: Array) -> None:
    """Takes in the hypothesis written just past the last item, whose arc is just past the last arc."""
    tally = stack.tally[0]
    new = stack.items[tally.items]
    tally.floor = max(tally.floor, new.rank - tally.width)
    key = extend_hash(pair_key(new.states[0], new.window), new.end)
    slot = home_slot(key, len(stack.slots))
    while stack.slots[slot].stamp == tally.stamp:
        rival = stack.slots[slot].item
        if _same_future(choices, stack.items[rival], new, slots):
            _recombine(stack, rival, arcs)
            return
        slot = next_slot(slot, len(stack.slots))
    if tally.items + 1 == len(stack.items):
        return
    stack.slots[slot].stamp, stack.slots[slot].item = tally.stamp, tally.items
    new.arc, arcs[tally.arcs].sibling = tally.arcs, NONE
    tally.items, tally.arcs = tally.items + 1, tally.arcs + 1
    replace_top(stack.leaders, len(stack.leaders), -new.rank)
    tally.floor = max(tally.floor, -stack.leaders[0])


@inline
def _recombine(stack: Stack, number: int, arcs: Array) -> None:
    tally = stack.tally[0]
    rival, new = stack.items[number], stack.items[tally.items]
    best = rival.arc
    if new.score > rival.score:
        arcs[tally.arcs].sibling = arcs[best].sibling
        arcs[len(arcs) - 1] = arcs[best]
        arcs[best] = arcs[tally.arcs]
        arcs[tally.arcs] = arcs[len(arcs) - 1]
        new.arc = best
        stack.items[number] = new
    if tally.spare_arcs:
        arcs[tally.arcs].sibling, arcs[best].sibling = arcs[best].sibling, tally.arcs
        tally.arcs, tally.spare_arcs = tally.arcs + 1, tally.spare_arcs - 1


@inline
def store_survivors(stack: Stack, hypotheses: Array, lattice: Lattice, first: int) -> int:
    """Makes nodes of the items above the threshold, best first, and returns where they end."""
    tally, count = stack.tally[0], 0
    for item in range(tally.items):
        if stack.items[item].rank >= tally.floor:
            push(stack.order, count, entry(stack.items[item].rank - tally.floor, item))
            count += 1
    kept = min(count, len(stack.leaders))
    for place in range(kept):
        survivor = hypotheses[first + place] = stack.items[pop(stack.order, count - place)]
        lattice.nodes[first + place].score, lattice.nodes[first + place].arc = survivor.score, survivor.arc
    return first + kept
