"""A combined translation, and how it came about."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dragoman.text.segments import Span


class Voice(NamedTuple):
    """One system's part in a vote."""

    name: str
    text: str  # its first choice
    weight: float  # 0 if it abstains
    flaws: Sequence[str]
    pivot: str = ""  # the text in between, if it went through a pivot language


class Slot(NamedTuple):
    """One column of a confusion network. "" is the empty word."""

    words: Sequence[str]  # by system
    votes: Mapping[str, float]  # the most first
    chosen: str


class Piece(NamedTuple):
    """A stretch of the result, and where one of the translations has it."""

    span: Span
    donor: str
    donor_span: Span


class Verdict(NamedTuple):
    text: str
    score: float
    method: str
    # The rest is filled in on request.
    features: Mapping[str, float] = {}
    voices: Sequence[Voice] = ()
    slots: Sequence[Slot] = ()
    pieces: Sequence[Piece] = ()
