"""A language model of bilingual tuples, which carries the source's context across phrase boundaries.

A translation is read in the target's order, which unfolds the source. Each target word is a tuple with the
source words that it is linked to, and an unlinked source word is a tuple of its own, if it opens the
stretch or follows a tuple's last word.
"""

from typing import NamedTuple, Self

import numpy as np

from dragoman.engines.phrase.linked import Linked, mask_of
from dragoman.kernels.hashing import EMPTY_HASH, Numbering, extend_hash, look_up
from dragoman.kernels.jit import Scalar, inline, kernel
from dragoman.kernels.machine import leading_zeros, trailing_zeros
from dragoman.kernels.ragged import Array, Ragged
from dragoman.lm.automaton import LanguageModel
from dragoman.lm.kneser_ney import Pruning, estimate
from dragoman.progress import Progress
from dragoman.search.options import LINKED_WORDS, Options
from dragoman.text.vocabulary import SPECIAL_WORDS, UNKNOWN

_ORDER = 4
_PLENTY, _PRUNING = 4_000_000, Pruning((0, 1, 2))  # tuples, and what to drop from more than that
_UNLINKED, _LINKED, _READ = range(3)  # a source word
_NOTHING = -1


class TupleModel(NamedTuple):
    lm: LanguageModel
    slots: Array  # numbers the tuples' hashes

    @classmethod
    def learn(cls, corpus: Linked, progress: Progress) -> Self:
        sentences, numbering = _tuples(corpus), Numbering()
        numbering.add(np.arange(len(SPECIAL_WORDS), dtype=np.uint64))
        sentences = sentences.with_values(numbering.add(sentences.values))
        pruning = _PRUNING if len(sentences.values) > _PLENTY else None
        levels = estimate(sentences, numbering.size, _ORDER, progress, pruning, quiet=True)
        return cls(LanguageModel.compile(levels), numbering.slots)

    def symbols(self, linked: Linked) -> Ragged:
        keys = _tuples(linked)
        return keys.with_values(np.maximum(look_up(self.slots, keys.values), UNKNOWN))


def are_minimal(options: Options) -> Array:
    """By option: whether it cannot be cut into two pairs of phrases."""
    minimal = np.ones(len(options.links), np.bool_)
    _find_cuts(options.links, minimal)
    return minimal


def _tuples(linked: Linked) -> Ragged:
    """A hash of each tuple."""
    room = int(linked.lengths.sum()) + len(linked.masks)
    keys = Ragged(np.empty(room, np.uint64), np.zeros_like(linked.target.offsets))
    _read(linked, np.empty(linked.lengths.max() + 1, np.uint8), keys)
    return keys.with_values(keys.values[: keys.offsets[-1]])


@inline
def _mark_linked(linked: Linked, stretch: int, states: Array) -> None:
    states[: linked.lengths[stretch]], states[linked.lengths[stretch]] = _UNLINKED, _LINKED
    for word in range(linked.target.offsets[stretch], linked.target.offsets[stretch + 1]):
        mask = mask_of(linked, word)
        while mask:
            states[linked.lows[word] + trailing_zeros(mask) - linked.starts[stretch]] = _LINKED
            mask &= mask - 1


@inline
def _read_unlinked(words: Array, states: Array, place: int, keys: Array, count: int) -> int:
    while states[place] == _UNLINKED:
        keys[count] = extend_hash(extend_hash(EMPTY_HASH, _NOTHING), words[place])
        states[place], place, count = _READ, place + 1, count + 1
    return count


@kernel
def _read(linked: Linked, states: Array, keys: Ragged) -> None:
    for stretch in range(len(linked.starts)):
        _mark_linked(linked, stretch, states)
        start = linked.starts[stretch]
        words = linked.source[start:]
        count = _read_unlinked(words, states, 0, keys.values, keys.offsets[stretch])
        for word in range(linked.target.offsets[stretch], linked.target.offsets[stretch + 1]):
            mask, place = mask_of(linked, word), _NOTHING
            key = extend_hash(EMPTY_HASH, linked.target.values[word])
            while mask:
                place = linked.lows[word] + trailing_zeros(mask) - start
                key, mask = extend_hash(key, words[place]), mask & mask - 1
            keys.values[count], count = key, count + 1
            if place != _NOTHING:
                count = _read_unlinked(words, states, place + 1, keys.values, count)
        keys.offsets[stretch + 1] = count


@inline
def _extent(mask: int) -> int:
    """The bits from its lowest to its highest."""
    return (1 << 64 - leading_zeros(mask)) - (1 << trailing_zeros(mask))


@kernel
def _find_cuts(links: Array, minimal: Array) -> None:
    """A cut between two target words holds if the source words linked to its two sides lie apart."""
    for option in range(len(links)):
        rest: Scalar = np.int64(links[option])
        before = 0
        while rest > 0:
            before, rest = before | rest & 0xFF, rest >> LINKED_WORDS
            after = rest | rest >> 32
            after |= after >> 16
            after = (after | after >> 8) & 0xFF
            if before and after and not _extent(before) & _extent(after):
                minimal[option] = False
