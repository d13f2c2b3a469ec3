"""Keeps out the paths with a fault that none of the translations has."""

import numpy as np

from dragoman.combination.words import Words
from dragoman.kernels.hashing import distinct, hash_rows
from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged, row
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind
from dragoman.text.walls import ENCLOSING

_STEM = 4  # letters
_FUNCTION_WORD = 3  # letters at most; such a word may come once more than in any translation


def sound(words: Words, offsets: Array, texts: Ragged, sentences: Array) -> Array:
    """Whether each text is made as the translations are, whose rows for each sentence start at `offsets`.

    It has each word and each stem as often as all of them do, and no more often than one does. Its numbers
    and placeholders are those of one translation, and so are its quotes, brackets and tags, in their order.
    """
    kinds, owners = words.kinds, np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    ordered = np.array([key in ENCLOSING or bool(NAMELESS.fullmatch(key)) for key in words.keys])[
        words.key_ids
    ]
    ordered |= kinds == Kind.TAG

    def frames(rows: Ragged, of: Array) -> tuple[Array, Array]:
        own = of.astype(np.uint64)
        carried = np.where(kinds >= Kind.NUMBER, words.key_hashes[words.key_ids], 0)[rows.values]
        sums = np.append(np.uint64(0), np.cumsum(carried))[rows.offsets]
        return hash_rows(rows.where(ordered[rows.values])) + own, np.diff(sums) + own

    matching = map(np.isin, frames(texts, sentences), frames(words.texts, owners))
    verdicts = np.logical_and(*matching) & (texts.lengths > 0)
    spare = (kinds == Kind.WORD) & (words.key_letters.lengths[words.key_ids] <= _FUNCTION_WORD)
    for classes in (np.arange(len(kinds), dtype=np.int32), _stems(words)):
        bounds, counts = np.zeros((2, len(kinds)), np.int32), np.zeros(len(kinds), np.int32)
        bounds[0] = len(words.texts.values)
        _bound(words.texts.with_values(classes[words.texts.values]), owners, words.starts, counts, bounds)
        bounds[1] += spare
        _check(texts.with_values(classes[texts.values]), sentences, words.starts, counts, bounds, verdicts)
    return verdicts


def _stems(words: Words) -> Array:
    """By word: the first word of its sentence that starts with the same letters."""
    letters = words.key_letters
    starts = Ragged.gather(letters.values, letters.offsets[:-1], letters.lengths.clip(max=_STEM))
    sentences = np.repeat(np.arange(len(words.starts) - 1, dtype=np.uint64), np.diff(words.starts))
    numbers, firsts = distinct(hash_rows(starts)[words.key_ids] + sentences)
    return firsts[numbers].astype(np.int32)


@kernel
def _bound(texts: Ragged, sentences: Array, starts: Array, counts: Array, bounds: Array) -> None:
    for text, sentence in enumerate(sentences):
        for word in row(texts, text):
            counts[word] += 1
        for word in range(starts[sentence], starts[sentence + 1]):
            bounds[0, word], bounds[1, word] = (
                min(bounds[0, word], counts[word]),
                max(bounds[1, word], counts[word]),
            )
            counts[word] = 0


@kernel
def _check(
    texts: Ragged, sentences: Array, starts: Array, counts: Array, bounds: Array, verdicts: Array
) -> None:
    for text, sentence in enumerate(sentences):
        for word in row(texts, text):
            counts[word] += 1
        for word in range(starts[sentence], starts[sentence + 1]):
            verdicts[text] &= bounds[0, word] <= counts[word] <= bounds[1, word]
            counts[word] = 0
