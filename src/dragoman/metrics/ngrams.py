"""Clipped n-gram matches, for words and characters alike."""

from collections.abc import Callable

import numpy as np

from dragoman.kernels.hashing import EMPTY_HASH, Hash, extend_hash, home_slot, next_slot
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.metrics.batch import Encoded

# `seen` counts the n-gram in the text `reader`; `allowed` is the most that one reference of `sentence` has.
_SLOT = np.dtype(
    [("key", "u8"), ("sentence", "i4"), ("allowed", "i4"), ("reader", "i4"), ("seen", "i4")], align=True
)


def count_matches(
    hypotheses: Ragged, sentences: Array, references: Ragged, per_sentence: int, order: int
) -> Array:
    """[hypothesis, n - 1]. Sentence `k` has the `k`th run of references, and its hypotheses are together."""
    longest = int(np.diff(references.offsets[::per_sentence]).max(initial=0))
    slots = np.zeros(3 * order * longest + 1, _SLOT)
    slots["sentence"] = -1
    matches = np.zeros((hypotheses.rows, order), np.int64)
    _count(hypotheses, sentences, references, per_sentence, slots, matches)
    return matches


def count_ngrams(lengths: Array, order: int) -> Array:
    return np.maximum(lengths[:, None] - np.arange(order), 0)


def overlaps(batch: Encoded, order: int) -> Array:
    """[reference, hypothesis]: by order, the matches, then its n-grams, then the reference's."""
    hypotheses, sentences, references, per_sentence = batch
    offered, tables = count_ngrams(hypotheses.lengths, order), []
    for which in range(per_sentence):
        own = references.take(np.arange(which, references.rows, per_sentence))
        wanted = count_ngrams(own.lengths[sentences], order)
        tables.append(np.hstack([count_matches(hypotheses, sentences, own, 1, order), offered, wanted]))
    return np.array(tables)


def best_overlaps(counts: Array, scores: Callable[[Array], Array]) -> Array:
    """Of `overlaps`, each hypothesis's with the reference that scores it highest."""
    return counts[scores(counts).argmax(axis=0), np.arange(counts.shape[1])] if len(counts) > 1 else counts[0]


@inline
def _find(slots: Array, sentence: int, key: Hash) -> int:
    slot = home_slot(key, len(slots))
    while slots[slot].sentence == sentence and slots[slot].key != key:
        slot = next_slot(slot, len(slots))
    return slot


@inline
def _read(slots: Array, sentence: int, text: Array, reader: int, matches: Array) -> None:
    """Adds a reference, which is a negative reader, or counts a hypothesis's matches."""
    for start in range(len(text)):
        key = EMPTY_HASH
        for n in range(min(len(matches), len(text) - start)):
            key = extend_hash(key, text[start + n])
            slot = slots[_find(slots, sentence, key)]
            if slot.sentence != sentence:
                if reader >= 0:
                    break
                slot.key, slot.sentence, slot.allowed = key, sentence, 0
            slot.seen, slot.reader = slot.seen + 1 if slot.reader == reader else 1, reader
            if reader < 0:
                slot.allowed = max(slot.allowed, slot.seen)
            else:
                matches[n] += slot.seen <= slot.allowed


@kernel
def _count(
    hypotheses: Ragged, sentences: Array, references: Ragged, per_sentence: int, slots: Array, matches: Array
) -> None:
    for number in range(len(sentences)):
        sentence = sentences[number]
        if number == 0 or sentence != sentences[number - 1]:
            for reference in range(sentence * per_sentence, (sentence + 1) * per_sentence):
                _read(slots, sentence, row(references, reference), -1 - reference, matches[number])
        _read(slots, sentence, row(hypotheses, number), number, matches[number])
