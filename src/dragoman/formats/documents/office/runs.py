"""A paragraph's runs as text with tags, and back.

A paragraph is read as a flat list of pieces, each of which knows its formatting and what it lies within.
The commonest formatting is the base; other formatting, and whatever holds runs, makes paired tags.
"""

from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from lxml.etree import _Element as Element

from dragoman.text.markup import Content, Tag, joined, text_of


class Piece(NamedTuple):
    text: str  # of a fixed piece, what it shows
    look: Hashable  # equal where the formatting is
    run: Element | None  # that it was read from
    node: Any = None  # whatever else its format needs to write it again
    fixed: bool = False  # whether it is written as it was read
    within: tuple[Hashable, ...] = ()  # links, tracked insertions and the like, the outermost first
    parts: Sequence["Piece"] = ()  # if it stands for several


class Brackets:
    """Something to lie within that is no element, but pieces before and after."""

    def __init__(self, opening: Sequence[Piece], closing: Sequence[Piece]) -> None:
        self.opening, self.closing = opening, closing


class _Code(NamedTuple):
    before: Sequence[Piece] = ()
    model: Piece | None = None  # for the text directly inside the tag
    after: Sequence[Piece] = ()


class Runs:
    """`content` leaves out the tags at its edges and around all of it, so that those stay where they are."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        self._codes: list[_Code] = []
        self._whole: Content = []
        if any(not piece.fixed for piece in pieces):
            self._model = _commonest(pieces, 0)
            self._whole = self._level(pieces, self._model)
        self.content = _core(self._whole)

    def pieces(self, translation: Content) -> list[Piece]:
        """The whole paragraph, with `translation` in the place of `content`."""
        return list(_spread(self._flat(_with_core(self._whole, translation), self._model)))

    def _level(self, pieces: Sequence[Piece], base: Piece) -> Content:
        depth = len(base.within)
        content: list[str | Tag] = []
        for holder, group in groupby(pieces, lambda piece: piece.within[depth : depth + 1]):
            if holder:
                content.append(self._held(list(group), depth + 1))
                continue
            for span in _spans(group):
                parts = [self._kept(piece) if piece.fixed else piece.text for piece in span]
                plain = span[0].fixed or span[0].look == base.look
                content += parts if plain else [self._tag(_Code(model=span[0]), joined(parts))]
        return joined(content)

    def _held(self, pieces: Sequence[Piece], depth: int) -> Tag:
        if all(piece.fixed for piece in pieces):
            return self._kept(bundle(pieces))
        model = _commonest(pieces, depth)
        if isinstance(holder := model.within[-1], Brackets):
            code = _Code(holder.opening, model, holder.closing)
        else:
            code = _Code([model._replace(text="")], model)  # so that it is written even if left empty
        return self._tag(code, self._level(pieces, model))

    def _kept(self, piece: Piece) -> Tag:
        return self._tag(_Code([piece]), [piece.text] if piece.text else (), kept=bool(piece.text))

    def _tag(self, code: _Code, content: Content, kept: bool = False) -> Tag:
        self._codes.append(code)
        return Tag(len(self._codes) - 1, content, kept)

    def _flat(self, content: Content, model: Piece) -> Iterator[Piece]:
        for part in content:
            if isinstance(part, str):
                yield Piece(part, model.look, model.run, within=model.within)
                continue
            code = self._codes[part.code]
            yield from code.before
            if code.model:
                yield from self._flat(part.content, code.model)
            yield from code.after


def look_of(properties: Element | None, ignored: Container[str] = ()) -> Hashable:
    """A run's formatting, but for the attributes with these names."""
    if properties is None:
        return ()
    own = [(name, value) for name, value in properties.items() if name not in ignored]
    return (*sorted(own), *((part.tag, *part.items()) for part in properties.iterdescendants()))


def bundle(pieces: Sequence[Piece], text: str | None = None) -> Piece:
    """One fixed piece for several."""
    shown = "".join(piece.text for piece in pieces) if text is None else text
    return Piece(shown, None, None, fixed=True, within=common_holders(pieces), parts=pieces)


def common_holders(pieces: Sequence[Piece]) -> tuple[Hashable, ...]:
    """Of pieces that follow one another."""
    return pieces[0].within[: shared_length(pieces[0].within, pieces[-1].within)]


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Of the start that both have."""
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a is not b)
    return next(differences, min(len(first), len(second)))


def _spread(pieces: Iterable[Piece]) -> Iterator[Piece]:
    for piece in pieces:
        if piece.parts:
            yield from _spread(piece.parts)
        else:
            yield piece


def _commonest(pieces: Sequence[Piece], depth: int) -> Piece:
    """A model for the text at this depth, by the text that is there if there is any."""
    free = [piece for piece in pieces if not piece.fixed]
    candidates = [piece for piece in free if len(piece.within) == depth] or free
    lengths: dict[Hashable, int] = {}
    for piece in candidates:
        lengths[piece.look] = lengths.get(piece.look, 0) + len(piece.text.strip())
    look = max(lengths, key=lengths.__getitem__)
    model = next(piece for piece in candidates if piece.look == look)
    return model._replace(within=model.within[:depth])


def _spans(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    """Stretches of text with one look, with the fixed pieces inside them; and the fixed pieces between."""
    span: list[Piece] = []
    waiting: list[Piece] = []
    for piece in pieces:
        if piece.fixed:
            waiting.append(piece)
            continue
        if span and piece.look == span[0].look:
            span += waiting
        else:
            yield from filter(None, (span, waiting))
            span = []
        span.append(piece)
        waiting = []
    yield from filter(None, (span, waiting))


def _middle(content: Content) -> tuple[int, int, Tag | None]:
    """Where the text starts and ends, and the paired tag that holds all of it if there is one."""
    shown = [at for at, part in enumerate(content) if isinstance(part, str) or text_of(part.content).strip()]
    if not shown:
        return 0, 0, None
    first = content[shown[0]]
    wrapper = first if len(shown) == 1 and isinstance(first, Tag) and not first.kept else None
    return shown[0], shown[-1] + 1, wrapper


def _core(content: Content) -> Content:
    start, end, wrapper = _middle(content)
    return _core(wrapper.content) if wrapper else content[start:end]


def _with_core(content: Content, core: Content) -> Content:
    start, end, wrapper = _middle(content)
    middle = [wrapper._replace(content=_with_core(wrapper.content, core))] if wrapper else core
    return [*content[:start], *middle, *content[end:]]
