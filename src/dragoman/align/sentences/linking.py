"""How well the words of a bead explain each other, given where they stand in it.

A word's likelihood, over that of meeting it by chance, is `unlinked + sum(closeness * lift)` over the words
of the other side. So a word that the dictionary lacks says nothing, and one whose usual partner is missing
counts against the bead.
"""

import math
from typing import NamedTuple

import numpy as np

from dragoman.align.sentences.sides import Side
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.jit import inline, kernel, view
from dragoman.kernels.ragged import Array, Ragged
from dragoman.kernels.workers import Workers, chunks

_CHUNK = 100_000  # words
_WIDTH = 8.0  # a partner this many words off the diagonal of its bead is a quarter as likely
_ANYWHERE = 0.15  # the share of partners that heed no order


class Dictionary(NamedTuple):
    partners: Ragged  # by source word
    lifts: Array  # by entry: how many times likelier each word makes the other
    source_unlinked: Array  # by word: the share of its uses that no partner explains
    target_unlinked: Array
    words: float  # the size of text that the lifts assume


class _Scratch(NamedTuple):
    latest: Array  # by target word: its last place in the bead, or -1
    earlier: Array  # by place: the one before that has the same word
    source: Array  # by place: the word's likelihood ratio, and the scale of its closeness
    target: Array


def evidence(sides: tuple[Side, Side], dictionary: Dictionary, beads: Spans, workers: Workers) -> Array:
    """The log likelihood ratio of each bead, as the mean of both directions."""
    return _run(sides, dictionary, beads, np.empty(0), workers)[0]


def link_counts(
    sides: tuple[Side, Side], dictionary: Dictionary, beads: Spans, weights: Array, workers: Workers
) -> Array:
    """How often each entry is expected to link two words of these beads."""
    return _run(sides, dictionary, beads, weights, workers)[1]


def _run(
    sides: tuple[Side, Side], dictionary: Dictionary, beads: Spans, weights: Array, workers: Workers
) -> tuple[Array, Array]:
    source, target = sides[0].words, sides[1].words
    sizes = source.offsets[beads.source_ends] - source.offsets[beads.sources]
    sizes += target.offsets[beads.target_ends] - target.offsets[beads.targets]
    scores, room = np.zeros(beads.size), sizes.max(initial=0)
    entries = len(dictionary.lifts) if len(weights) == beads.size else 0

    def work(part: slice) -> Array:
        latest, counts = np.full(len(sides[1].counts), -1, np.int32), np.zeros(entries)
        scratch = _Scratch(latest, np.empty(room, np.int32), np.empty((2, room)), np.empty((2, room)))
        _link(source, target, dictionary, beads.take(part), weights[part], scratch, scores[part], counts)
        return counts

    return scores, sum(workers.stream(work, chunks(sizes, _CHUNK)), np.zeros(entries))


@view
def _words(side: Ragged, start: int, end: int) -> Array:
    return side.values[side.offsets[start] : side.offsets[end]]


@kernel
def _link(
    source: Ragged,
    target: Ragged,
    dictionary: Dictionary,
    beads: Spans,
    weights: Array,
    scratch: _Scratch,
    scores: Array,
    counts: Array,
) -> None:
    for bead in range(len(scores)):
        ours = _words(source, beads.sources[bead], beads.source_ends[bead])
        theirs = _words(target, beads.targets[bead], beads.target_ends[bead])
        if not len(ours) or not len(theirs):
            continue
        sharpness = (len(ours) + len(theirs)) / (2 * _WIDTH)
        _prepare(ours, dictionary.source_unlinked, sharpness, scratch.source)
        _prepare(theirs, dictionary.target_unlinked, sharpness, scratch.target)
        for place in range(len(theirs)):
            scratch.earlier[place], scratch.latest[theirs[place]] = scratch.latest[theirs[place]], place
        _visit(ours, len(theirs), dictionary, sharpness, scratch, 0.0, counts)
        if len(counts):
            _visit(ours, len(theirs), dictionary, sharpness, scratch, weights[bead], counts)
        scores[bead] = (
            _log_product(scratch.source, len(ours)) + _log_product(scratch.target, len(theirs))
        ) / 2
        for place in range(len(theirs)):
            scratch.latest[theirs[place]] = -1


@inline
def _prepare(words: Array, unlinked: Array, sharpness: float, state: Array) -> None:
    """The scale makes the closeness of all places sum to 1, also for a word near an end."""
    step = sharpness / len(words)
    for place in range(len(words)):
        state[0, place] = unlinked[words[place]]
    for place in range(len(words)):
        before = 1 + (place + 0.5) * step
        area = before * (2 + sharpness - before)
        state[1, place] = (1 - _ANYWHERE) * sharpness * area / (2 * area - 2 - sharpness)


@inline
def _visit(
    ours: Array,
    others: int,
    dictionary: Dictionary,
    sharpness: float,
    scratch: _Scratch,
    weight: float,
    counts: Array,
) -> None:
    """Sums each word's ratio; or with a weight, counts the links that those sums imply."""
    partners, our_share, their_share = dictionary.partners, 1 / len(ours), 1 / others
    for place in range(len(ours)):
        for entry in range(partners.offsets[ours[place]], partners.offsets[ours[place] + 1]):
            other = scratch.latest[partners.values[entry]]
            while other >= 0:
                distance = 1 + sharpness * abs((place + 0.5) * our_share - (other + 0.5) * their_share)
                near, lift = 1 / (distance * distance), dictionary.lifts[entry]
                to_us = lift * their_share * (_ANYWHERE + near * scratch.source[1, place])
                to_them = lift * our_share * (_ANYWHERE + near * scratch.target[1, other])
                if weight:
                    counts[entry] += weight * min(
                        to_us / scratch.source[0, place], to_them / scratch.target[0, other]
                    )
                else:
                    scratch.source[0, place] += to_us
                    scratch.target[0, other] += to_them
                other = scratch.earlier[other]


@inline
def _log_product(state: Array, size: int) -> float:
    total, product = 0.0, 1.0
    for place in range(size):
        product *= state[0, place]
        if place & 31 == 31:  # before it can overflow
            total, product = total + math.log(product), 1.0
    return total + math.log(product)
