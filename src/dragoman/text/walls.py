"""Tokens that no word may be moved across."""

import numpy as np

from dragoman.kernels.ragged import Array
from dragoman.text.casing import STOPS
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens

ENCLOSING = frozenset("()[]（）“”‘’")


def walls(tokens: Tokens) -> Array:
    """By position: tags, brackets, quotes, the ends of sentences, and rival nameless placeholders."""
    enclosing = np.array([key in ENCLOSING for key in tokens.keys]) | (tokens.key_kinds == Kind.TAG)
    nameless = np.array([text[0] in "%{" and bool(NAMELESS.fullmatch(text)) for text in tokens.texts])
    nameless, rows = nameless[tokens.piece_ids.values], tokens.piece_ids.row_numbers()
    return (
        enclosing[tokens.key_ids]
        | _inner_stops(tokens, rows)
        | (nameless & (np.bincount(rows, nameless) > 1)[rows])
    )


def _inner_stops(tokens: Tokens, rows: Array) -> Array:
    stops, small = np.array([(key in STOPS, key[0].islower()) for key in tokens.keys]).T
    starts = (
        ~small[tokens.key_ids]
        & (tokens.kinds < Kind.MARK)
        & (tokens.spaced | (tokens.kinds == Kind.UNSPACED))
    )
    return stops[tokens.key_ids] & np.append(starts[1:] & (rows[1:] == rows[:-1]), False)
