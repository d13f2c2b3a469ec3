"""A translated paragraph in small parts, each of which knows where in the source it comes from."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from dragoman.text.segments import Link, Span, Token, Tokeniser

_DIGITS = re.compile(r"\d+")
_WIDE_STOP = re.compile("[。！？．][”’」』）]*$")
_ONE_SPACE = re.compile(r" \S")


class Sentence(NamedTuple):
    source: Span  # in its paragraph
    translation: str
    links: Sequence[Link]  # within the sentence


class Cell(NamedTuple):
    span: Span  # in the translation
    sources: list[Span]  # for a word with no link, its whole sentence
    linked: bool = True

    def share_in(self, start: int, end: int) -> float:
        """How much of its source lies in this stretch."""
        inside = sum(max(0, min(end, own.end) - max(start, own.start)) for own in self.sources)
        return inside / sum(own.end - own.start for own in self.sources)


class Cells:
    """What lies between the sentences is copied. A copy is cut at `edges`, and so is a word for a word."""

    def __init__(
        self, source: str, sentences: Sequence[Sentence], edges: Sequence[int], target: Tokeniser
    ) -> None:
        self.cells: list[Cell] = []
        self.exact: dict[int, int] = {}  # the offsets in the source that have one in the translation
        self._source, self._edges, self._length = source, edges, 0
        self._pieces: list[str] = []
        done = 0
        for sentence in sentences:
            if sentence.translation != sentence.source.of(source):
                self._copy(Span(done, sentence.source.start))
                self._translate(sentence, target.segment(sentence.translation).tokens if edges else [])
                done = self._space_after(sentence)
        self._copy(Span(done, len(source)))
        self.text = "".join(self._pieces)
        self._by_source = sorted((own, n) for n, cell in enumerate(self.cells) for own in cell.sources)
        self._reach = list(accumulate((own.end for own, _ in self._by_source), max))

    def fed_by(self, start: int, end: int) -> list[int]:
        """The cells that have a source in this stretch, in order."""
        near = self._by_source[bisect_right(self._reach, start) : bisect_left(self._by_source, ((end,),))]
        return sorted({number for own, number in near if own.end > start})

    def linked_to(self, start: int, end: int) -> list[int]:
        return [number for number in self.fed_by(start, end) if self.cells[number].linked]

    def _copy(self, span: Span) -> None:
        shift = self._length - span.start
        self.exact |= {edge: edge + shift for edge in (span.start, *self._within(span), span.end)}
        if span.start < span.end:
            self.cells += self._cut(Cell(Span(span.start + shift, span.end + shift), [span]))
        self._write(span.of(self._source))

    def _translate(self, sentence: Sentence, tokens: Sequence[Token]) -> None:
        origin = sentence.source.start
        starts, ends = [token.start for token in tokens], [token.end for token in tokens]
        sources: list[set[Span]] = [set() for _ in tokens]
        for source, target in sentence.links:
            for number in range(bisect_right(ends, target.start), bisect_left(starts, target.end)):
                sources[number].add(Span(source.start + origin, source.end + origin))
        uses = Counter(span for own in sources for span in own)
        for token, own in zip(tokens, map(sorted, sources), strict=True):
            cell = Cell(
                Span(token.start + self._length, token.end + self._length),
                own or [sentence.source],
                bool(own),
            )
            self.cells += self._cut(cell, token.text) if len(own) == 1 and uses[own[0]] == 1 else [cell]
        self._write(sentence.translation)

    def _space_after(self, sentence: Sentence) -> int:
        """Chinese and Japanese have none between sentences. Gives where the source goes on."""
        end = sentence.source.end
        had_wide, has_wide = (
            _WIDE_STOP.search(own[-4:]) for own in (sentence.source.of(self._source), sentence.translation)
        )
        if has_wide and not had_wide and _ONE_SPACE.match(self._source, end):
            self.exact[end] = self._length
            return end + 1
        if had_wide and not has_wide and self._source[end : end + 1].strip():
            self._write(" ")
        return end

    def _cut(self, cell: Cell, word: str | None = None) -> Iterator[Cell]:
        """In proportion, which for a copy is exactly."""
        (start, end), source = cell.span, cell.sources[0]
        edges = [source.start, *self._within(source), source.end]
        places = [
            start + round((edge - source.start) * (end - start) / (source.end - source.start))
            for edge in edges
        ]
        if len(edges) == 3 and self._source[source.start : edges[1]].isdecimal() and word is not None:
            # The raised ending of 1st goes on that of 1er, and on no part of "erste".
            places[1] = start + (digits.end() if (digits := _DIGITS.match(word)) else len(word))
        for span, own in zip(pairwise(places), pairwise(edges), strict=True):
            if span[0] < span[1]:
                yield Cell(Span(*span), [Span(*own)])

    def _within(self, span: Span) -> Sequence[int]:
        return self._edges[bisect_right(self._edges, span.start) : bisect_left(self._edges, span.end)]

    def _write(self, text: str) -> None:
        self._pieces.append(text)
        self._length += len(text)
