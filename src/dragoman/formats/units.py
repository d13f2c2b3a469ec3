"""What every reader of translations yields."""

from typing import NamedTuple


class Original(NamedTuple):
    """A unit as a TMX file had it."""

    header: bytes  # the file's <header>, if it has one
    tu: bytes
    languages: tuple[str, ...]  # those with text
    variation: str  # the segments that plain texts do not tell: those with codes, and second variants
    rich: bool  # whether it holds more than texts, an id and dates


class Unit(NamedTuple):
    """One segment in several languages."""

    texts: dict[str, str]  # by normalised language tag
    origin: str = ""  # the file's name, after its folders if another input has that name too
    line: int = 0
    date: str = ""  # ISO 8601, where the file gives one
    context: str = ""  # the unit's own id or key, where the file gives one
    original: Original | None = None  # only if the reader was asked for it
