"""How alike two words are spelt, across scripts."""

import numpy as np
from anyascii import anyascii

from dragoman.kernels.jit import inline, kernel
from dragoman.kernels.machine import count_ones
from dragoman.kernels.ragged import Array

_LETTERS = 8
_SHORTEST = 4  # shorter words look alike by chance
_SPELLING = np.dtype(
    [("letters", "u1", _LETTERS), ("alphabet", "u4"), ("length", "i2"), ("number", "?")], align=True
)


def spellings(words: list[str]) -> Array:
    """The start of each word in Latin letters."""
    latin = np.array([anyascii(word).lower() for word in words], f"S{_LETTERS}")
    spelt = np.zeros(len(words), _SPELLING)
    letters = spelt["letters"] = latin.view(np.uint8).reshape(-1, _LETTERS)
    spelt["alphabet"] = np.bitwise_or.reduce((letters > 0) << (letters & 31).astype(np.uint32), axis=1)
    spelt["length"], spelt["number"] = np.strings.str_len(latin), np.strings.isdigit(latin)
    return spelt


@inline
def _common_letters(one: Array, other: Array, length: int) -> int:
    """The longest common subsequence, a bit for each letter of `one` (Hyyrö 2004)."""
    unmatched = (1 << _LETTERS) - 1
    for position in range(length):
        same = 0
        for place in range(_LETTERS):
            same |= (one[place] == other[position]) << place
        unmatched = (unmatched + (unmatched & same)) | (unmatched & ~same)
    return count_ones(~unmatched & (1 << _LETTERS) - 1)


@kernel
def compare(
    sources: Array, targets: Array, source_words: Array, target_words: Array, likeness: Array
) -> None:
    """For each pair, the share of the longer word that both have, or 0 where that means nothing."""
    for pair in range(len(likeness)):
        one, other = sources[source_words[pair]], targets[target_words[pair]]
        if min(one.length, other.length) < _SHORTEST:
            same = one.number and one.length == other.length
            likeness[pair] = same and _common_letters(one.letters, other.letters, other.length) == one.length
        elif count_ones(one.alphabet & other.alphabet) >= 2 or one.number:
            likeness[pair] = _common_letters(one.letters, other.letters, other.length) / max(
                one.length, other.length
            )
