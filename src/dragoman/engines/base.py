"""What every engine takes and gives."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from dragoman.text.segments import Segment


class Request(NamedTuple):
    segment: Segment
    source: str
    target: str
    n_best: int = 1
    explain: bool = False  # whether to fill in links, features and phrases


class Span(NamedTuple):
    """Characters, not tokens, since engines tokenise differently."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Link(NamedTuple):
    source: Span
    target: Span


class Phrase(NamedTuple):
    """One step of a translation, and what it added to the score and to each feature."""

    source: Span
    target: Span
    score: float
    features: dict[str, float]


class Translation(NamedTuple):
    text: str
    score: float
    engine: str  # where it came from
    links: Sequence[Link] = ()
    features: Mapping[str, float] = {}
    phrases: Sequence[Phrase] = ()


class Engine(Protocol):
    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """Each request's translations, best first; none where the engine abstains.

        A result never depends on the other requests. Several threads may call this at once.
        """
        ...
