"""Wordings that a translation must have, and finding them in a text."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import regex

from dragoman.text.characters import SPACES, UNSPACED_SCRIPTS
from dragoman.text.segments import Span

# A character for a character, so that offsets hold.
_ALIKE = str.maketrans(
    dict.fromkeys(SPACES, " ")
    | dict.fromkeys("’ʼ", "'")
    | dict.fromkeys("\u2010\u2011", "-")
    | {"İ": "i", "ς": "σ"}
)
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED_SCRIPTS}]]"
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}", regex.V1)


class Term(NamedTuple):
    """Some whole tokens of a source, and what they must become."""

    span: Span
    wording: str
    variants: Sequence[str] = ()  # other inflections, for where the corpus shows that the context wants one
    elsewhere: Mapping[str, str] = {}  # its wording in other languages, for pivots and other sources
    verbatim: bool = False  # whether even its letter case must stay
    inflected: bool = False  # whether the source is; the glossary then names no form, so any variant will do


def folded(text: str) -> str:
    """As long as the text, and alike for any letter case, apostrophe, hyphen or space."""
    return (
        text.lower()
        if text.isascii() and text.isprintable()
        else text.translate(_ALIKE).lower().replace("ς", "σ")
    )


def key_of(text: str) -> str:
    """As `folded`, also for any normal form and run of spaces."""
    return " ".join(folded(unicodedata.normalize("NFC", text.replace("\xad", ""))).split())


def is_inside_word(text: str, offset: int) -> bool:
    return bool(_INSIDE_WORD.match(text, offset))


def occurrences(wording: str, text: str) -> Iterator[Span]:
    """As whole words, in any letter case."""
    wanted, searched = folded(wording), folded(text)
    start = searched.find(wanted)
    while start >= 0:
        if not is_inside_word(text, start) and not is_inside_word(text, start + len(wanted)):
            yield Span(start, start + len(wanted))
        start = searched.find(wanted, start + 1)


def locate(terms: Sequence[Term], text: str) -> list[Span | None]:
    """A place of its own for each term in a translation. The longest choose first."""
    places: list[Span | None] = [None] * len(terms)
    taken = bytearray(len(text))
    found: dict[str, Iterator[Span]] = {}
    for number, term in sorted(enumerate(terms), key=lambda entry: -len(entry[1].wording)):
        spans = (
            span
            for form in (term.wording, *term.variants)
            for span in found.setdefault(form, occurrences(form, text))
        )
        if span := next((span for span in spans if not any(taken[span.start : span.end])), None):
            places[number], taken[span.start : span.end] = span, b"\1" * (span.end - span.start)
    return places


def missing(terms: Sequence[Term], text: str) -> list[Term]:
    return (
        [term for term, place in zip(terms, locate(terms, text), strict=True) if not place] if terms else []
    )


def moved(terms: Sequence[Term], wordings: Sequence[str], text: str) -> list[Term]:
    """The terms, at where another text has these wordings of them. Those that it lacks are left out."""
    places = locate([Term(term.span, wording) for term, wording in zip(terms, wordings, strict=True)], text)
    return sorted(term._replace(span=place) for term, place in zip(terms, places, strict=True) if place)
