"""One language's sentences, of all documents end to end, as the aligner sees them."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

from dragoman.align.sentences.stems import stems_of
from dragoman.kernels.ragged import Array, Ragged

LONGEST = 5  # sentences on one side of a bead
_CLOSERS = " \"'»«”“’›‹)]）」』"


class Ending(IntEnum):
    STOP = 0
    QUESTION = 1
    EXCLAMATION = 2
    COLON = 3
    SEMICOLON = 4
    WORD = 5
    OTHER = 6


class Opening(IntEnum):
    CAPITAL = 0  # or a letter of a script that has none
    SMALL = 1
    DIGIT = 2
    MARK = 3


_ENDINGS = dict(zip(".?!:;", Ending, strict=False))


class Side(NamedTuple):
    words: Ragged
    counts: Array  # by word
    reach: Array  # the length of all before each sentence, and of the whole
    documents: Array
    openings: Array
    endings: Array
    breaks: Array  # whether a paragraph ends with the sentence

    @property
    def size(self) -> int:
        return self.words.rows


class Vocabulary(NamedTuple):
    numbers: dict[str, int]
    spellings: list[str]


def side_of(
    documents: Sequence[Sequence[str]], paragraphs: Sequence[Sequence[int]]
) -> tuple[Side, Vocabulary]:
    texts = list(chain.from_iterable(documents))
    stems = stems_of(texts)
    owners = np.repeat(np.arange(len(documents), dtype=np.int32), [len(texts) for texts in documents])
    numbers = np.fromiter(chain.from_iterable(paragraphs), np.int64)
    side = Side(
        stems.words,
        np.bincount(stems.words.values, minlength=len(stems.numbers)).clip(1).astype(np.float64),
        np.append(0.0, np.cumsum(stems.lengths)),
        owners,
        np.array([_opening(text.lstrip()[:1]) for text in texts], np.int32),
        np.array([_ending(text.rstrip().rstrip(_CLOSERS)[-1:]) for text in texts], np.int32),
        np.append(numbers[1:] != numbers[:-1], False),
    )
    return side, Vocabulary(stems.numbers, stems.spellings)


@lru_cache(maxsize=4096)
def _opening(first: str) -> int:
    if first.isalpha():
        return int(Opening.SMALL if first.islower() else Opening.CAPITAL)
    return int(Opening.DIGIT if first.isdigit() else Opening.MARK)


@lru_cache(maxsize=4096)
def _ending(last: str) -> int:
    return int(Ending.WORD if last.isalnum() else _ENDINGS.get(anyascii(last).strip()[-1:], Ending.OTHER))
