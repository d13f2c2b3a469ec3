"""What every reader of translations yields."""

from enum import IntEnum
from typing import NamedTuple


class Original(NamedTuple):
    """A unit as a TMX file had it."""

    header: bytes  # the file's <header>, if it has one
    tu: bytes
    languages: tuple[str, ...]  # those with text
    variation: str  # the segments that plain texts do not tell: those with codes, and second variants
    rich: bool  # whether it holds more than texts, an id and dates


class Made(IntEnum):
    """How a unit's texts came to be translations of each other."""

    BY_HAND = 0
    BY_ALIGNMENT = 1  # people translated the documents, and the sentence aligner paired these parts
    BY_MACHINE = 2  # or its file marks it as unchecked


class Unit(NamedTuple):
    """One segment in several languages."""

    texts: dict[str, str]  # by normalised language tag
    origin: str = ""  # the file's name, after its folders if another input has that name too
    line: int = 0
    date: str = ""  # ISO 8601, where the file gives one
    context: str = ""  # the unit's own id or key, where the file gives one
    original: Original | None = None  # only if the reader was asked for it
    made: Made = Made.BY_HAND
