"""Takes the tags out of a text, so that they cannot change its translation."""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from dragoman.text.characters import is_blank
from dragoman.text.inline import parse_inline
from dragoman.text.markup import Content, Tag, text_of

STAND_IN = re.compile(r"\[X[0-9]+X\]|(?<![0-9])7[3-9][0-9](?![0-9])")
_NUMERALS = range(731, 800)  # too large to be spelt out, and too small to have separators
# Beside these, a numeral would be read as part of a word or of a longer number.
_JOINS = re.compile(r"\w|[.,:/'-][\w\]]|\s[0-9]")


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
    stripper = _Stripper(text_of(content))
    marks = stripper.read(content)
    return Stripped("".join(stripper.pieces), marks)


def untagged(text: str) -> str:
    """A line without the tags that are written in it."""
    return strip(parse_inline(text)).text if "<" in text else text


class _Stripper:
    def __init__(self, whole: str) -> None:
        self.pieces: list[str] = []
        self._whole, self._read, self._length = whole, 0, 0
        self._names = stand_ins(whole)
        self._numerals = (numeral for numeral in map(str, _NUMERALS) if numeral not in whole)

    def read(self, content: Content) -> list[Mark]:
        marks: list[Mark] = []
        for part in content:
            if isinstance(part, Tag):
                marks.append(self._mark(part))
                continue
            self._read += len(part)
            if part.startswith(" ") and marks and marks[-1].start == self._length and self._ends_in_space():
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
        stand_in = "" if text and is_blank(text) else self._stand_in(tag, text)
        self._add(stand_in or text)
        self._read += len(text)
        return Mark(tag, start, self._length, [], stand_in)

    def _stand_in(self, tag: Tag, text: str) -> str:
        """A number for a number, since the model knows where those go: Page 731 of 732."""
        before = "".join(self.pieces[-2:])[-2:][::-1]
        apart = not _JOINS.match(before) and not _JOINS.match(self._whole, self._read + len(text))
        return (apart and (tag.counts or text.isdecimal()) and next(self._numerals, "")) or next(self._names)

    def _add(self, text: str) -> None:
        if text:
            self.pieces.append(text)
            self._length += len(text)

    def _ends_in_space(self) -> bool:
        return bool(self.pieces) and self.pieces[-1].endswith(" ")
