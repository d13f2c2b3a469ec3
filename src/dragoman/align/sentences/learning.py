"""A dictionary from hints alone, and then from the beads that are found."""

import math

import numpy as np

from dragoman.align.sentences.hints import Hints, Kind
from dragoman.align.sentences.linking import Dictionary, link_counts
from dragoman.align.sentences.sides import Side
from dragoman.align.sentences.spans import Spans
from dragoman.kernels.hashing import pair_keys
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, group, row
from dragoman.kernels.workers import Workers

# How often a hint of each kind holds, until the text shows otherwise.
_RELIABILITY = np.array([0.8, 0.4, 0.1, 0.6, 0.35, 0.1, 0.6])
_RELIABILITY_WEIGHT = 20.0  # uses
_HINT_WEIGHT = 3.0  # uses
# Taken off each count of links. One of them is the bead's own, which must not vouch for itself.
_DISCOUNT = 1.2
_PARTNERS = 6
_LEAST_SURPRISE = 3.0  # nats
_MOST_LINKED = 0.9
_UNSEEN_WORDS = 500  # in a short text, a word is rarer than its count says
_LEAST_SHARE = 0.04  # of the rarer word's uses, for an entry to be worth its time
_PASSES = 2


def first_dictionary(sides: tuple[Side, Side], hints: Hints) -> Dictionary:
    sources, targets, firsts = _distinct(hints.sources, hints.targets)
    shares = (_RELIABILITY[hints.kinds] * hints.weights)[firsts]
    ours, theirs = sides[0].counts[sources], sides[1].counts[targets]
    links = shares * np.minimum(ours, theirs) * np.sqrt(np.minimum(ours, theirs) / np.maximum(ours, theirs))
    return _dictionary(sides, sources, targets, links)


def learn(
    sides: tuple[Side, Side], hints: Hints, beads: Spans, weights: Array, workers: Workers
) -> Dictionary:
    met_sources, met_targets, meetings = _companions(sides, beads)
    sources, targets, firsts = _distinct(
        np.append(hints.sources, met_sources), np.append(hints.targets, met_targets)
    )
    rarer = np.minimum(sides[0].counts[sources], sides[1].counts[targets])
    kinds = np.append(hints.kinds, np.zeros(len(meetings), np.int64))[firsts]
    hinted = np.append(hints.weights, np.zeros(len(meetings)))[firsts]
    links = _RELIABILITY[kinds] * hinted * rarer + np.append(np.zeros(len(hints.kinds)), meetings)[firsts]
    for _ in range(_PASSES):
        links = link_counts(sides, _dictionary(sides, sources, targets, links), beads, weights, workers)
    held = np.bincount(kinds, links / rarer * (hinted > 0), len(Kind)) + _RELIABILITY_WEIGHT * _RELIABILITY
    reliability = held / (np.bincount(kinds, hinted, len(Kind)) + _RELIABILITY_WEIGHT)
    expected = (reliability[kinds] * hinted).clip(max=1)
    shares = ((links - _DISCOUNT).clip(0) + _HINT_WEIGHT * expected) / (rarer - 1 + _HINT_WEIGHT)
    kept = shares >= _LEAST_SHARE
    return _dictionary(sides, sources[kept], targets[kept], (shares * rarer)[kept])


def _distinct(sources: Array, targets: Array) -> tuple[Array, Array, Array]:
    """The pairs in order, and where each came first."""
    firsts = np.unique(pair_keys(sources, targets), return_index=True)[1]
    return sources[firsts], targets[firsts], firsts


def _dictionary(sides: tuple[Side, Side], sources: Array, targets: Array, links: Array) -> Dictionary:
    """`links` is how often each pair is linked in the whole text."""
    ours, theirs = sides[0].counts, sides[1].counts

    def linked() -> tuple[Array, Array]:
        return np.bincount(sources, links, len(ours)) / ours, np.bincount(
            targets, links, len(theirs)
        ) / theirs

    our_share, their_share = linked()
    links = links / (np.maximum(our_share[sources], their_share[targets]) / _MOST_LINKED).clip(1)
    our_share, their_share = linked()
    words = math.sqrt(ours.sum() * theirs.sum()) + _UNSEEN_WORDS
    partners = Ragged.from_lengths(targets, np.bincount(sources, minlength=len(ours)))
    return Dictionary(
        partners, links * words / (ours[sources] * theirs[targets]), 1 - our_share, 1 - their_share, words
    )


def _companions(sides: tuple[Side, Side], beads: Spans) -> tuple[Array, Array, Array]:
    """Each source word with the target words that it meets most beyond chance, and a guess at their links."""
    source, target = (_word_sets(side, *spans) for side, spans in zip(sides, beads.sides, strict=True))
    places = group(source.values, len(sides[0].counts))
    homes = places.with_values(source.row_numbers()[places.values])
    shares = np.bincount(target.values, minlength=len(sides[1].counts)) / max(beads.size, 1)
    best = np.zeros((homes.rows, _PARTNERS, 3))
    _meet(
        homes,
        target,
        shares,
        _LEAST_SURPRISE,
        np.zeros(len(shares), np.int32),
        np.empty(len(shares) + 1, np.int32),
        best,
    )
    sources, ranks = np.nonzero(best[:, :, 0])
    return sources.astype(np.int32), best[sources, ranks, 1].astype(np.int32), best[sources, ranks, 2]


def _word_sets(side: Side, starts: Array, ends: Array) -> Ragged:
    offsets = side.words.offsets
    words = Ragged.gather(side.words.values, offsets[starts], offsets[ends] - offsets[starts])
    fresh = np.empty(len(words.values), np.bool_)
    _mark_fresh(words, np.full(len(side.counts), -1), fresh)
    return words.where(fresh)


@kernel
def _mark_fresh(words: Ragged, latest: Array, fresh: Array) -> None:
    for bead in range(len(words.offsets) - 1):
        for place in range(words.offsets[bead], words.offsets[bead + 1]):
            fresh[place], latest[words.values[place]] = latest[words.values[place]] != bead, bead


@kernel
def _meet(
    homes: Ragged, target: Ragged, shares: Array, least: float, counts: Array, met: Array, best: Array
) -> None:
    for word in range(len(best)):
        beads, distinct = row(homes, word), 0
        if len(beads) < 2:
            continue
        for bead in beads:
            for other in row(target, bead):
                met[distinct] = other
                distinct += counts[other] == 0
                counts[other] += 1
        for other in met[:distinct]:
            together, chance = counts[other], shares[other] * len(beads)
            counts[other] = 0
            if together >= 2 and (together - chance) ** 2 > 2 * least * chance * (1 - shares[other]):
                surprise = _surprise(together, len(beads), shares[other])
                if together > chance and surprise > least:
                    excess = together - chance
                    _keep(best[word], surprise, other, excess * excess / len(beads))


@inline
def _surprise(hits: int, tries: int, chance: float) -> float:
    """The binomial log likelihood ratio."""
    misses = tries - hits
    return hits * math.log(hits / (tries * chance)) + (
        misses * math.log(misses / (tries * (1 - chance))) if misses else 0.0
    )


@inline
def _keep(best: Array, surprise: float, word: int, links: float) -> None:
    weakest = 0
    for rank in range(len(best)):
        if best[rank, 0] < best[weakest, 0]:
            weakest = rank
    if surprise > best[weakest, 0]:
        best[weakest, 0], best[weakest, 1], best[weakest, 2] = surprise, word, links
