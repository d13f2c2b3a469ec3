"""The best paths through confusion networks, by their votes and by the n-grams that they spell."""

from typing import NamedTuple

import numpy as np

from dragoman.combination.grams import Automaton, follow
from dragoman.combination.network import NOTHING, Networks
from dragoman.kernels.hashing import ABSENT
from dragoman.kernels.heap import entry, pop, push
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.search.lattice import ARC, NODE, NONE, Agenda, Lattice, Paths, best_paths

_BEAM = 12
_START, _GOAL = 0, 1


class Scores(NamedTuple):
    votes: Array  # by translation: what a path loses in each slot where it differs
    primaries: Array  # by network
    grams: Array  # by n-gram, with the shorter ones that it ends in


class _Problem(NamedTuple):
    networks: Networks
    automaton: Automaton
    scores: Scores
    firsts: Array  # by sentence: its first network


class _Space(NamedTuple):
    lattice: Lattice
    states: Array  # by node
    nodes: Array  # by state: its latest node
    alive: Array  # the nodes to go on from
    heap: Array
    used: Array  # how many nodes and arcs


def search(
    networks: Networks, firsts: Array, automaton: Automaton, scores: Scores, wanted: int
) -> tuple[Ragged, Array]:
    """Up to `wanted` differently worded paths of cells for each sentence, and the sentence of each.

    On a path, any two neighbouring words are neighbours in some translation too.
    """
    cells, lengths = networks.cells, np.maximum.reduceat(np.diff(networks.offsets), firsts[:-1])
    room = _BEAM * cells.shape[1] * np.diff(networks.offsets[firsts]).max() + 2
    space = _Space(
        Lattice(np.empty(room, NODE), np.empty(room, ARC)),
        np.empty(room, np.int32),
        np.zeros(len(scores.grams), np.int32),
        np.empty(_BEAM, np.int32),
        np.empty(_BEAM * cells.shape[1], np.int64),
        np.zeros(2, np.int64),
    )
    paths, ends = (
        Paths.room_for(wanted * len(lengths), wanted * lengths.sum()),
        np.zeros(len(firsts), np.int64),
    )
    agenda = Agenda.room_for(np.array([wanted]), lengths.max(keepdims=True))
    spellings = Ragged.of_singles(cells.ravel()).where(cells.ravel() != NOTHING)
    _search(
        _Problem(networks, automaton, scores, firsts), space, spellings, lengths, wanted, agenda, paths, ends
    )
    return paths.first(ends[-1]).labels, np.repeat(np.arange(len(lengths)), np.diff(ends))


def dissent(networks: Networks, paths: Ragged) -> Array:
    """[path, translation of its sentence]: in how many slots the two differ."""
    counts = np.zeros((paths.rows, networks.cells.shape[1]), np.float32)
    _count_dissent(networks.cells, paths, counts)
    return counts


def read_grams(automaton: Automaton, texts: Ragged, boundaries: Array) -> Ragged:
    """The longest n-gram that ends at each word of the texts, and at the boundary after each."""
    grams = Ragged.from_lengths(np.empty(len(texts.values) + texts.rows, np.int32), texts.lengths + 1)
    _read_grams(automaton, texts, boundaries, grams)
    return grams


@inline
def _new_node(space: _Space, state: int) -> int:
    node = space.used[0]
    space.used[0] += 1
    space.states[node], space.lattice.nodes[node].arc, space.lattice.nodes[node].score = state, NONE, -np.inf
    return node


@inline
def _node_for(space: _Space, state: int, first: int) -> int:
    """Among the nodes from `first` on, which are those of the current slot."""
    node = space.nodes[state]
    if not (first <= node < space.used[0] and space.states[node] == state):
        node = space.nodes[state] = _new_node(space, state)
    return node


