"""Text as numbered stems, in any language: short texts repeat too few whole words to learn from."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from dragoman.kernels.ragged import Array, Ragged, places_in_rows

_LETTERS = 5
_MOST_WORDS = 400  # of a sentence that are looked at, since linking takes their square
_WORD = regex.compile(r"\p{Han}|\d+|[[\p{L}\p{M}]--\p{Han}]+|\.{3}|[^\p{C}]", regex.V1)
_NEEDS_BREAKING = regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_HAN = regex.compile(r"\p{Han}")
_MARKS = {"<<": '"', ">>": '"', ",,": '"', "--": "-", "[": "(", "]": ")", "`": "'"}


class Stems(NamedTuple):
    words: Ragged  # by text
    numbers: dict[str, int]  # by stem
    spellings: list[str]  # by number: the first word that had the stem
    lengths: Array  # by text, in Latin letters, so that scripts compare and spacing does not count


def stems_of(texts: Sequence[str]) -> Stems:
    runs, distinct_runs = _numbered([text.split() for text in texts])
    words, distinct_words = _numbered([_split(run) for run in distinct_runs])
    latin = [_latin(word) for word in distinct_words]
    stems, distinct_stems = _numbered([list(map(_stem, distinct_words, latin))])
    firsts = np.unique(stems.values, return_index=True)[1]
    words = words.joined(runs)
    sizes = np.fromiter(map(len, latin), np.int64, len(latin))
    lengths = np.bincount(words.row_numbers(), sizes[words.values], words.rows)
    if words.lengths.max(initial=0) > _MOST_WORDS:
        words = words.where(places_in_rows(words.lengths) < _MOST_WORDS)
    return Stems(
        words.with_values(stems.values[words.values]),
        dict(zip(distinct_stems, count())),
        [latin[word] for word in firsts.tolist()],
        lengths + 1,
    )


def _numbered(rows: list[list[str]]) -> tuple[Ragged, list[str]]:
    numbers: dict[str, int] = defaultdict(count().__next__)
    values = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.int32)
    return Ragged.from_lengths(values, np.fromiter(map(len, rows), np.int64, len(rows))), list(numbers)


def _split(run: str) -> list[str]:
    if run.isascii():
        return [run.lower()] if run.isalpha() else _WORD.findall(run.lower())
    run = unicodedata.normalize("NFKC", run).lower()
    if _NEEDS_BREAKING.search(run):
        from dragoman.text.segments import Tokeniser

        run = " ".join(Tokeniser("und").segment(run).pieces)
    return [word for part in run.split() for word in _WORD.findall(part)]


def _latin(word: str) -> str:
    latin = word if word.isascii() else anyascii(word).lower().strip()
    return _MARKS.get(latin, latin)


def _stem(word: str, latin: str) -> str:
    if not latin or (len(word) == 1 and _HAN.match(word)):
        return word  # many characters are read alike
    return latin if latin.isdigit() else latin[:_LETTERS]
