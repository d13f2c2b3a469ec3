"""Takes the tags out of a text, so that they cannot change its translation."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from dragoman.text.characters import is_blank
from dragoman.text.inline import parse_inline
from dragoman.text.markup import Content, Tag, text_of

STAND_IN = re.compile(r"\[X[0-9]+X\]")


class Mark(NamedTuple):
    """Where a tag was."""

    tag: Tag
    start: int
    end: int
    inner: list["Mark"]
    stand_in: str = ""  # the placeholder that is in the text for a kept tag
    spaced: bool = False  # whether a space after it went too, as there is one before it

    def family(self) -> Iterator["Mark"]:
        yield self
        for mark in self.inner:
            yield from mark.family()


class Stripped(NamedTuple):
    text: str
    marks: list[Mark]


def stand_ins(text: str) -> Iterator[str]:
    """Placeholders that the text does not have."""
    used = set(STAND_IN.findall(text.upper()))
    return (name for number in count(1) if (name := f"[X{number}X]") not in used)


def strip(content: Content) -> Stripped:
    stripper = _Stripper(stand_ins(text_of(content)))
    marks = stripper.read(content)
    return Stripped("".join(stripper.pieces), marks)


def untagged(text: str) -> str:
    """A line without the tags that are written in it."""
    return strip(parse_inline(text)).text if "<" in text else text


class _Stripper:
    def __init__(self, names: Iterator[str]) -> None:
        self.pieces: list[str] = []
        self._names, self._length = names, 0

    def read(self, content: Content) -> list[Mark]:
        marks: list[Mark] = []
        for part in content:
            if isinstance(part, Tag):
                marks.append(self._mark(part))
            elif part.startswith(" ") and marks and marks[-1].start == self._length and self._ends_in_space():
                marks[-1] = marks[-1]._replace(spaced=True)
                self._add(part[1:])
            else:
                self._add(part)
        return marks

    def _mark(self, tag: Tag) -> Mark:
        start = self._length
        if not tag.kept:
            inner = self.read(tag.content)
            return Mark(tag, start, self._length, inner)
        text = text_of(tag.content)
        stand_in = "" if text and is_blank(text) else next(self._names)
        self._add(stand_in or text)
        return Mark(tag, start, self._length, [], stand_in)

    def _add(self, text: str) -> None:
        if text:
            self.pieces.append(text)
            self._length += len(text)

    def _ends_in_space(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].endswith(" ")
