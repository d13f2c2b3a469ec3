"""Any engine, on lines with tags such as <b> written in them."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import partial

from dragoman.engines.base import Engine, Request, Translation
from dragoman.markup.cells import Sentence
from dragoman.markup.placing import Placed, place
from dragoman.markup.stripping import Stripped, strip, untagged
from dragoman.memory.matches import Match
from dragoman.text.checks import Flag, tag_flags
from dragoman.text.inline import parse_inline, write_inline
from dragoman.text.markup import Content, Tag, unpaired
from dragoman.text.segments import Link, Span, Tokeniser


class TaggedEngine:
    """The engine never sees the tags, so they cannot change its wording."""

    def __init__(self, engine: Engine, source: Tokeniser, target: Tokeniser) -> None:
        self._engine, self._source, self._target = engine, source, target

    def translate(self, requests: Sequence[Request]) -> list[list[Translation]]:
        contents = [parse_inline(request.segment.text) for request in requests]
        stripped = [
            strip(content) if any(isinstance(part, Tag) for part in content) else None for content in contents
        ]
        results = self._engine.translate(list(map(self._untagged, requests, stripped)))
        return [
            [self._tagged(request, content, own, translation) for translation in listed] if own else listed
            for request, content, own, listed in zip(requests, contents, stripped, results, strict=True)
        ]

    def _untagged(self, request: Request, stripped: Stripped | None) -> Request:
        if request.others:
            request = request._replace(others={tag: untagged(text) for tag, text in request.others.items()})
        return (
            request._replace(segment=self._source.segment(stripped.text), explain=True)
            if stripped
            else request
        )

    def _tagged(
        self, request: Request, source: Content, stripped: Stripped, bare: Translation
    ) -> Translation:
        whole = Sentence(Span(0, len(stripped.text)), bare.text, bare.links)
        content, bereft = place(stripped, [whole], self._target)
        if bare.match and bare.match.is_used_as(bare.text):
            content, bereft = _as_stored(request.segment.text, bare.match, bare.text) or (content, bereft)
        flags: list[Flag] = [*bare.flags, *tag_flags(span.of(stripped.text) for span in bereft)]
        before, after = _widening(source, stripped.text), _widening(content, bare.text)
        terms = [term._replace(span=before(term.span)) for term in bare.terms]
        if not request.explain:
            bare = bare._replace(links=(), features={}, phrases=(), legs=(), voices=(), slots=())
        legs = [*(_widened(leg, before, Span._make) for leg in bare.legs[:1]), *bare.legs[1:]]
        return _widened(bare, before, after)._replace(
            text=write_inline(content), flags=flags, terms=terms, legs=legs
        )


def _as_stored(source: str, match: Match, bare: str) -> Placed | None:
    """Where a person has placed these very tags, they stay there."""
    if match.source.strip() != source.strip() or untagged(match.target) == match.target:
        return None
    return Placed(parse_inline(bare.replace(bare.strip(), match.target.strip())), [])


def _widening(content: Content, bare: str) -> Callable[[Span], Span]:
    """From spans of the bare text to those of the text with its tags."""
    starts, shifts, read, written = [0], [0], 0, 0
    for part in unpaired(content):
        if isinstance(part, str):
            added = not bare.startswith(part, read)  # the space beside a lone tag
            lead = added and bare.startswith(part[1:], read)
            starts.append(read)
            shifts.append(written + lead - read)
            read += len(part) - added
        written += len(part if isinstance(part, str) else part.code)
    return partial(_shifted, starts, shifts)


def _shifted(starts: list[int], shifts: list[int], span: Span) -> Span:
    first, last = (shifts[bisect_right(starts, at) - 1] for at in (span.start, max(span.end - 1, span.start)))
    return Span(span.start + first, span.end + last)


def _widened(
    translation: Translation, source: Callable[[Span], Span], target: Callable[[Span], Span]
) -> Translation:
    return translation._replace(
        links=[Link(source(link.source), target(link.target)) for link in translation.links],
        words=[word._replace(span=target(word.span)) for word in translation.words],
        phrases=[
            own._replace(source=source(own.source), target=target(own.target)) for own in translation.phrases
        ],
    )
