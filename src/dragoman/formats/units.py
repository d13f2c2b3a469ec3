"""What every reader of translations yields."""

from typing import NamedTuple


class Unit(NamedTuple):
    """One segment in several languages."""

    texts: dict[str, str]  # by normalised language tag
    origin: str = ""  # the file's name, after its folders if another input has that name too
    line: int = 0
    date: str = ""  # ISO 8601, where the file gives one
    context: str = ""  # the unit's own id or key, where the file gives one
