"""Cuts a document's passages into the segments that a person edits, and puts their translations together."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from statistics import fmean
from typing import NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Passage, Rendering
from dragoman.markup.cells import Cells, Sentence
from dragoman.markup.stripping import stand_ins
from dragoman.memory.matches import Match
from dragoman.model.tag_rows import Row, Shape, content_of, mended, numbered, shifted, tags_of, tidy, words_of
from dragoman.text.characters import is_blank
from dragoman.text.checks import Flag
from dragoman.text.markup import Content, has_words
from dragoman.text.segments import Span, Tokeniser
from dragoman.text.sentences import sentences
from dragoman.text.terms import Term

MACHINE, REPEATED, EDITED, CONFIRMED = "machine", "repeated", "edited", "confirmed"
CHANGED = "this version reads the document differently from the one that cut it up; upload it again"


class Segment(NamedTuple):
    """A sentence, or several if a tag runs across them. Its spans count the text of a row without tags."""

    number: int
    passage: int
    extent: Span  # in its passage, where each character and each tag counts one
    place: str
    source: Row
    tags: Sequence[Shape]
    key: str = ""
    before: str = ""  # the sentence before it
    words: int = 0
    state: str = MACHINE
    target: Row = ()
    confidence: float | None = None
    doubtful: Sequence[Span] = ()
    flags: Sequence[Flag] = ()
    terms: Sequence[Term] = ()
    match: Match | None = None
    correction: int = 0  # the number of the one that it taught
    taught: str = ""  # the translation in that

    def content(self, row: Row) -> Content:
        return content_of(row, tags_of(self.tags))


def cut(passage: Passage, language: str, split: bool) -> Iterator[tuple[Span, Row, list[Shape]]]:
    """What lies between segments, such as spaces and line breaks, is part of none."""
    row, tags = numbered(passage.content)
    atoms, shapes = _atoms(row), list(map(Shape.of, tags))
    texts = [_text(atom, shapes) for atom in atoms]
    blank = [bool(text) and is_blank(text) for text in texts]
    cuts = _cuts(atoms, texts, blank, language) if split else ()
    for start, end in pairwise([0, *cuts, len(atoms)]):
        filled = [at for at in range(start, end) if not blank[at]]
        own = tidy(atoms[filled[0] : filled[-1] + 1]) if filled else []
        if has_words(content_of(own, tags)):
            numbers = [part for part in own if isinstance(part, int) and part > 0]
            source = shifted(own, 1 - min(numbers, default=1))
            yield Span(filled[0], filled[-1] + 1), source, [shapes[number - 1] for number in numbers]


def assembled(passage: Passage, segments: Sequence[Segment], target: Tokeniser) -> Rendering:
    row, tags = numbered(passage.content)
    atoms, parts = _atoms(row), list[str | int]()
    parts += atoms[: segments[0].extent.start] if segments else atoms
    for own, following in zip(segments, [*segments[1:], None], strict=False):
        original = tidy(atoms[own.extent.start : own.extent.end])
        shift = next((part - 1 for part in original if isinstance(part, int)), 0)
        if original != shifted(own.source, shift):
            raise DragomanError(CHANGED)
        # A draft that was left empty must not make its sentence vanish.
        chosen = own.source if own.state == EDITED and is_blank(words_of(own.target)) else own.target
        gap = tidy(atoms[own.extent.end : following.extent.start if following else None])
        parts += shifted(mended(chosen, own.source), shift)
        parts += _space_after(own, words_of(gap), target) if following and gap in ([], [" "]) else gap
    rated = [(own.confidence, own.words or 1) for own in segments if own.confidence is not None]
    return Rendering(
        content_of(parts, tags),
        [str(flag) for own in segments for flag in own.flags],
        fmean(*zip(*rated, strict=True)) if rated and len(rated) == len(segments) else None,
        [span.of(words_of(own.target)) for own in segments for span in own.doubtful],
        edited=any(own.state != MACHINE for own in segments),
        confirmed=all(own.state == CONFIRMED for own in segments),
    )


def _atoms(row: Row) -> Row:
    return [atom for part in row for atom in (part if isinstance(part, str) else [part])]


def _text(atom: str | int, shapes: Sequence[Shape]) -> str:
    """As the sentence splitter is to see it."""
    if isinstance(atom, str):
        return atom
    text = shapes[abs(atom) - 1].text
    return text if is_blank(text) else next(stand_ins(""))


def _cuts(atoms: Row, texts: Sequence[str], blank: Sequence[bool], language: str) -> Iterator[int]:
    """Between sentences and outside all pairs. A tag that touches a sentence stays with it."""
    closed = {-atom for atom in atoms if isinstance(atom, int) and atom < 0}
    steps = (isinstance(atom, int) and (atom in closed) - (atom < 0) for atom in atoms)
    depths, offsets = list(accumulate(steps, initial=0)), list(accumulate(map(len, texts), initial=0))
    for first, second in pairwise(sentences("".join(texts), language)):
        between = range(bisect_left(offsets, first.end), bisect_right(offsets, second.start))
        if free := [at for at in between if not depths[at]]:
            yield next((at for at in free if blank[at]), free[-1])


def _space_after(segment: Segment, gap: str, target: Tokeniser) -> str:
    """Scripts differ in whether there is one between sentences."""
    source, translation = words_of(segment.source), words_of(segment.target)
    sentence = Sentence(Span(0, len(source)), translation, ())
    return Cells(f"{source}{gap}x", [sentence], (), target).text[len(translation) : -1]