@inline
def _add_arc(space: _Space, tail: int, head: int, cell: int, score: float) -> None:
    nodes, arcs = space.lattice
    number, node = space.used[1], nodes[head]
    space.used[1] += 1
    arc = arcs[number]
    arc.tail, arc.label, arc.score = tail, cell, score
    if nodes[tail].score + arc.score > node.score:
        node.score, arc.sibling, node.arc = nodes[tail].score + arc.score, node.arc, number
    else:
        arc.sibling, arcs[node.arc].sibling = arcs[node.arc].sibling, number


@inline
def _dissent(words: Array, column: int, votes: Array) -> float:
    """The votes against a cell's word; NaN if an earlier cell has that word."""
    against = 0.0
    for other in range(len(votes)):
        if words[other] != words[column]:
            against += votes[other]
        elif other < column:
            return np.nan
    return against


@inline
def _cross(problem: _Problem, space: _Space, network: int, slot: int, alive: int) -> None:
    """Adds the arcs of one slot, from each node that is alive."""
    (cells, _, offsets, (_, others)), scores, first_new = problem.networks, problem.scores, space.used[0]
    first = others.values[others.offsets[network]]
    votes = scores.votes[first : first + len(row(others, network))]
    entering = scores.primaries[network] if slot == offsets[network] else 0
    for column in range(len(votes)):
        word, against = cells[slot, column], _dissent(cells[slot], column, votes)
        for tail in space.alive[: 0 if np.isnan(against) else alive]:
            state, score = space.states[tail], entering - against
            if word != NOTHING:
                state = follow(problem.automaton, state, word)
                if state == ABSENT:
                    continue
                score += scores.grams[state]
            head = _GOAL if slot + 1 == offsets[network + 1] else _node_for(space, state, first_new)
            _add_arc(space, tail, head, slot * cells.shape[1] + column, score)


@inline
def _keep_best(space: _Space, first: int) -> int:
    size = space.used[0] - first
    for waiting in range(size):
        push(space.heap, waiting, entry(space.lattice.nodes[first + waiting].score, first + waiting))
    for place in range(min(size, _BEAM)):
        space.alive[place] = pop(space.heap, size - place)
    return min(size, _BEAM)


@kernel
def _search(
    problem: _Problem,
    space: _Space,
    spellings: Ragged,
    lengths: Array,
    wanted: int,
    agenda: Agenda,
    paths: Paths,
    ends: Array,
) -> None:
    cells, _, offsets, _ = problem.networks
    for sentence in range(len(lengths)):
        space.used[0] = space.used[1] = 0
        boundary = cells[offsets[problem.firsts[sentence] + 1] - 1, 0]
        space.lattice.nodes[_new_node(space, boundary)].score = 0
        _new_node(space, boundary)
        for network in range(problem.firsts[sentence], problem.firsts[sentence + 1]):
            space.alive[0], alive = _START, 1
            for slot in range(offsets[network], offsets[network + 1]):
                first = space.used[0]
                _cross(problem, space, network, slot, alive)
                alive = _keep_best(space, first)
        ends[sentence + 1] = ends[sentence]
        if space.lattice.nodes[_GOAL].arc != NONE:
            ends[sentence + 1] = best_paths(
                space.lattice, _GOAL, spellings, lengths[sentence], wanted, agenda, paths, ends[sentence]
            )


@kernel
def _count_dissent(cells: Array, paths: Ragged, counts: Array) -> None:
    for path in range(len(counts)):
        for cell in row(paths, path):
            words = cells[cell // cells.shape[1]]
            word = words[cell % cells.shape[1]]
            for column in range(len(words)):
                counts[path, column] += words[column] != word


@kernel
def _read_grams(automaton: Automaton, texts: Ragged, boundaries: Array, grams: Ragged) -> None:
    for text in range(len(boundaries)):
        state, words, read = int(boundaries[text]), row(texts, text), row(grams, text)
        for position in range(len(read)):
            state = follow(automaton, state, words[position] if position < len(words) else boundaries[text])
            read[position] = state
