"""Quotation marks and apostrophes, which words from several translations would else mix."""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from dragoman.combination.words import Words
from dragoman.kernels.ragged import Array
from dragoman.text.characters import SPACES
from dragoman.text.segments import Kind
from dragoman.text.tokens import CONTEXT_KEYS

APOSTROPHE = "'"
QUOTES = dict(zip(CONTEXT_KEYS[0:4:2], CONTEXT_KEYS[1:4:2], strict=True))  # the closing key, by the opening

Marks = Mapping[str, str]
"""By key: how the apostrophe is written, and each quotation mark with the space on its inner side."""


def marked(words: Words) -> Array:
    """By word: whether it is a quotation mark or has an apostrophe."""
    having = np.array([key in CONTEXT_KEYS[:4] or APOSTROPHE in key for key in words.keys])
    return (having & (words.key_kinds < Kind.NUMBER))[words.key_ids]


def marks_of(words: Words, text: int) -> dict[str, str]:
    """Of one text. Only quotation marks that come in pairs count."""
    tokens, span = words.tokens, slice(*words.texts.offsets[text : text + 2])
    keys = words.key_ids[words.texts.values[span]].tolist()
    marks: dict[str, str] = {}
    opened: dict[str, dict[str, str]] = {}
    for key_id, (piece, following) in zip(
        keys, pairwise([*tokens.piece_ids.values[span].tolist(), 0]), strict=True
    ):
        key = words.keys[key_id]
        if key in QUOTES:
            gap = tokens.pieces[following].removesuffix(tokens.texts[following])
            opened[QUOTES[key]] = {key: tokens.texts[piece] + gap}
        elif key in opened:
            marks |= opened.pop(key) | {key: tokens.pieces[piece]}
        elif APOSTROPHE in key and words.key_kinds[key_id] == Kind.WORD:
            marks[APOSTROPHE] = "’" if "’" in tokens.texts[piece] else APOSTROPHE
    return marks


def set_marks(pieces: Array, keys: Mapping[int, str], marks: Marks) -> None:
    """Rewrites a sentence's pieces. `keys` has those of the marked words, by position."""
    opened: dict[str, int] = {}
    for position, key in keys.items():
        if key in QUOTES:
            opened[QUOTES[key]] = position
        elif key in opened and key in marks:
            start = opened.pop(key)
            pieces[start] = pieces[start][:-1] + marks[keys[start]]
            pieces[start + 1], pieces[position] = pieces[start + 1].lstrip(SPACES), marks[key]
        elif APOSTROPHE in key and APOSTROPHE in marks:
            pieces[position] = (
                pieces[position].replace("’", APOSTROPHE).replace(APOSTROPHE, marks[APOSTROPHE])
            )
