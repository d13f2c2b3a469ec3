"""Many segments as arrays. Each distinct piece is looked at once, and the rest is indexing."""

import unicodedata
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, count
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.jit import kernel
from dragoman.kernels.ragged import Array, Ragged
from dragoman.text.characters import SPACES
from dragoman.text.segments import Kind, Segment, kind_of

# A quotation mark's key says whether it opens or closes, and a hyphen's whether it joins two words.
# The corpus decides which characters are written for them.
CONTEXT_KEYS = ("“", "”", "‘", "’", "-", "\u2010")
_DOUBLE, _SINGLE, _DASH = 0, 2, 4
_VARIANTS = {
    **dict.fromkeys('"“”„«»「」', CONTEXT_KEYS[_DOUBLE]),
    **dict.fromkeys("'‘’‚‹›『』", CONTEXT_KEYS[_SINGLE]),
    **dict.fromkeys("\u2010\u2011", CONTEXT_KEYS[_DASH]),
}
_LETTER_VARIANTS = str.maketrans({"’": "'", "\xad": None})


class Tokens(NamedTuple):
    """The tokens of many segments. A token's key is the form in which models know it."""

    pieces: list[str]  # distinct
    texts: list[str]  # by piece: its token
    keys: list[str]  # distinct
    key_kinds: Array
    piece_ids: Ragged  # a row for each segment
    key_ids: Array  # by position
    spaced: Array  # by position: whether white space, or the segment's start, comes before

    @classmethod
    def of(cls, segments: Iterable[Segment], pretokenised: bool = False) -> Self:
        pieces, piece_ids = _number_pieces(segments)
        texts = [piece.lstrip(" " if pretokenised else SPACES) for piece in pieces]
        described = {text: (text, Kind.WORD) if pretokenised else _describe(text) for text in texts}
        kinds = dict.fromkeys(() if pretokenised else CONTEXT_KEYS, Kind.MARK) | dict(described.values())
        numbers = dict(zip(kinds, count()))
        key_ids = np.array([numbers[described[text][0]] for text in texts], np.int32)[piece_ids.values]
        key_kinds = np.fromiter(kinds.values(), np.uint8)
        spaced = np.fromiter(map(str.__ne__, pieces, texts), np.bool_)[piece_ids.values]
        spaced[piece_ids.offsets[:-1][piece_ids.lengths > 0]] = True
        if not pretokenised:
            _key_by_context(piece_ids.offsets, spaced, key_kinds, key_ids)
        return cls(pieces, texts, list(kinds), key_kinds, piece_ids, key_ids, spaced)

    @property
    def offsets(self) -> Array:
        return self.piece_ids.offsets

    @property
    def kinds(self) -> Array:
        return self.key_kinds[self.key_ids]

    def contents(self) -> Array:
        """By position: a hash of what a number or placeholder says in any language; 0 for the rest."""
        carried = np.flatnonzero(self.kinds >= Kind.NUMBER)
        pieces, inverse = np.unique(self.piece_ids.values[carried], return_inverse=True)
        contents = np.zeros(len(self.key_ids), np.uint32)
        contents[carried] = np.array([content_of(self.texts[piece]) for piece in pieces], np.uint32)[inverse]
        return contents


def count_as_words(kinds: Array) -> Array:
    """Numbers and placeholders do; punctuation and tags do not."""
    return (kinds != Kind.MARK) & (kinds != Kind.TAG)


def _number_pieces(segments: Iterable[Segment]) -> tuple[list[str], Ragged]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    lengths = []

    def rows() -> Iterator[list[str]]:
        for segment in segments:
            lengths.append(len(segment.pieces))
            yield segment.pieces

    ids = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows())), np.int32)
    return list(numbers), Ragged.from_lengths(ids, np.array(lengths, np.int64))


def _describe(token: str) -> tuple[str, Kind]:
    """A token's key and kind. Carried tokens share a few keys, so that one phrase serves them all."""
    kind = kind_of(token)
    if kind == Kind.NUMBER:
        # One stays apart, as it takes the singular; long numbers are mostly years.
        plain = token if token == "1" else "10" if len(token) < 4 else "2000"
        return plain if token.isdigit() else "0.5", kind
    if kind > Kind.NUMBER:
        return "<x>" if kind == Kind.TAG else "{}", kind
    if not token.isascii() and token not in _VARIANTS:
        token = unicodedata.normalize("NFC", token).translate(_LETTER_VARIANTS) or token
    return _VARIANTS.get(token, token), kind


def content_of(token: str) -> int:
    key, kind = _describe(token)
    meaning = key + "".join(filter(str.isdigit, token)) if kind == Kind.NUMBER else token
    return zlib.crc32(meaning.encode(errors="surrogatepass")) or 1


@kernel
def _key_by_context(offsets: Array, spaced: Array, key_kinds: Array, key_ids: Array) -> None:
    for segment in range(len(offsets) - 1):
        open_quotes, end = 0, offsets[segment + 1]
        for position in range(offsets[segment], end):
            key = key_ids[position]
            if key > _DASH:
                continue
            before, after = spaced[position], position + 1 == end or spaced[position + 1]
            if key == _DASH:
                key_ids[position] += not before and not after
                continue
            leads_word = before and not after and key_kinds[key_ids[position + 1]] != Kind.MARK.value
            closes = not leads_word and (open_quotes >> key & 1 == 1 or (after and not before))
            open_quotes = open_quotes & ~(1 << key) if closes else open_quotes | 1 << key
            key_ids[position] += closes
