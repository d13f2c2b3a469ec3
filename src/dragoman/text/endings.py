"""Words as a stem and an ending, which is all that we know of inflection."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations, takewhile
from unicodedata import normalize

Change = tuple[str, str]  # of one ending for another
SHORTEST_STEM, LONGEST_ENDING = 3, 3  # letters
_ACCENTS = {code: normalize("NFD", chr(code))[0] for code in range(0xC0, 0x3D0)}  # Latin and Greek


def cuts(word: str) -> Iterator[tuple[str, str]]:
    """Into a stem, which is the greater part, and an ending."""
    for at in range(max(len(word) - LONGEST_ENDING, SHORTEST_STEM, len(word) // 2 + 1), len(word) + 1):
        yield word[:at], word[at:]


def changes_among(meanings: Iterable[tuple[str, str]]) -> Iterator[tuple[Change, str, str]]:
    """Of words with their meanings: for each two with one stem, the change of ending and both meanings."""
    families = defaultdict(list)
    for word, meaning in meanings:
        for stem, ending in cuts(word):
            families[stem].append((ending, meaning))
    for family in families.values():
        for (ending, meaning), (other, other_meaning) in permutations(family, 2):
            if ending[:1] != other[:1]:  # or else they have a longer stem, under which they count
                yield (ending, other), meaning, other_meaning


def change_between(word: str, other: str) -> Change | None:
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
