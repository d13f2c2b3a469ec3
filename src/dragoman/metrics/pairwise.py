"""The n-gram matches of each candidate with each of several references, for choosing by agreement."""

from typing import NamedTuple

import numpy as np

from dragoman.kernels.hashing import home_slot, next_slot, pair_key
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, places_in_rows, row
from dragoman.metrics import chrf
from dragoman.metrics.ngrams import count_ngrams

# An n-gram of one sentence's references, keyed by its last symbol and the number of the rest of it.
_SLOT = np.dtype(
    [("key", "u8"), ("sentence", "i4"), ("number", "i4"), ("reader", "i4"), ("seen", "i4")], align=True
)


class Grouped(NamedTuple):
    """Texts as symbols, sentence by sentence."""

    texts: Ragged
    offsets: Array  # where each sentence's texts start


class Pairs(NamedTuple):
    """A row for each candidate and each reference of its sentence. The columns are n-gram orders."""

    references: Ragged  # by candidate
    matches: Array
    offered: Array
    wanted: Array

    @classmethod
    def of(cls, candidates: Grouped, references: Grouped, order: int) -> "Pairs":
        sizes, rivals = np.diff(references.offsets), np.diff(candidates.offsets)
        widths = np.repeat(sizes, rivals)
        firsts = np.repeat(np.repeat(references.offsets[:-1], rivals), widths)
        paired = Ragged.from_lengths(firsts + places_in_rows(widths), widths)
        symbols = order * np.diff(references.texts.offsets[references.offsets]) + 1
        slots = np.zeros(2 * symbols.max(), _SLOT)
        slots["sentence"] = -1
        counts = np.empty((symbols * sizes).max(), np.int32)
        matches = np.zeros((order, len(paired.values)), np.int32)
        _count(candidates, references, paired.offsets, slots, counts, matches)
        offered = np.repeat(count_ngrams(candidates.texts.lengths, order), widths, axis=0)
        return cls(paired, matches.T, offered, count_ngrams(references.texts.lengths, order)[paired.values])

    def chrf(self) -> Array:
        """Where the symbols are characters."""
        offered = np.where(self.wanted > 0, self.offered, 0)
        return chrf.f_scores(np.hstack([self.matches, offered, self.wanted]))

    def bleu(self) -> Array:
        """Where the symbols are words. One is added to each count, so few matches still tell."""
        brevity = np.minimum(0, 1 - self.wanted[:, 0] / np.maximum(self.offered[:, 0], 1))
        return 100 * np.exp(brevity + np.log((self.matches + 1) / (self.offered + 1)).mean(axis=1))

    def expected(self, scores: Array, chances: Array) -> Array:
        """For each candidate, its mean score under each column of the references' `chances`."""
        return self.references.with_values(chances[self.references.values] * scores[:, None]).sums()


@inline
def _find(slots: Array, sentence: int, shorter: int, symbol: int) -> int:
    key = pair_key(shorter + 1, symbol)
    slot = home_slot(key, len(slots))
    while slots[slot].sentence == sentence and slots[slot].key != key:
        slot = next_slot(slot, len(slots))
    slots[slot].key = key
    return slot


@inline
def _index(references: Grouped, sentence: int, order: int, slots: Array, counts: Array) -> None:
    """Numbers the sentence's n-grams, and gives each a line of `counts`: how often each reference has it."""
    first = references.offsets[sentence]
    width, known = references.offsets[sentence + 1] - first, 0
    for reference in range(width):
        text = row(references.texts, first + reference)
        for start in range(len(text)):
            number = -1
            for end in range(start, min(start + order, len(text))):
                slot = slots[_find(slots, sentence, number, text[end])]
                if slot.sentence != sentence:
                    slot.sentence, slot.number, slot.reader = sentence, known, -1
                    for column in range(width):
                        counts[known * width + column] = 0
                    known += 1
                number = slot.number
                counts[number * width + reference] += 1


@inline
def _match(text: Array, reader: int, sentence: int, slots: Array, counts: Array, matches: Array) -> None:
    order, width = matches.shape
    for start in range(len(text)):
        number = -1
        for n in range(min(order, len(text) - start)):
            slot = slots[_find(slots, sentence, number, text[start + n])]
            if slot.sentence != sentence:
                break
            number, seen = slot.number, slot.seen + 1 if slot.reader == reader else 1
            slot.reader, slot.seen = reader, seen
            for reference in range(width):
                matches[n, reference] += counts[np.uint64(number * width + reference)] >= seen


@kernel
def _count(
    candidates: Grouped, references: Grouped, rows: Array, slots: Array, counts: Array, matches: Array
) -> None:
    for sentence in range(len(candidates.offsets) - 1):
        _index(references, sentence, len(matches), slots, counts)
        for number in range(candidates.offsets[sentence], candidates.offsets[sentence + 1]):
            own = matches[:, rows[number] : rows[number + 1]]
            _match(row(candidates.texts, number), number, sentence, slots, counts, own)
