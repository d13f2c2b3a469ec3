"""Words as a stem and an ending, which is all that we know of inflection."""

from collections.abc import Iterator
from itertools import takewhile
from unicodedata import normalize

SHORTEST_STEM, LONGEST_ENDING = 3, 3  # letters
_ACCENTS = {code: normalize("NFD", chr(code))[0] for code in range(0xC0, 0x3D0)}  # Latin and Greek


def cuts(word: str) -> Iterator[tuple[str, str]]:
    """Into a stem, which is the greater part, and an ending."""
    for at in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM, len(word) // 2 + 1), len(word) + 1):
        yield word[:at], word[at:]


def change_between(word: str, other: str) -> tuple[str, str] | None:
    """The two endings, if the words have a stem in common, give or take an accent: Blatt, Blätter."""
    shared = shared_letters(unaccented(word), unaccented(other))
    endings = word[shared:], other[shared:]
    akin = shared >= SHORTEST_STEM and max(map(len, endings)) <= LONGEST_ENDING
    return endings if akin or word == other else None


def shared_letters(word: str, other: str) -> int:
    """At their start."""
    return sum(takewhile(bool, map(str.__eq__, word, other)))


def unaccented(word: str) -> str:
    return word if word.isascii() else word.translate(_ACCENTS)
