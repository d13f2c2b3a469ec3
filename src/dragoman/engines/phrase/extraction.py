"""Finds the phrase pairs that agree with the word links (Koehn, Och and Marcu 2003)."""

from typing import NamedTuple

import numpy as np

from dragoman.engines.phrase.linked import MASK_BITS
from dragoman.kernels.hashing import EMPTY_HASH, Hash, extend_hash
from dragoman.kernels.jit import Record, inline, kernel
from dragoman.kernels.machine import prefetch
from dragoman.kernels.ragged import Array
from dragoman.search.options import JUMP, LINKED_WORDS, MONOTONE, ORIENTATIONS, SWAP

LONGEST = 7
_PLACE = np.dtype(
    [("source_start", "i4"), ("target_start", "i4"), ("source_length", "u1"), ("target_length", "u1")],
    align=True,
)


class Instances(NamedTuple):
    """Occurrences of phrase pairs. A 64-bit hash stands for a phrase."""

    places: Array
    source_hashes: Array
    pair_hashes: Array


class Evidence(NamedTuple):
    """What the instances of each distinct pair show."""

    orientations: Array  # [pair, 6]: counts
    lexical: Array  # [pair, 2]: the best instance's weights of the source and of the target
    links: Array  # of that instance


def extract(source: Array, target: Array, starts: Array) -> Instances:
    """The instances whose source phrase starts at one of the positions."""
    room = LONGEST * len(starts)
    while True:
        instances = Instances(np.empty(room, _PLACE), np.empty(room, np.uint64), np.empty(room, np.uint64))
        found = _extract(source, target, starts, instances)
        if found <= room:
            return Instances(*(column[:found] for column in instances))
        room = found


def weigh_evidence(
    source: Array, target: Array, places: Array, pairs: Array, trust: Array, count: int
) -> Evidence:
    lexical = np.full((count, 2), -np.inf, np.float32)
    evidence = Evidence(np.zeros((count, 2 * ORIENTATIONS), np.float32), lexical, np.zeros(count, np.uint64))
    _weigh(source, target, places, pairs, trust, evidence)
    return evidence


@inline
def _is_free(token: Record) -> bool:
    return token.high < 0 and not token.barrier


@inline
def _agrees(target: Array, low: int, high: int, start: int, end: int) -> bool:
    agrees = True
    for position in range(low, high + 1):
        token = target[position]
        agrees &= not token.barrier and token.low >= start and token.high < end
    return agrees


@inline
def _add_pairs(
    target: Array, low: int, high: int, start: int, end: int, key: Hash, out: Instances, found: int
) -> int:
    """One instance for each way of adding unlinked words at the target phrase's edges."""
    first = low
    while high - first < LONGEST and (first == low or _is_free(target[first])):
        pair_key = extend_hash(key, -1)
        for last in range(first, first + LONGEST):
            if last > high and not _is_free(target[last]):
                break
            pair_key = extend_hash(pair_key, target[last].word)
            if last >= high and found < len(out.places):
                place = out.places[found]
                place.source_start, place.source_length = start, end - start
                place.target_start, place.target_length = first, last + 1 - first
                out.source_hashes[found], out.pair_hashes[found] = key, pair_key
            found += last >= high
        first -= 1
    return found


@kernel
def _extract(source: Array, target: Array, starts: Array, out: Instances) -> int:
    found = 0
    for number in range(len(starts)):
        prefetch(source, starts[min(number + 8, len(starts) - 1)])
        prefetch(target, source[starts[min(number + 4, len(starts) - 1)]].low)
        start, low, high, key = starts[number], len(target), -1, EMPTY_HASH
        for end in range(start + 1, start + LONGEST + 1):
            token = source[end - 1]
            low, high, key = min(low, token.low), max(high, token.high), extend_hash(key, token.word)
            if token.barrier or high - low >= LONGEST:
                break
            if high >= 0 and _agrees(target, low, high, start, end):
                found = _add_pairs(target, low, high, start, end, key, out, found)
    return found


@inline
def _is_linked(token: Record, position: int) -> bool:
    step = position - token.low
    return position == token.high or (0 <= step < MASK_BITS and token.mask >> step & 1 == 1)


@inline
def _orientation(neighbour: Record, straight: int, crossed: int) -> int:
    """From the link of the target word beside a phrase to one of the source words beside it."""
    monotone, swap = _is_linked(neighbour, straight), _is_linked(neighbour, crossed)
    return JUMP if monotone == swap else MONOTONE if monotone else SWAP


@inline
def _lexical(tokens: Array, start: int, end: int) -> np.float32:
    total = np.float32(0)
    for position in range(start, end):
        total += tokens[position].lexical
    return total


@kernel
def _weigh(
    source: Array, target: Array, places: Array, pairs: Array, trust: Array, evidence: Evidence
) -> None:
    for instance in range(len(places)):
        place, pair = places[instance], pairs[instance]
        start, first = place.source_start, place.target_start
        end, last = start + place.source_length, first + place.target_length
        evidence.orientations[pair, _orientation(target[first - 1], start - 1, end)] += trust[instance]
        evidence.orientations[pair, ORIENTATIONS + _orientation(target[last], end, start - 1)] += trust[
            instance
        ]
        inverse, direct, best = (
            _lexical(source, start, end),
            _lexical(target, first, last),
            evidence.lexical[pair],
        )
        if inverse + direct > best[0] + best[1]:
            links = 0
            for position in range(first, last):
                if target[position].high >= 0:
                    links |= target[position].mask << target[position].low - start + LINKED_WORDS * (
                        position - first
                    )
            best[0], best[1], evidence.links[pair] = inverse, direct, links
