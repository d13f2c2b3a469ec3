"""What every engine takes and gives."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from dragoman.combination.verdict import Slot, Voice
from dragoman.engines.hints import Hints
from dragoman.memory.matches import Context, Match
from dragoman.text.checks import Flag
from dragoman.text.segments import Link, Segment, Span
from dragoman.text.terms import Term


class Request(NamedTuple):
    segment: Segment
    source: str
    target: str
    n_best: int = 1
    explain: bool = False  # whether to fill in links, features and the rest of how it came about
    others: Mapping[str, str] = {}  # the same text in other languages
    terms: Sequence[Term] = ()  # in the order of the text
    context: Context = Context()
    matches: Sequence[Match] = ()  # close ones from the memory, the best first
    hints: Sequence[Hints] = ()


class Phrase(NamedTuple):
    """One step of a translation, and what it added to the score and to each feature."""

    source: Span
    target: Span
    score: float
    features: dict[str, float]


class Word(NamedTuple):
    span: Span
    confidence: float  # the chance that a post-editor keeps it


class Translation(NamedTuple):
    text: str
    score: float
    engine: str  # where it came from
    links: Sequence[Link] = ()
    features: Mapping[str, float] = {}
    phrases: Sequence[Phrase] = ()
    legs: Sequence["Translation"] = ()  # of a chain: into the pivot language, and out of it
    voices: Sequence[Voice] = ()  # of a consensus
    slots: Sequence[Slot] = ()  # its confusion network
    notes: Sequence[str] = ()  # what the user should know, such as that a voter failed
    flags: Sequence[Flag] = ()  # what the checks found
    terms: Sequence[Term] = ()  # that the glossary has in the source
    match: Match | None = None  # of the memory: the one that it is, or the closest that it drew on
    confidence: float | None = None  # the expected share of its words that need no edit
    words: Sequence[Word] = ()

    @property
    def doubtful(self) -> list[Span]:
        """The words that are at least twice as likely to be changed as kept."""
        return [word.span for word in self.words if word.confidence <= 1 / 3]


class Engine(Protocol):
    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        """Each request's translations, best first; none where the engine abstains.

        A result never depends on the other requests. Several threads may call this at once.
        """
        ...


def overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def among(
    requests: Sequence[Request],
    chosen: Callable[[Request], bool],
    translate: Callable[[Sequence[Request]], list[list[Translation]]],
) -> list[list[Translation]]:
    """Translates the chosen requests together, and abstains on the others."""
    some = list(filter(chosen, requests))
    results = iter(translate(some) if some else ())
    return [next(results) if chosen(request) else [] for request in requests]
