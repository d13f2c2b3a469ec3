"""A document as segments that the model translates, a person edits and confirms, and the model learns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Passage, Rendering, Translated
from dragoman.markup.stripping import STAND_IN, strip
from dragoman.memory.matches import Context, Match
from dragoman.model.analysis import count_words
from dragoman.model.documents import DocumentTranslator
from dragoman.model.learning import LONGEST_CORRECTION
from dragoman.model.model import Model
from dragoman.model.passages import Rendered, are_split, translate_passages
from dragoman.model.searching import Compared
from dragoman.model.segmenting import CONFIRMED, EDITED, Segment, assembled, cut
from dragoman.model.tag_rows import Row, fault_in, mended, row_of, tidy, words_of
from dragoman.text.characters import is_blank
from dragoman.text.checks import text_flags
from dragoman.text.segments import Span
from dragoman.text.sentences import sentences

_LEAST_ALIKE, _MOST_MATCHES = 60, 3
_BREAKS = re.compile(r"[\n\r\v\f\x85\u2028\u2029]+")


class Reading(NamedTuple):
    pair: tuple[str, str]
    segments: list[Segment]  # with no translations yet
    kept: int  # passages that have a translation already, and are left alone


class PostEditor:
    """It keeps nothing: its caller stores the segments. Its arguments are those of `DocumentTranslator`."""

    def __init__(
        self, model: Model, source: str | None, target: str | None, retarget: bool, options: dict[str, Any]
    ) -> None:
        self._model, self._documents = model, DocumentTranslator(model, source, target, retarget, options)

    def read(self, document: Document) -> Reading:
        pair, passages = self._documents.pair(document), list[Passage]()

        def collect(given: Sequence[Passage]) -> list[Rendering]:
            passages.extend(given)
            return [Rendering(passage.content) for passage in given]

        kept = document.translated(self._documents.job(document, collect)).kept
        return Reading(pair, list(self._segments(passages, pair)), kept)

    def translate(self, segments: Sequence[Segment], pair: tuple[str, str]) -> list[Segment]:
        passages = [Passage(own.content(own.source), own.place, own.key, own.before) for own in segments]
        engines, target = self._documents.engines(pair), self._model.tokeniser(pair[1])
        return list(map(_translated, segments, translate_passages(passages, pair[0], target, engines)))

    def learn(self, segment: Segment, pair: tuple[str, str], origin: str) -> Segment:
        """Its confirmed translation takes the place of what it taught before."""
        source, target = _as_asked(segment, segment.source), _as_asked(segment, segment.target)
        if is_blank(target) or max(len(source), len(target)) > LONGEST_CORRECTION:
            return segment
        new = self._model.learn(
            source, target, *pair, context=Context(segment.key, segment.before), origin=origin
        )
        if not new and target == segment.taught:
            return segment
        number = new[0].number if new else 0
        if segment.correction not in (0, number):
            self._unlearn(segment, pair)
        return segment._replace(correction=number, taught=target)

    def matches(self, segment: Segment, pair: tuple[str, str]) -> list[tuple[Compared, Row]]:
        """Each with its translation as a row, which has only the tags that act as words."""
        text, context = _as_asked(segment, segment.source), Context(segment.key, segment.before)
        numbers: dict[str, int] = {name: number for number, name in _stand_ins(segment).items()}

        def as_row(match: Match) -> Row:
            parts: list[str] = re.split(f"({STAND_IN.pattern})", match.translation or match.target)
            return tidy(numbers.get(part, part) for part in parts)

        found = self._model.search(text, *pair, least=_LEAST_ALIKE, most=_MOST_MATCHES, context=context)
        return [(own, as_row(own.match)) for own in found]

    def write(self, document: Document, segments: Sequence[Segment]) -> Translated:
        target, by_passage = self._model.tokeniser(self._documents.pair(document)[1]), defaultdict(list)
        for segment in segments:
            by_passage[segment.passage].append(segment)

        def translate(passages: Sequence[Passage]) -> list[Rendering]:
            return [assembled(passage, by_passage[at], target) for at, passage in enumerate(passages)]

        confirmed = all(segment.state == CONFIRMED for segment in segments)
        return document.translated(self._documents.job(document, translate)._replace(confirmed=confirmed))

    def _unlearn(self, segment: Segment, pair: tuple[str, str]) -> None:
        """A document may outlive its model, and in another the same number is another correction."""
        taught = segment.correction, _as_asked(segment, segment.source), segment.taught
        if any((own.number, own.source, own.target) == taught for own in self._model.corrections(*pair)):
            with suppress(DragomanError):  # someone has just taken it out
                self._model.undo(segment.correction)

    def _segments(self, passages: Sequence[Passage], pair: tuple[str, str]) -> Iterator[Segment]:
        splits = are_split(passages, pair[0], self._documents.engines(pair).knows)
        tokeniser, number, before = self._model.tokeniser(pair[0]), 0, ""
        for at, (passage, split) in enumerate(zip(passages, splits, strict=True)):
            for extent, row, tags in cut(passage, pair[0], split):
                segment = Segment(number, at, extent, passage.place, row, tags, passage.context, before)
                text = _as_asked(segment, row)
                yield segment._replace(words=count_words(tokeniser.segment(text)))
                number, before = number + 1, sentences(text, pair[0])[-1].of(text) if split else text


def edited(segment: Segment, target: Row, confirmed: bool) -> Segment:
    """A draft may have its tags in any state, but what is confirmed is written just as it stands."""
    target, text = tidy(target), words_of(target)
    if text.encode(errors="replace").decode() != text:
        raise DragomanError("the translation is not valid Unicode; mend it")
    if any(isinstance(part, int) and part not in segment.source for part in target):
        raise DragomanError("the translation has a tag that its source lacks; remove it")
    if not _BREAKS.search(words_of(segment.source)):  # a new line would be a new paragraph, or end a subtitle
        target = [_BREAKS.sub(" ", part) if isinstance(part, str) else part for part in target]
    if confirmed and (
        fault := "it is empty; write it" if is_blank(text) else fault_in(target, segment.source)
    ):
        raise DragomanError(f"the translation cannot be confirmed, as {fault}")
    flags = list(text_flags(words_of(segment.source), text, segment.terms))
    state = CONFIRMED if confirmed else EDITED
    return segment._replace(state=state, target=target, confidence=None, doubtful=(), flags=flags)


def _as_asked(segment: Segment, row: Row) -> str:
    """As the engines see it: without tags, but with the source's stand-ins for those that act as words."""
    names = _stand_ins(segment)
    return strip(segment.content([names.get(part, part) for part in row])).text.strip()


