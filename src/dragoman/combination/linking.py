"""Word links between translations of one sentence: an HMM in both directions, over likeness of words."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dragoman.align.words.grid import Grids
from dragoman.align.words.hmm import BACK, BAND, forward_backward
from dragoman.combination.words import Words
from dragoman.kernels.hashing import ABSENT, number_of
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.kernels.tally import Tally
from dragoman.kernels.workers import chunks
from dragoman.text.segments import Kind

UNLINKED = -1
_UNLIKE, _SAME_KIND, _NONE = 0.004, 0.05, 0.003  # chances of a word, against 1 from the same word
_SHORTEST_STEM = 3
_SURE = 0.15  # the least product of the two directions' posteriors
_JUMPS = np.append(1 / (1 + np.abs(np.arange(BAND) - BACK - 1)) ** 2.0, 0.004).astype(np.float32)
_CHUNK_CELLS = 1 << 18


class _Lexicon(NamedTuple):
    """By word."""

    letters: Ragged
    kinds: Array
    hashes: Array
    synonyms: Tally  # by the sum of two words' hashes


def link(words: Words, synonyms: Tally, primaries: Array, others: Array) -> Ragged:
    """For each two texts of one sentence, a row: where each word of the other is in the primary."""
    by_word = words.key_letters.take(words.key_ids), words.kinds, words.key_hashes[words.key_ids]
    lexicon, sizes = _Lexicon(*by_word, synonyms), np.diff(words.starts)
    likeness = Ragged.from_lengths(np.empty((sizes**2).sum(), np.float32), sizes**2)
    _compare(lexicon, words.starts, likeness)
    return Ragged.concatenate(list(_link(words, likeness, primaries, others)))


def _link(words: Words, likeness: Ragged, primaries: Array, others: Array) -> Iterator[Ragged]:
    sizes = words.texts.lengths[primaries] * words.texts.lengths[others]
    for run in chunks(sizes, _CHUNK_CELLS):
        given, emitted = words.texts.take(primaries[run]), words.texts.take(others[run])
        grids, posteriors = Grids(given, emitted, np.append(0, np.cumsum(sizes[run]))), []
        sentences = np.searchsorted(words.starts, given.values[given.offsets[:-1]]) - 1
        for facing in map(grids.facing, range(2)):
            cells = np.empty(grids.offsets[-1], np.float32)
            _fill(facing, sentences, words.starts, likeness, cells)
            nulls = np.full(len(facing.emitted.values), _NONE, np.float32)
            posteriors.append(forward_backward(_JUMPS, facing, cells, nulls).cells)
        links = np.full(len(emitted.values), UNLINKED, np.int32)
        _keep_mutual(grids, posteriors[0], posteriors[1], links)
        _link_leftovers(grids, np.empty(given.lengths.max(), np.bool_), links)
        yield emitted.with_values(links)


@inline
def _shared_ends(one: Array, other: Array) -> int:
    """How many letters two words have in common at their starts and ends."""
    shortest, start, end = min(len(one), len(other)), 0, 0
    while start < shortest and one[start] == other[start]:
        start += 1
    while start + end < shortest and one[-1 - end] == other[-1 - end]:
        end += 1
    return start + end if start or end > _SHORTEST_STEM or end == shortest else 0


@inline
def _likeness(lexicon: _Lexicon, one: int, other: int) -> float:
    kind, ours, theirs = lexicon.kinds[one], row(lexicon.letters, one), row(lexicon.letters, other)
    if kind != lexicon.kinds[other]:
        likeness = _UNLIKE / 4 if Kind.MARK.value in (kind, lexicon.kinds[other]) else _UNLIKE
    else:
        likeness = _SAME_KIND if kind >= Kind.MARK.value else _UNLIKE
        shared = _shared_ends(ours, theirs)
        if shared >= (1 if kind == Kind.UNSPACED.value else _SHORTEST_STEM) or shared == len(ours) - 1 > 1:
            likeness += 0.7 * (2 * shared / (len(ours) + len(theirs))) ** 2
    known = number_of(lexicon.synonyms.slots, lexicon.hashes[one] + lexicon.hashes[other])
    return likeness if known == ABSENT else max(likeness, lexicon.synonyms.values[known])


@kernel
def _compare(lexicon: _Lexicon, starts: Array, likeness: Ragged) -> None:
    for sentence in range(len(starts) - 1):
        first, size, table = (
            starts[sentence],
            starts[sentence + 1] - starts[sentence],
            row(likeness, sentence),
        )
        for one in range(size):
            table[one * size + one] = 1
            for other in range(one):
                table[one * size + other] = _likeness(lexicon, first + one, first + other)
                table[other * size + one] = table[one * size + other]


@kernel
def _fill(grids: Grids, sentences: Array, starts: Array, likeness: Ragged, cells: Array) -> None:
    cell = 0
    for pair, sentence in enumerate(sentences):
        first, size, table = (
            starts[sentence],
            starts[sentence + 1] - starts[sentence],
            row(likeness, sentence),
        )
        for emitted in row(grids.emitted, pair):
            for given in row(grids.given, pair):
                cells[cell] = table[np.uint64((emitted - first) * size + given - first)]
                cell += 1


@inline
def _partner(ours: Array, theirs: Array, width: int, height: int, word: int) -> int:
    """The likeliest for a word, by the grids of the two directions."""
    best, sureness = UNLINKED, _SURE
    for other in range(width):
        chance = ours[word * width + other]
        if chance > sureness and chance * theirs[other * height + word] > sureness:
            best, sureness = other, chance * theirs[other * height + word]
    return best


@kernel
def _keep_mutual(grids: Grids, forward: Array, backward: Array, links: Array) -> None:
    for pair in range(len(grids.offsets) - 1):
        width, height = len(row(grids.given, pair)), len(row(grids.emitted, pair))
        ours, theirs = forward[grids.offsets[pair] :], backward[grids.offsets[pair] :]
        for word in range(height):
            partner = _partner(ours, theirs, width, height, word)
            if partner != UNLINKED and _partner(theirs, ours, height, width, partner) == word:
                links[grids.emitted.offsets[pair] + word] = partner


@kernel
def _link_leftovers(grids: Grids, free: Array, links: Array) -> None:
    """A word that both texts have once is linked however far it has moved, as verbs do in German."""
    for pair in range(len(grids.offsets) - 1):
        given, emitted, own = (
            row(grids.given, pair),
            row(grids.emitted, pair),
            links[grids.emitted.offsets[pair] :],
        )
        free[: len(given)] = True
        for partner in own[: len(emitted)]:
            if partner != UNLINKED:
                free[partner] = False
        for word in range(len(emitted)):
            if own[word] == UNLINKED and _only_place(emitted, emitted[word]) == word:
                partner = _only_place(given, emitted[word])
                own[word] = partner if partner != UNLINKED and free[partner] else UNLINKED


@inline
def _only_place(words: Array, word: int) -> int:
    place, count = UNLINKED, 0
    for position in range(len(words)):
        if words[position] == word:
            place, count = position, count + 1
    return place if count == 1 else UNLINKED
