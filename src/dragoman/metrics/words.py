"""Cuts lines into the words that metrics count. The rules and their names are sacreBLEU's."""

from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from dragoman.kernels.hashing import hash_items
from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.ragged import Array, Ragged, row

Tokeniser = Literal["13a", "zh", "char", "none"]

# What a character does. A point is a full stop or a comma.
_LETTER, _DIGIT, _SPACE, _ALONE, _POINT, _DASH = range(6)
_LAST_LISTED = 0xFFFF  # higher characters are of its kind
_LAST_SPACE = 0x3000
_SYMBOLS = '!"#$%&()*+/:;<=>?@[\\]^_`{|}~'
# As sacreBLEU has them in effect: with general punctuation and symbols, and without kana or the rarest Han.
_CHINESE = (
    (0x2001, 0x2A6D),
    (0x2E80, 0x2FDF),
    (0x2FF0, 0x303F),
    (0x3100, 0x312F),
    (0x31A0, 0x31EF),
    (0x3200, 0x4DB5),
    (0x4E00, 0x9FBB),
    (0xF900, 0xFA2D),
    (0xFA30, 0xFA6A),
    (0xFA70, 0xFAD9),
    (0xFE10, 0xFE1F),
    (0xFE30, 0xFE4F),
    (0xFF00, 0xFFEF),
)
# 13a makes these replacements first, in this order.
_MARKUP = {"<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


class Words(NamedTuple):
    hashes: Ragged  # a row for each line
    spans: Array  # [word, 2]: where it starts and ends in its line


def tokeniser_for(language: str) -> Tokeniser:
    language = language.partition("-")[0]
    if language in ("zh", "yue"):
        return "zh"
    return "char" if language in ("ja", "th", "lo", "km", "my") else "13a"


def words_of(lines: Sequence[str], tokeniser: Tokeniser) -> Ragged:
    """A hash of each word."""
    if tokeniser == "13a":
        lines = [
            _without_markup(line) if "&" in line or "<" in line or "\n" in line else line for line in lines
        ]
    elif tokeniser == "zh":
        lines = [line.strip() for line in lines]
    return locate_words(lines, tokeniser).hashes


def locate_words(lines: Sequence[str], tokeniser: Tokeniser) -> Words:
    """The words of the lines just as they are, for showing."""
    text = _code_points(lines)
    words = Words(_with_room_for(text, np.uint64), np.empty((len(text.values), 2), np.int32))
    # Only 13a takes a line to have a space at each end.
    _split(text, _kinds(tokeniser), _SPACE if tokeniser == "13a" else _DIGIT, words)
    return Words(_trimmed(words.hashes), words.spans[: words.hashes.offsets[-1]])


def characters_of(lines: Sequence[str]) -> Ragged:
    """The code points that are not white space."""
    text = _code_points(lines)
    kept = _with_room_for(text, np.int32)
    _drop_spaces(text, _kinds("none"), kept)
    return _trimmed(kept)


def _without_markup(line: str) -> str:
    line = line.rstrip()
    for markup, plain in _MARKUP.items():
        line = line.replace(markup, plain)
    return line


def _code_points(lines: Sequence[str]) -> Ragged:
    points = np.frombuffer("".join(lines).encode("utf-32-le", "surrogatepass"), np.int32)
    return Ragged.from_lengths(points, np.fromiter(map(len, lines), np.int64, len(lines)))


def _with_room_for(text: Ragged, dtype: type) -> Ragged:
    return Ragged(np.empty(len(text.values), dtype), np.zeros_like(text.offsets))


def _trimmed(rows: Ragged) -> Ragged:
    return rows.with_values(rows.values[: rows.offsets[-1]])


@cache
def _kinds(tokeniser: Tokeniser) -> Array:
    kinds = np.full(_LAST_LISTED + 1, _ALONE if tokeniser == "char" else _LETTER, np.uint8)
    if tokeniser in ("13a", "zh"):
        for characters, kind in (("0123456789", _DIGIT), (_SYMBOLS, _ALONE), (".,", _POINT), ("-", _DASH)):
            kinds[list(map(ord, characters))] = kind
    if tokeniser == "zh":
        for first, last in _CHINESE:
            kinds[first : last + 1] = _ALONE
    kinds[[point for point in range(_LAST_SPACE + 1) if chr(point).isspace()]] = _SPACE
    return kinds


@inline
def _kind(kinds: Array, point: int) -> int:
    return kinds[min(point, _LAST_LISTED)]


@inline
def _add_word(words: Words, count: int, line: Array, start: int, end: int) -> int:
    if start == end:
        return count
    words.hashes.values[count] = hash_items(line[start:end])
    words.spans[count, 0], words.spans[count, 1] = start, end
    return count + 1


@kernel
def _split(text: Ragged, kinds: Array, edge: int, words: Words) -> None:
    """A point stands alone unless it is between digits, and a dash does after a digit."""
    count = 0
    for number in range(len(text.offsets) - 1):
        line, start, before = row(text, number), 0, edge
        for at in range(len(line)):
            kind = _kind(kinds, line[at])
            alone = kind == _ALONE or (kind == _DASH and before == _DIGIT and at > 0)
            if kind == _POINT:
                # mteval's pattern takes two characters at a time, so it passes over the point after one
                # that it has matched: "a..5" ends with the word ".5".
                matched = before != _DIGIT and before != _POINT
                alone = matched or (_kind(kinds, line[at + 1]) if at + 1 < len(line) else edge) != _DIGIT
                kind = _POINT if matched else _LETTER
            if alone or kind == _SPACE:
                count = _add_word(words, count, line, start, at)
                count = _add_word(words, count, line, at, at + alone)
                start = at + 1
            before = kind
        count = words.hashes.offsets[number + 1] = _add_word(words, count, line, start, len(line))


@kernel
def _drop_spaces(text: Ragged, kinds: Array, kept: Ragged) -> None:
    count = 0
    for number in range(len(text.offsets) - 1):
        for at in range(text.offsets[number], text.offsets[number + 1]):
            kept.values[count] = text.values[at]
            count += _kind(kinds, text.values[at]) != _SPACE
        kept.offsets[number + 1] = count
