"""The white space between two tokens, as the corpus has it."""

import unicodedata
from typing import NamedTuple, Self

import numpy as np

from dragoman.kernels.hashing import distinct
from dragoman.kernels.ragged import Array, heaviest
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens

_GAPS = (" ", "", "\xa0", "\u202f", "\u2009")
_WORD, _UNSPACED = Kind.WORD.name, Kind.UNSPACED.name
_SPACED_KINDS = {_WORD, Kind.NUMBER.name, Kind.PLACEHOLDER.name}
_SYMBOLS = "&#@*\\_"  # that Unicode counts as punctuation
_HUG_LEFT, _HUG_RIGHT = ".,;:!?…%/\u2010", "¿¡/\u2010"


def symbol_of(key: str, kind: int) -> str:
    """What spacing depends on: a mark or a clitic (l', 's) itself, and only the kind of other tokens."""
    return key if kind == Kind.MARK or key[0] == "'" or key[-1] == "'" else Kind(kind).name


class Spacing(NamedTuple):
    gaps: dict[str, str]  # by "left right" symbols

    @classmethod
    def learn(cls, tokens: Tokens, votes: Array) -> Self:
        symbols, key_symbols = np.unique(
            np.array(list(map(symbol_of, tokens.keys, tokens.key_kinds.tolist())), object),
            return_inverse=True,
        )
        written = (piece.removesuffix(text) for piece, text in zip(tokens.pieces, tokens.texts, strict=True))
        piece_gaps = np.array([_GAPS.index(gap) if gap in _GAPS else 0 for gap in written], np.uint8)
        sequence, rows = key_symbols[tokens.key_ids], tokens.piece_ids.row_numbers()
        events = (sequence[:-1] * len(symbols) + sequence[1:]) * len(_GAPS)
        events += piece_gaps[tokens.piece_ids.values[1:]]
        within = rows[:-1] == rows[1:]
        numbers, firsts = distinct((events := events[within]).view(np.uint64))
        events, counts = events[firsts], np.bincount(numbers, votes[1:][within])
        pairs, pair_numbers = np.unique(events // len(_GAPS), return_inverse=True)
        usual = events[heaviest(pair_numbers, counts, len(pairs))] % len(_GAPS)
        lefts, rights = symbols[pairs // len(symbols)], symbols[pairs % len(symbols)]
        return cls({f"{a} {b}": _GAPS[gap] for a, b, gap in zip(lefts, rights, usual, strict=True)})

    def governs(self, mark: str) -> bool:
        """Whether the corpus shows the mark beside a word. Symbols have no house style."""
        if mark[0] in _SYMBOLS or unicodedata.category(mark[0])[0] != "P":
            return False
        return any(f"{mark} {w}" in self.gaps or f"{w} {mark}" in self.gaps for w in (_WORD, _UNSPACED))

    def between(self, left: str, right: str) -> str:
        seen = self.gaps.get(f"{left} {right}")
        if left in _SPACED_KINDS and right in _SPACED_KINDS:
            return seen or " "
        if seen is not None:
            return seen
        if left == right == _UNSPACED:
            return ""
        # Each side has the space that it has beside a word; the one that differs from a plain space wins.
        before = self._beside_word(f"{{}} {right}", right, _HUG_LEFT, ("Pe", "Pf"))
        return before if before != " " else self._beside_word(f"{left} {{}}", left, _HUG_RIGHT, ("Ps", "Pi"))

    def _beside_word(self, pair: str, symbol: str, hugging: str, categories: tuple[str, str]) -> str:
        if symbol in Kind.__members__:
            return " "
        for word in (_WORD, _UNSPACED):
            if (seen := self.gaps.get(pair.replace("{}", word, 1))) is not None:
                return seen
        wide = unicodedata.east_asian_width(symbol[0]) in "WF"
        return "" if wide or symbol[0] in hugging or unicodedata.category(symbol[0]) in categories else " "