def _stand_ins(segment: Segment) -> dict[Any, str]:
    """By the number of the tag."""
    marks = (own for mark in strip(segment.content(segment.source)).marks for own in mark.family())
    return {mark.tag.code: mark.stand_in for mark in marks if mark.stand_in}


def _translated(segment: Segment, rendered: Rendered) -> Segment:
    rendering, results, translations, sources = rendered
    target = mended(list(row_of(rendering.content, segment.tags)), segment.source)
    words = [
        (word.span.of(own.text), word.span in own.doubtful) for own in translations for word in own.words
    ]
    spans = _found((text for text, _ in words), words_of(target))
    terms = [
        (term, term.span.of(text))
        for own, text in zip(translations, sources, strict=True)
        for term in own.terms
    ]
    places = _found((text for _, text in terms), words_of(segment.source))
    return segment._replace(
        target=target,
        confidence=rendering.confidence,
        doubtful=[span for span, (_, doubtful) in zip(spans, words, strict=True) if span and doubtful],
        flags=[flag for result in results for flag in result.flags],
        terms=[
            term._replace(span=span, elsewhere={})
            for span, (term, _) in zip(places, terms, strict=True)
            if span
        ],
        match=translations[0].match if len(translations) == 1 else None,
    )


def _found(words: Iterable[str], text: str) -> Iterator[Span | None]:
    """Each after the one before. Offsets do not carry over, since stand-ins have become tags again."""
    done = 0
    for word in words:
        start = text.find(word, done)
        done = done if start < 0 else start + len(word)
        yield None if start < 0 else Span(start, done)
