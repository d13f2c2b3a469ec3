"""Strings and their numbers, in arrays that can be mapped from a file."""

from collections.abc import Iterable
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import Numbering, hash_rows, look_up
from dragoman.kernels.ragged import Array, Ragged

UNKNOWN, BEGIN, END = 0, 1, 2
# No token holds a space, so these cannot clash with a text's own <s>.
SPECIAL_WORDS = (" <unk>", " <s>", " </s>")


class Vocabulary(NamedTuple):
    text: Ragged
    slots: Array

    @classmethod
    def of(cls, words: Iterable[str]) -> Self:
        """Numbers the words in order of first appearance, after the three special ones."""
        text = Ragged.from_strings(dict.fromkeys([*SPECIAL_WORDS, *words]))
        numbering = Numbering(text.rows)
        numbering.add(hash_rows(text))
        return cls(text, numbering.slots)

    @property
    def size(self) -> int:
        return self.text.rows

    def ids(self, words: Iterable[str]) -> Array:
        return np.maximum(look_up(self.slots, hash_rows(Ragged.from_strings(words))), UNKNOWN)

    def words(self, ids: Array | None = None) -> list[str]:
        return (self.text if ids is None else self.text.take(ids)).strings()
