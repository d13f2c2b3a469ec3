"""A weighted graph of alternatives, and its best distinct paths."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import EMPTY_HASH, Hash, extend_hash, home_slot, next_slot
from dragoman.kernels.heap import entry, pop, push
from dragoman.kernels.jit import inline
from dragoman.kernels.ragged import Array, Ragged, row

NONE = -1
NODE = np.dtype([("score", "f8"), ("arc", "i4")], align=True)  # the best way here, and its last arc
ARC = np.dtype([("tail", "i4"), ("label", "i4"), ("score", "f4"), ("sibling", "i4")], align=True)
# A path's end: its first arc, the rest of it, how much worse it is than the best, and a hash of its words.
_TAIL = np.dtype([("arc", "i4"), ("rest", "i4"), ("regret", "f8"), ("words", "u8")], align=True)
_TRIES = 8  # partial paths explored for each path wanted


class Lattice(NamedTuple):
    """Nodes are in topological order from 0, the start. The arcs into a node are a list, best first."""

    nodes: Array
    arcs: Array


class Paths(NamedTuple):
    labels: Ragged
    scores: Array

    @classmethod
    def room_for(cls, paths: int, labels: int) -> Self:
        return cls(Ragged(np.empty(labels, np.int32), np.zeros(paths + 1, np.int64)), np.empty(paths))

    def first(self, count: int) -> "Paths":
        return Paths(self.labels.cut(slice(0, count)), self.scores[:count])


class Agenda(NamedTuple):
    """Scratch space for `best_paths`."""

    tails: Array
    heap: Array
    seen: Array

    @classmethod
    def room_for(cls, paths: int, length: int) -> Self:
        steps = _steps(paths, length)
        return cls(np.empty(4 * steps, _TAIL), np.empty(4 * steps, np.int64), np.empty(2 * steps, np.uint64))


def _steps(paths: int, length: int) -> int:
    return ((paths - 1) * _TRIES + 1) * (length + 1)


_step_limit = inline(_steps)


@inline
def _first_visit(seen: Array, node: int, words: Hash) -> bool:
    key = extend_hash(words, -node) | np.uint64(1)
    slot = home_slot(key, len(seen))
    while seen[slot] and seen[slot] != key:
        slot = next_slot(slot, len(seen))
    fresh, seen[slot] = not seen[slot], key
    return fresh


@inline
def _write_path(lattice: Lattice, tails: Array, tail: int, paths: Paths, number: int) -> None:
    end = paths.labels.offsets[number]
    while tail != NONE:
        paths.labels.values[end] = lattice.arcs[tails[tail].arc].label
        end, tail = end + 1, tails[tail].rest
    paths.labels.offsets[number + 1] = end


@inline
def best_paths(
    lattice: Lattice,
    goal: int,
    words: Ragged,
    length: int,
    wanted: int,
    agenda: Agenda,
    paths: Paths,
    done: int,
) -> int:
    """Adds up to `wanted` paths of at most `length` arcs to the `done` that there are; returns the total.

    Paths grow backwards from the goal along best arcs, and the other arcs wait in a heap. One that reaches
    a node with the same words behind it as a better one is dropped, so each result has its own wording.
    """
    steps = _step_limit(wanted, length)
    tails, seen = agenda.tails[: 4 * steps], agenda.seen[: 2 * steps]
    seen[:] = 0
    node, tail, regret, spelt, used, waiting, last = goal, NONE, 0.0, EMPTY_HASH, 0, 0, done + wanted
    while steps > 0:
        steps -= 1
        fresh = _first_visit(seen, node, spelt)
        if fresh and node != 0:
            best = arc = lattice.nodes[node].arc
            rest, tail = tail, used
            # The last quarter is kept for best arcs, so that a path once begun can be finished.
            while arc == best or (arc != NONE and done + 1 < last and 4 * used < 3 * len(tails)):
                way = lattice.arcs[arc]
                loss = (
                    0.0
                    if arc == best
                    else lattice.nodes[node].score - lattice.nodes[way.tail].score - way.score
                )
                tails[used].arc, tails[used].rest = arc, rest
                tails[used].regret, tails[used].words = regret + max(loss, 0.0), spelt
                if arc != best:
                    push(agenda.heap, waiting, entry(-tails[used].regret, used))
                    waiting += 1
                used, arc = used + 1, way.sibling
        else:
            if fresh:
                _write_path(lattice, tails, tail, paths, done)
                paths.scores[done] = lattice.nodes[goal].score - regret
                done += 1
            if done == last or not waiting:
                break
            tail = pop(agenda.heap, waiting)
            waiting -= 1
        way = lattice.arcs[tails[tail].arc]
        node, regret, spelt, spelling = way.tail, tails[tail].regret, tails[tail].words, row(words, way.label)
        for position in range(len(spelling) - 1, -1, -1):
            spelt = extend_hash(spelt, spelling[position])
    return done
