"""Confusion networks: a sentence's translations, reordered to one of them and set out in columns."""

from typing import NamedTuple, Self

import numpy as np

from dragoman.combination.ballots import Ballots
from dragoman.combination.linking import UNLINKED, link
from dragoman.combination.words import Words
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, places_in_rows, row
from dragoman.kernels.tally import Tally

NOTHING = -1


class Pairing(NamedTuple):
    """Each primary with each translation of its sentence, itself too."""

    primaries: Array
    others: Ragged  # by primary

    @classmethod
    def of(cls, ballots: Ballots) -> Self:
        primaries = np.flatnonzero(ballots.firsts.any(axis=1))
        sentences = ballots.sentences[primaries]
        every = np.arange(len(ballots.texts))
        return cls(
            primaries, Ragged.gather(every, ballots.offsets[sentences], np.diff(ballots.offsets)[sentences])
        )

    def links(self, words: Words, synonyms: Tally) -> Ragged:
        """As `link` gives them. Two primaries are aligned only once."""
        primaries, others = np.repeat(self.primaries, self.others.lengths), self.others.values
        lengths = words.texts.lengths[others]
        links = Ragged.from_lengths(np.full(lengths.sum(), UNLINKED, np.int32), lengths)
        ranks = np.full(words.texts.rows, -1)
        ranks[self.primaries] = np.arange(len(self.primaries))
        fresh = np.flatnonzero(ranks[others] < ranks[primaries])
        own = np.repeat(others == primaries, lengths)
        links.values[own] = places_in_rows(words.texts.lengths[self.primaries])
        if len(fresh):
            found, firsts = link(words, synonyms, primaries[fresh], others[fresh]), self.others.offsets[:-1]
            back = firsts[ranks[others[fresh]]] + primaries[fresh] - others[firsts[ranks[primaries[fresh]]]]
            _copy_both_ways(found, fresh, np.where(ranks[others[fresh]] < 0, -1, back), links)
        return links


class Networks(NamedTuple):
    """One for each primary. A network's last slot holds the sentence's boundary."""

    cells: Array  # [slot, translation of the sentence]: its word there, or `NOTHING`
    positions: Array  # the same, as positions in the translations
    offsets: Array  # where each network's slots start
    pairing: Pairing

    @classmethod
    def of(cls, words: Words, pairing: Pairing, places: Ragged) -> Self:
        """`places` has a row for each pair: `2i + 1` for a word linked to word `i`, `2i` before it."""
        sizes = 2 * words.texts.lengths[pairing.primaries] + 2
        widths = Ragged.from_lengths(places_in_rows(sizes) % 2, sizes)
        _widen(pairing.others.offsets, places, np.zeros(sizes.max(), np.int64), widths)
        starts = widths.with_values(np.append(0, np.cumsum(widths.values)))
        cells, positions = np.full((2, starts.values[-1], pairing.others.lengths.max()), NOTHING, np.int32)
        scratch = np.zeros((2, sizes.max()), np.int64)
        _lay_out(words.texts, pairing.others, places, starts, scratch, cells, positions)
        offsets = starts.values[starts.offsets]
        firsts = words.texts.values[words.texts.offsets[pairing.primaries]]
        cells[offsets[1:] - 1] = words.starts[np.searchsorted(words.starts, firsts) - 1, None]
        return cls(cells, positions, offsets, pairing)

    def primary_paths(self) -> Ragged:
        """For each network, its primary's cells, counted through all the rows."""
        sizes, (primaries, others) = np.diff(self.offsets), self.pairing
        columns = np.repeat(primaries - others.values[others.offsets[:-1]], sizes)
        return Ragged(
            (np.arange(len(self.cells)) * self.cells.shape[1] + columns).astype(np.int32), self.offsets
        )

    def worded(self, paths: Ragged) -> Ragged:
        """The cells of the paths that have words, up to the boundary."""
        kept = self.cells.ravel()[paths.values] != NOTHING
        kept[paths.offsets[1:] - 1] = False
        return paths.where(kept)

    def words(self, paths: Ragged) -> Ragged:
        worded = self.worded(paths)
        return worded.with_values(self.cells.ravel()[worded.values])


def places_of(links: Ragged) -> Ragged:
    """An unlinked word follows the linked one before it, or leads the first."""
    places = np.empty_like(links.values)
    _place(links, places)
    return links.with_values(places)


@kernel
def _copy_both_ways(found: Ragged, pairs: Array, reversed_pairs: Array, links: Ragged) -> None:
    for number in range(len(pairs)):
        for word, partner in enumerate(row(found, number)):
            links.values[links.offsets[pairs[number]] + word] = partner
            if partner != UNLINKED and reversed_pairs[number] >= 0:
                links.values[links.offsets[reversed_pairs[number]] + partner] = word


@kernel
def _place(links: Ragged, places: Array) -> None:
    for pair in range(len(links.offsets) - 1):
        gap = 0
        for partner in row(links, pair):
            if partner != UNLINKED:
                gap = 2 * partner
                break
        for word in range(links.offsets[pair], links.offsets[pair + 1]):
            if links.values[word] == UNLINKED:
                places[word] = gap
            else:
                places[word] = 2 * links.values[word] + 1
                gap = places[word] + 1


@inline
def _count_places(places: Array, counts: Array) -> None:
    for place in places:
        counts[place] = 0
    for place in places:
        counts[place] += 1


@kernel
def _widen(pairs: Array, places: Ragged, counts: Array, widths: Ragged) -> None:
    """A gap gets as many slots as the most words that one translation has there."""
    for network in range(len(pairs) - 1):
        own = row(widths, network)
        for pair in range(pairs[network], pairs[network + 1]):
            _count_places(row(places, pair), counts)
            for place in row(places, pair):
                own[place] = max(own[place], counts[place])


@inline
def _slot_for(cells: Array, column: int, word: int, first: int, last: int) -> int:
    """The first where an earlier translation has the same word, or else the first of all."""
    for slot in range(first, last + 1):
        for earlier in range(column):
            if cells[slot, earlier] == word:
                return slot
    return first


@kernel
def _lay_out(
    texts: Ragged,
    others: Ragged,
    places: Ragged,
    starts: Ragged,
    scratch: Array,
    cells: Array,
    positions: Array,
) -> None:
    waiting, free = scratch[0], scratch[1]
    for network in range(len(others.offsets) - 1):
        own = starts.values[starts.offsets[network] :]
        for column, text in enumerate(row(others, network)):
            where = row(places, others.offsets[network] + column)
            _count_places(where, waiting)
            for place in where:
                free[place] = own[place]
            for position, word in enumerate(row(texts, text)):
                place = where[position]
                slot = _slot_for(cells, column, word, free[place], own[place + 1] - waiting[place])
                cells[slot, column], free[place] = word, slot + 1
                positions[slot, column] = texts.offsets[text] + position
                waiting[place] -= 1
