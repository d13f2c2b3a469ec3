"""A weighted graph of alternatives, and its best distinct paths."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import EMPTY_HASH, Hash, extend_hash, home_slot, next_slot
from dragoman.kernels.heap import entry, pop, push
from dragoman.kernels.jit import Record, inline
from dragoman.kernels.ragged import Array, Ragged, row

NONE = -1
NODE = np.dtype([("score", "f8"), ("arc", "i4")], align=True)  # the best way here, and its last arc
ARC = np.dtype([("tail", "i4"), ("label", "i4"), ("score", "f4"), ("sibling", "i4")], align=True)
# A path's end: its first arc, the rest of it, how much worse it is than the best, and a hash of its words.
_TAIL = np.dtype([("arc", "i4"), ("rest", "i4"), ("regret", "f8"), ("words", "u8")], align=True)
_TRIES = 8  # partial paths explored for each path wanted
_DETOURS = 3  # other arcs that may wait, for each step along a best one
_SLOTS = 2  # of the table of visits, for each step


class Lattice(NamedTuple):
    """It has no cycles, and starts at node 0. The arcs into a node are a list, headed by the best."""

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
    def room_for(cls, paths: Array, lengths: Array) -> Self:
        """For the most demanding of several lattices."""
        steps = max(map(_steps, paths.tolist(), lengths.tolist()))
        room = (1 + _DETOURS) * steps
        return cls(np.empty(room, _TAIL), np.empty(room, np.int64), np.empty(_SLOTS * steps, np.uint64))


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
def _note(tails: Array, number: int, arc: int, rest: int, regret: float, words: Hash) -> None:
    tail = tails[number]
    tail.arc, tail.rest, tail.regret, tail.words = arc, rest, regret, words


@inline
def _queue_detours(lattice: Lattice, node: int, agenda: Agenda, used: int, waiting: int, room: int) -> int:
    """Notes the node's other arcs beside its best, which is the last tail. Returns how many it noted."""
    best, count = agenda.tails[used - 1], 0
    arc = lattice.arcs[best.arc].sibling
    while arc != NONE and used + count < room:
        way = lattice.arcs[arc]
        regret = best.regret + max(lattice.nodes[node].score - lattice.nodes[way.tail].score - way.score, 0.0)
        _note(agenda.tails, used + count, arc, best.rest, regret, best.words)
        push(agenda.heap, waiting + count, entry(-regret, used + count))
        count, arc = count + 1, way.sibling
    return count


@inline
def _follow(lattice: Lattice, words: Ragged, tail: Record) -> tuple[int, Hash]:
    """The node that a tail starts from, and the hash of all its words."""
    way, spelt = lattice.arcs[tail.arc], tail.words
    spelling = row(words, way.label)
    for position in range(len(spelling) - 1, -1, -1):
        spelt = extend_hash(spelt, spelling[position])
    return way.tail, spelt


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
    steps, last = _step_limit(wanted, length), done + wanted
    seen = agenda.seen[: _SLOTS * steps]
    seen[:] = 0
    node, tail, regret, spelt = goal, NONE, 0.0, EMPTY_HASH
    used = waiting = 0
    for _ in range(steps):
        fresh = _first_visit(seen, node, spelt)
        if fresh and node != 0:
            _note(agenda.tails, used, lattice.nodes[node].arc, tail, regret, spelt)
            tail, room = used, _DETOURS * steps if done + 1 < last else 0
            detours = _queue_detours(lattice, node, agenda, used + 1, waiting, room)
            used, waiting = used + 1 + detours, waiting + detours
        else:
            if fresh:
                _write_path(lattice, agenda.tails, tail, paths, done)
                paths.scores[done] = lattice.nodes[goal].score - regret
                done += 1
            if done == last or not waiting:
                break
            tail, waiting = pop(agenda.heap, waiting), waiting - 1
        regret = agenda.tails[tail].regret
        node, spelt = _follow(lattice, words, agenda.tails[tail])
    return done
