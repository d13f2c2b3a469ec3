"""Finds what lies on a stretch of text, without going through all that lies on the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from dragoman.engines.base import overlap
from dragoman.text.segments import Span

Item = TypeVar("Item")


class Overlaps(Generic[Item]):
    def __init__(self, items: Iterable[Item], span_of: Callable[[Item], Span]) -> None:
        self._items = list(items)
        self._spans = list(map(span_of, self._items))
        self._by_start = sorted(range(len(self._spans)), key=self._spans.__getitem__)
        self._starts = [self._spans[number].start for number in self._by_start]
        self._longest = max((end - start for start, end in self._spans), default=0)

    def on(self, span: Span) -> list[Item]:
        """In the order in which they were given."""
        first = bisect_right(self._starts, span.start - self._longest)
        near = self._by_start[first : bisect_left(self._starts, span.end)]
        return [self._items[number] for number in sorted(near) if overlap(self._spans[number], span)]
