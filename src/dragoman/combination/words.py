"""Translations as the words that vote: tokens with their case, typography and variant names made alike."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import distinct, hash_rows, pair_keys
from dragoman.kernels.ragged import Array, Ragged
from dragoman.metrics.chrf import characters_of
from dragoman.text.segments import Kind, Tokeniser
from dragoman.text.tokens import Tokens

BOUNDARY = "<>"  # the key before and after each text; no token is written so
_CARRIED = int(Kind.NUMBER)  # a plain number compares faster


class Words(NamedTuple):
    """Each sentence has word numbers of its own, in one run that starts with its boundary."""

    tokens: Tokens
    texts: Ragged  # a row of words for each text
    starts: Array  # where each sentence's numbers start
    key_ids: Array  # by word
    keys: list[str]
    key_kinds: Array
    key_hashes: Array
    key_letters: Ragged

    @classmethod
    def of(
        cls, texts: Sequence[str], sentences: Array, tokeniser: Tokeniser, names: Mapping[str, str]
    ) -> Self:
        """`sentences` is by text, and ascends from 0."""
        tokens = Tokens.of(map(tokeniser.segment, texts), tokeniser.pretokenised)
        keys, kinds, key_ids = _keys(tokens, names)
        owners = np.repeat(sentences, tokens.piece_ids.lengths)
        firsts = np.searchsorted(owners, np.arange(sentences[-1] + 1))
        boundaries = firsts + np.arange(len(firsts))
        key_ids = np.insert(key_ids, firsts, 0)
        numbers, news = distinct(pair_keys(np.insert(owners, firsts, np.arange(len(firsts))), key_ids))
        return cls(
            tokens,
            Ragged(np.delete(numbers, boundaries), tokens.offsets),
            np.append(numbers[boundaries], len(news)).astype(np.int64),
            key_ids[news],
            keys,
            kinds,
            key_hashes(keys),
            characters_of(["", *keys[1:]]),
        )

    @property
    def kinds(self) -> Array:
        """By word."""
        return self.key_kinds[self.key_ids]

    def letters(self, texts: Ragged) -> Ragged:
        """Rows of words as chrF counts them."""
        return self.key_letters.joined(texts.with_values(self.key_ids[texts.values]))

    def scoring_units(self, texts: Ragged) -> Ragged:
        """Rows of words as BLEU counts them, alike in any batch: scripts without spaces go by characters."""
        whole = Ragged.of_singles((self.key_hashes >> 33).astype(np.int32))
        rows = self.key_ids[texts.values]
        rows = rows + whole.rows * (self.key_kinds[rows] == Kind.UNSPACED)
        return Ragged.concatenate([whole, self.key_letters]).joined(texts.with_values(rows))


def key_hashes(keys: Sequence[str]) -> Array:
    return hash_rows(Ragged.from_strings(keys))


def _keys(tokens: Tokens, names: Mapping[str, str]) -> tuple[list[str], Array, Array]:
    """The distinct keys, their kinds, and each position's. Numbers and placeholders stay as written."""
    forms, firsts = distinct(pair_keys(tokens.piece_ids.values, tokens.key_ids))
    kinds, pieces = (
        tokens.key_kinds[tokens.key_ids[firsts]].tolist(),
        tokens.piece_ids.values[firsts].tolist(),
    )
    numbers = defaultdict(count(1).__next__, {(BOUNDARY, int(Kind.MARK)): 0})
    ids = np.empty(len(firsts), np.int32)
    for form, (piece, key, kind) in enumerate(
        zip(pieces, tokens.key_ids[firsts].tolist(), kinds, strict=True)
    ):
        folded = tokens.texts[piece] if kind >= _CARRIED else tokens.keys[key].lower()
        ids[form] = numbers[names.get(folded, folded), kind]
    return [key for key, _ in numbers], np.array([kind for _, kind in numbers], np.uint8), ids[forms]
