"""Segments as the numbers by which the memory finds them. They are hashes, so they hold for any model."""

import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import hash_rows
from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens, count_as_words


class Keys(NamedTuple):
    """By segment."""

    words: Ragged  # in lower case, with numbers and placeholders but no punctuation
    texts: Array  # of the whole text
    shapes: Array  # of all its tokens, whatever its numbers and placeholders are

    @classmethod
    def of(cls, texts: Iterable[str], tokens: Tokens) -> Self:
        return cls.of_rows(texts, masked(tokens), tokens.kinds, tokens.contents())

    @classmethod
    def of_rows(cls, texts: Iterable[str], tokens: Ragged, kinds: Array, contents: Array) -> Self:
        """`tokens` is as `masked` gives it, and `contents` as `Tokens.contents` does."""
        words = tokens.with_values(np.where(contents > 0, contents, tokens.values))
        whole = hash_rows(Ragged.from_strings(map(normal, texts)))
        shapes = tokens.with_values(
            np.where(kinds == Kind.PLACEHOLDER, np.uint32(Kind.NUMBER), tokens.values)
        )
        return cls(words.where(count_as_words(kinds)), whole, hash_rows(shapes))

    @classmethod
    def concatenate(cls, parts: Sequence["Keys"]) -> Self:
        words, texts, shapes = zip(*parts, strict=True)
        return cls(Ragged.concatenate(words), np.concatenate(texts), np.concatenate(shapes))

    def take(self, rows: Array) -> "Keys":
        return Keys(self.words.take(rows), self.texts[rows], self.shapes[rows])


def normal(text: str) -> str:
    """Texts that are alike in this are the same to the memory."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def masked(tokens: Tokens) -> Ragged:
    """Every token in lower case. All numbers are alike, and so are all placeholders."""
    return tokens.piece_ids.with_values(key_hashes(tokens.keys, tokens.key_kinds)[tokens.key_ids])


def key_hashes(keys: Sequence[str], kinds: Array) -> Array:
    hashes = (hash_rows(Ragged.from_strings(map(str.lower, keys))) >> 32).astype(np.uint32)
    return np.where(kinds >= Kind.NUMBER, kinds, hashes)
