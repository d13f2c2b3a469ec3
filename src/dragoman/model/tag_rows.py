"""Tagged text as a flat row, in which a person can move the tags, and back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dragoman.text.markup import Content, Tag, joined, text_of

Row = Sequence[str | int]
"""Texts and tags. Tags are numbered from 1 as they open in the source; 2 opens a pair, and -2 closes it."""


class Shape(NamedTuple):
    """What there is to know of a tag without its file."""

    paired: bool = False
    text: str = ""  # that it stands for, such as a variable or a line break
    kept: bool = False
    counts: bool = False

    @classmethod
    def of(cls, tag: Tag) -> "Shape":
        paired = bool(tag.content) and not tag.kept
        return cls(paired, "" if paired else text_of(tag.content), tag.kept, tag.counts)


def numbered(content: Content) -> tuple[Row, list[Tag]]:
    """Its row, and its tags by their numbers."""
    tags: list[Tag] = []

    def walk(content: Content) -> Iterator[str | int]:
        for part in content:
            if isinstance(part, str):
                yield part
                continue
            tags.append(part)
            yield (number := len(tags))
            if Shape.of(part).paired:
                yield from (*walk(part.content), -number)

    return tidy(walk(content)), tags


def tags_of(shapes: Sequence[Shape]) -> list[Tag]:
    """Tags whose codes are their numbers."""
    return [
        Tag(number, [own.text] if own.text or own.paired else (), own.kept, own.counts)
        for number, own in enumerate(shapes, 1)
    ]


def row_of(content: Content, shapes: Sequence[Shape]) -> Iterator[str | int]:
    """Of content that has the `tags_of` these shapes."""
    for part in content:
        yield part if isinstance(part, str) else part.code
        if isinstance(part, Tag) and shapes[part.code - 1].paired:
            yield from (*row_of(part.content, shapes), -part.code)


def content_of(row: Row, tags: Sequence[Tag]) -> Content:
    """Of a row that is well nested."""
    levels: list[list[str | Tag]] = [[]]
    for part in row:
        if isinstance(part, str):
            levels[-1].append(part)
        elif part < 0:
            inner = joined(levels.pop())
            levels[-1].append(tags[-part - 1]._replace(content=inner))
        elif Shape.of(tags[part - 1]).paired:
            levels.append([])
        else:
            levels[-1].append(tags[part - 1])
    return joined(levels[0])


def mended(row: Row, source: Row) -> Row:
    """With each of the source's tags once, inside the same pair. A stray one goes to the end of that."""
    pairs = {-part for part in source if isinstance(part, int) and part < 0}
    waiting, inside, result = _children(source, pairs), [0], list[str | int]()

    def add(number: int) -> None:
        del waiting[inside[-1]][number]
        result.append(number)
        inside.extend([number] * (number in pairs))

    def close(number: int) -> None:
        while number in inside:
            if strays := waiting[inside[-1]]:
                add(next(iter(strays)))
            elif closed := inside.pop():
                result.append(-closed)

    for part in row:
        if isinstance(part, str):
            result.append(part)
        elif part < 0:
            close(-part)
        elif part in waiting[inside[-1]]:
            add(part)
    close(0)
    return tidy(result)


def fault_in(row: Row, source: Row) -> str:
    """What keeps its tags from being written as they stand, if anything."""
    given, wanted = (Counter(part for part in own if isinstance(part, int)) for own in (row, source))
    if missing := wanted - given:
        return f"tag {abs(next(iter(missing)))} is missing; place it"
    if extra := given - wanted:
        return f"tag {abs(next(iter(extra)))} is there more often than in the source; remove it"
    for ours, sound in zip(tidy(row), mended(row, source), strict=False):
        if ours != sound:
            number = abs(next(part for part in (ours, sound) if isinstance(part, int)))
            return f"tag {number} is out of place; open it before it closes, and nest it as in the source"
    return ""


def tidy(parts: Iterable[str | int]) -> Row:
    """With no empty text, and no two texts side by side."""
    row: list[str | int] = []
    for is_text, run in groupby((part for part in parts if part != ""), lambda part: isinstance(part, str)):
        own = list(run)
        row += ["".join(map(str, own))] if is_text else own
    return row


def shifted(row: Row, by: int) -> Row:
    return [part if isinstance(part, str) else part + by if part > 0 else part - by for part in row]


def words_of(row: Row) -> str:
    return "".join(part for part in row if isinstance(part, str))


def _children(source: Row, pairs: set[int]) -> dict[int, dict[int, None]]:
    """The tags directly inside each pair, in order; 0 is the whole."""
    children: dict[int, dict[int, None]] = {number: {} for number in (0, *pairs)}
    inside = [0]
    for part in source:
        if isinstance(part, int) and part < 0:
            inside.pop()
        elif isinstance(part, int):
            children[inside[-1]][part] = None
            inside.extend([part] * (part in pairs))
    return children
