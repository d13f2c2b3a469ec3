"""The word error rate, by the bit-parallel edit distance of Myers (1999)."""

from functools import partial

import numpy as np

from dragoman.kernels.hashing import distinct
from dragoman.kernels.jit import Scalar, inline, kernel
from dragoman.kernels.ragged import Array, row
from dragoman.metrics.batch import Batch, Encoded
from dragoman.metrics.words import tokeniser_for, words_of

_BLOCK = 64  # words of the reference, a bit for each
_NONE, _ONE = np.uint64(0), np.uint64(1)


def batch_statistics(batch: Batch, language: str) -> Array:
    encoded = batch.encode(partial(words_of, tokeniser=tokeniser_for(language)))
    return fewest_edits(distances(encoded), encoded)


def fewest_edits(edits: Array, batch: Encoded) -> Array:
    """The least edits and the mean reference's length, both times the number of references to stay whole."""
    return np.column_stack([edits.min(axis=1) * batch.per_sentence, batch.reference_lengths().sum(axis=1)])


def error_rates(counts: Array) -> Array:
    """Against empty references, any word at all makes it 100."""
    edits, lengths = counts[..., 0], counts[..., 1]
    return 100 * edits / np.where(lengths > 0, lengths, np.maximum(edits, 1))


def distances(batch: Encoded) -> Array:
    """[hypothesis, reference]"""
    numbers, firsts = distinct(np.concatenate([batch.hypotheses.values, batch.references.values]))
    offered, wanted = np.split(numbers, [len(batch.hypotheses.values)])
    numbered = batch._replace(
        hypotheses=batch.hypotheses.with_values(offered), references=batch.references.with_values(wanted)
    )
    edits = np.empty((batch.hypotheses.rows, batch.per_sentence), np.int64)
    steps = np.empty(batch.hypotheses.lengths.max(initial=0), np.int8)
    _distances(numbered, np.zeros(len(firsts), np.uint64), steps, edits)
    return edits


@kernel
def _distances(batch: Encoded, masks: Array, steps: Array, edits: Array) -> None:
    """`steps[i]` is what word `i` adds to the distance from the blocks so far."""
    for number in range(len(batch.sentences)):
        words = row(batch.hypotheses, number)
        for which in range(batch.per_sentence):
            reference = row(batch.references, batch.sentences[number] * batch.per_sentence + which)
            for i in range(len(words)):
                steps[i] = 1
            for start in range(0, len(reference), _BLOCK):
                _add_block(words, reference[start : start + _BLOCK], masks, steps)
            edits[number, which] = len(reference)
            for i in range(len(words)):
                edits[number, which] += steps[i]


@inline
def _add_block(words: Array, block: Array, masks: Array, steps: Array) -> None:
    """`masks` says where the block has each word, and is left empty again."""
    for j in range(len(block)):
        masks[block[j]] |= _ONE << np.uint64(j)
    rises, falls, last = ~_NONE, _NONE, np.uint64(len(block) - 1)
    for i in range(len(words)):
        rises, falls, steps[i] = _advance(rises, falls, masks[words[i]], steps[i], last)
    for j in range(len(block)):
        masks[block[j]] = _NONE


@inline
def _advance(
    rises: Scalar, falls: Scalar, equal: Scalar, step: int, last: Scalar
) -> tuple[Scalar, Scalar, Scalar]:
    """From one word's costs along the block, as where they rise and fall, to the next word's."""
    gained, lost = np.uint64(step > 0), np.uint64(step < 0)
    free = equal | lost
    level = (((free & rises) + rises) ^ rises) | free
    more, less = falls | ~(level | rises), rises & level
    next_step = np.int64(more >> last & _ONE) - np.int64(less >> last & _ONE)
    more, less = more << _ONE | gained, less << _ONE | lost
    return less | ~(equal | falls | more), more & (equal | falls), next_step
