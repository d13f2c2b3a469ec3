"""Puts each tag back, once and well nested, on the words that its own words became."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dragoman.markup.cells import Cell, Cells, Sentence
from dragoman.markup.stripping import STAND_IN, Mark, Stripped
from dragoman.text.markup import Content, Tag, has_words, joined, text_of
from dragoman.text.protected import NAMELESS
from dragoman.text.segments import Span, Tokeniser

_ENDING = re.compile(r"\d[^\W\d_]{1,3}")
_STAND_IN_WEIGHT = 100  # it is a tag itself, so it should be inside its own parents and no others
_UNLINKED = 0.01  # what a word with no link adds to a tag around its sentence, and costs any other
_LOOKED_AT = 200  # characters of the source beside a lone tag, in which to find a linked word


class Placed(NamedTuple):
    content: Content
    bereft: list[Span]  # the words of the tags that found none of their own


def place(stripped: Stripped, sentences: Sequence[Sentence], target: Tokeniser) -> Placed:
    placer = _Placer(stripped, sentences, target)
    return Placed(placer.fill(stripped.marks, Span(0, len(placer.text))), placer.bereft)


class _Placer:
    def __init__(self, stripped: Stripped, sentences: Sequence[Sentence], target: Tokeniser) -> None:
        marks = [own for mark in stripped.marks for own in mark.family()]
        edges = sorted({edge for mark in marks for edge in (mark.start, mark.end)})
        self._source, self._cells = stripped.text, Cells(stripped.text, sentences, edges, target)
        self.text, self.bereft = self._cells.text, list[Span]()
        names = {mark.stand_in for mark in marks}
        self._stand_ins = {
            found[0]: Span(*found.span()) for found in STAND_IN.finditer(self.text) if found[0] in names
        }
        # A program fills in %s and %s by their order.
        nameless = [
            m.stand_in
            for m in marks
            if m.stand_in in self._stand_ins and NAMELESS.fullmatch(text_of(m.tag.content))
        ]
        self._stand_ins |= dict(
            zip(nameless, sorted(map(self._stand_ins.__getitem__, nameless)), strict=True)
        )
        self._starts = [cell.span.start for cell in self._cells.cells]

    def fill(self, marks: Sequence[Mark], room: Span) -> Content:
        """The text in `room`, with these siblings in it."""
        spans = self._share_out(marks, room)
        parts: list[str | Tag] = []
        done = room.start
        for span, number in sorted((span, number) for number, span in spans.items()):
            parts += [self._bare(done, span.start), *self._tagged(marks[number], span)]
            done = span.end
        return joined([*parts, self._bare(done, room.end)])

    def _share_out(self, marks: Sequence[Mark], room: Span) -> dict[int, Span]:
        """Short tags choose first, since a long one can spare a word."""
        spans: dict[int, Span] = {}
        free = _Room(room)
        by_need = sorted(enumerate(marks), key=lambda own: (not own[1].tag.kept, own[1].end - own[1].start))
        for find in (self._own_words, self._spare_word, self._neighbour, self._own_space):
            for number, mark in by_need:
                if number not in spans and mark.start < mark.end and (span := find(mark, free)):
                    spans[number] = free.take(span)
        # Ends of ranges and note references must keep their order.
        earliest = room.start
        for number, mark in enumerate(marks):
            if number not in spans:
                at = free.edge_near(max(self._anchor(mark), earliest), self._leans_left(mark))
                spans[number] = Span(at, at)
                earliest = at if mark.start == mark.end else earliest
        return spans

    def _own_words(self, mark: Mark, free: "_Room") -> Span | None:
        """The free run of cells that has most of the tag's words and fewest others."""
        if mark.stand_in:
            span = self._stand_ins.get(mark.stand_in)
            return span if span and free.has(span) else None
        fed, cells = self._cells.fed_by(mark.start, mark.end), self._cells.cells
        best, most, first, total = None, -float("inf"), 0, 0.0
        for cell in cells[fed[0] : fed[-1] + 1] if fed else ():
            share = cell.share_in(mark.start, mark.end)
            if not free.has(cell.span):
                total = 0
                continue
            gain = (share - 0.4 if share else -0.6) if cell.linked else _UNLINKED * (1 if share == 1 else -1)
            gain *= _STAND_IN_WEIGHT if cell.span.of(self.text) in self._stand_ins else 1
            first, total = (first, total + gain) if total > 0 else (cell.span.start, gain)
            if total > most and (share == 1 or (share and cell.linked)):
                best, most = Span(first, cell.span.end), total
        return best

    def _spare_word(self, mark: Mark, free: "_Room") -> Span | None:
        """Words with no link, side by side in both texts, are likely to belong together."""
        return next((cell.span for cell in self._free_words_beside(mark, free, 0) if not cell.linked), None)

    def _neighbour(self, mark: Mark, free: "_Room") -> Span | None:
        """A link must have something to click on. The longer neighbour is the likelier to be a compound."""
        spans = (cell.span for cell in self._free_words_beside(mark, free, 1))
        if span := max(spans, key=lambda span: span.end - span.start, default=None):
            self._note_loss(mark)
        return span

    def _free_words_beside(self, mark: Mark, free: "_Room", step: int) -> Iterator[Cell]:
        """Those between the translations of the words on its two sides, or with a step, those themselves."""
        if mark.tag.kept or not has_words(mark.tag.content) or self._ends_a_number(mark):
            return
        after, before = (bisect_left(self._starts, self._beside(mark, left)) for left in (True, False))
        for number in (after - step, before - 1 + step):
            for cell in self._cells.cells[max(number, 0) : number + 1]:
                if free.has(cell.span) and cell.span.of(self.text)[0].isalnum():
                    yield cell

    def _ends_a_number(self, mark: Mark) -> bool:
        """As in 1st, which other languages may well write without."""
        return mark.start > 0 and bool(_ENDING.fullmatch(self._source, mark.start - 1, mark.end))

    def _note_loss(self, mark: Mark) -> None:
        self.bereft.append(Span(mark.start, mark.start + len(self._source[mark.start : mark.end].rstrip())))

    def _own_space(self, mark: Mark, free: "_Room") -> Span | None:
        """For a tag around white space: the space after the word before it, as far in as in the source."""
        if mark.tag.kept or not self._source[mark.start : mark.end].isspace():
            return None
        before = self._source[max(mark.start - _LOOKED_AT, 0) : mark.start]
        start, lead = self._beside(mark, left=True), len(before) - len(before.rstrip())
        spans = (Span(start + skip, start + skip + mark.end - mark.start) for skip in (lead, 0))
        return next((span for span in spans if span.of(self.text).isspace() and free.has(span)), None)

    def _anchor(self, mark: Mark) -> int:
        if (exact := self._cells.exact.get(mark.start)) is not None:
            return exact
        return self._beside(mark, self._leans_left(mark))

    def _leans_left(self, mark: Mark) -> bool:
        """Whether it is attached to the word before it."""
        touches = mark.start == mark.end and not self._source[mark.start - 1 : mark.start].isspace()
        return touches or self._ends_a_number(mark)

    def _beside(self, mark: Mark, left: bool) -> int:
        """After the translation of the nearest linked word on its left, or before that on its right."""
        cells, exact = self._cells.cells, self._cells.exact
        for step in range(_LOOKED_AT):
            at = mark.start - 1 - step if left else mark.end + step
            if (edge := exact.get(at + left)) is not None:
                return edge
            if linked := self._cells.linked_to(at, at + 1):
                return cells[linked[-1]].span.end if left else cells[linked[0]].span.start
        return round(mark.start / len(self._source) * len(self.text))

    def _tagged(self, mark: Mark, span: Span) -> list[str | Tag]:
        tag, lone = mark.tag, span.start == span.end
        if not tag.kept and tag.content:
            tag = tag._replace(content=self.fill(mark.inner, span))
            if lone and has_words(mark.tag.content) and not self._ends_a_number(mark):
                self._note_loss(mark)
        if not mark.spaced and not (lone and mark.stand_in):
            return [tag]
        return [tag, " "] if self.text[span.start - 1 : span.start] in ("", " ") else [" ", tag]

    def _bare(self, start: int, end: int) -> str:
        """Without the stand-ins that an engine has doubled or misplaced."""
        text = self.text[start:end]
        return (
            STAND_IN.sub(lambda found: found[0] * (found[0] not in self._stand_ins), text)
            if self._stand_ins
            else text
        )


class _Room:
    """A stretch of the translation, and the parts of it that tags have taken."""

    def __init__(self, whole: Span) -> None:
        self._whole, self._taken = whole, list[Span]()

    def has(self, span: Span) -> bool:
        before = bisect_left(self._taken, (span.end,))
        clear = not before or self._taken[before - 1].end <= span.start
        return clear and self._whole.start <= span.start and span.end <= self._whole.end

    def take(self, span: Span) -> Span:
        self._taken.insert(bisect_left(self._taken, span), span)
        return span

    def edge_near(self, offset: int, after: bool) -> int:
        """The offset, or if that is inside a part, that part's end or start."""
        offset = min(max(offset, self._whole.start), self._whole.end)
        before = bisect_left(self._taken, (offset,))
        around = self._taken[before - 1] if before else None
        return offset if not around or around.end <= offset else around.end if after else around.start
