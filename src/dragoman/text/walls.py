"""Tokens that no word may be moved across."""

import numpy as np

from dragoman.kernels.ragged import Array
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Kind
from dragoman.text.tokens import Tokens

ENCLOSING = frozenset("()[]（）“”‘’")


def walls(tokens: Tokens) -> Array:
    """By position: tags, brackets and quotes, which keep their contents, and rival nameless placeholders."""
    enclosing = np.array([key in ENCLOSING for key in tokens.keys]) | (tokens.key_kinds == Kind.TAG)
    nameless = np.array([text[0] in "%{" and bool(NAMELESS.fullmatch(text)) for text in tokens.texts])
    nameless, rows = nameless[tokens.piece_ids.values], tokens.piece_ids.row_numbers()
    return enclosing[tokens.key_ids] | (nameless & (np.bincount(rows, nameless) > 1)[rows])
