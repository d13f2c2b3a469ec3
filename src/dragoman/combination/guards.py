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


class Guards:
    """Passes the texts that are made as their sentence's translations are.

    Such a text has each word and each stem as often as all of them do, and no more often than one does. Its
    numbers and placeholders are those of one translation, and so are its quotes, brackets and tags, in order.
    """

    def __init__(self, words: Words, sentences: Array) -> None:
        kinds, self._starts = words.kinds, words.starts
        fixed = np.array([key in ENCLOSING or bool(NAMELESS.fullmatch(key)) for key in words.keys])
        self._ordered = fixed[words.key_ids] | (kinds == Kind.TAG)
        self._carried = np.where(kinds >= Kind.NUMBER, words.key_hashes[words.key_ids], 0)
        self._known_frames = self._frames(words.texts, sentences)
        self._classes = np.arange(len(kinds), dtype=np.int32), _stems(words)
        self._bounds = np.zeros((2, 2, len(kinds)), np.int32)
        self._bounds[:, 0] = len(words.texts.values)
        for classes, bounds in zip(self._classes, self._bounds, strict=True):
            texts = words.texts.with_values(classes[words.texts.values])
            _bound(texts, sentences, words.starts, np.zeros_like(classes), bounds)
        self._bounds[:, 1] += (kinds == Kind.WORD) & (
            words.key_letters.lengths[words.key_ids] <= _FUNCTION_WORD
        )

    def admit(self, texts: Ragged, sentences: Array) -> Array:
        ordered, carried = map(np.isin, self._frames(texts, sentences), self._known_frames)
        verdicts = ordered & carried
        for classes, bounds in zip(self._classes, self._bounds, strict=True):
            own = texts.with_values(classes[texts.values])
            _check(own, sentences, self._starts, np.zeros_like(classes), bounds, verdicts)
        return verdicts

    def _frames(self, texts: Ragged, sentences: Array) -> tuple[Array, Array]:
        """Hashes of what must keep its order, and of what must only be there."""
        own, sums = (
            sentences.astype(np.uint64),
            np.append(np.uint64(0), np.cumsum(self._carried[texts.values])),
        )
        return hash_rows(texts.where(self._ordered[texts.values])) + own, np.diff(sums[texts.offsets]) + own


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
