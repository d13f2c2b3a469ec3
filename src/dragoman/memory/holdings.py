"""What the memory of one pair is made of: the training segments, and the corrections."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from dragoman.kernels.ragged import Array
from dragoman.memory.matches import Context
from dragoman.memory.shelf import Shelf


class Entry(NamedTuple):
    """A stored pair, with any inline tags."""

    source: str
    target: str
    origin: str
    date: str = ""
    context: Context = Context()
    correction: int = 0
    doubt: str = ""


class Holding(Protocol):
    @property
    def shelf(self) -> Shelf: ...

    @property
    def usable(self) -> Array:
        """By row."""
        ...

    def entries(self, rows: Array) -> Sequence[Entry]: ...
