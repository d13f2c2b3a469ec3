"""Translates paragraphs with tags, a sentence at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from dragoman.engines.base import Translation
from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Passage, Rendering
from dragoman.markup.cells import Sentence
from dragoman.markup.placing import place
from dragoman.markup.stripping import STAND_IN, Stripped, strip
from dragoman.model.report import Result
from dragoman.model.translator import LONGEST_SEGMENT, TOO_LONG
from dragoman.text.checks import Flag, tag_flags
from dragoman.text.markup import text_of
from dragoman.text.segments import Span, Tokeniser
from dragoman.text.sentences import sentences

Translate = Callable[[Sequence[str], bool], Iterable[Translation]]
"""Takes sentences, and whether their links are needed."""


class _Split(NamedTuple):
    stripped: Stripped
    spans: list[Span]

    @classmethod
    def of(cls, passage: Passage, language: str) -> "_Split":
        stripped = strip(passage.content)
        spans = sentences(stripped.text, language)
        if any(span.end - span.start > LONGEST_SEGMENT for span in spans):
            raise DragomanError(f"{passage.place}: {TOO_LONG}")
        return cls(stripped, spans)

    def texts(self) -> list[str]:
        return [span.of(self.stripped.text) for span in self.spans]


def translate_passages(
    passages: Sequence[Passage], source: str, target: Tokeniser, translate: Translate
) -> tuple[list[Rendering], list[Result]]:
    """A sentence that recurs is translated once."""
    splits = [_Split.of(passage, source) for passage in passages]
    linked = dict.fromkeys(text for split in splits if split.stripped.marks for text in split.texts())
    others = dict.fromkeys(text for split in splits for text in split.texts() if text not in linked)
    found = dict(
        zip(
            [*linked, *others], [*translate(list(linked), True), *translate(list(others), False)], strict=True
        )
    )
    renderings, results = [], []
    for passage, split in zip(passages, splits, strict=True):
        rendering, own = _rendered(passage, split, [found[text] for text in split.texts()], target)
        renderings.append(rendering)
        results += own
    return renderings, results


def _rendered(
    passage: Passage, split: _Split, translations: Sequence[Translation], target: Tokeniser
) -> tuple[Rendering, list[Result]]:
    stripped, spans = split
    content, bereft = place(
        stripped,
        [Sentence(span, own.text, own.links) for span, own in zip(spans, translations, strict=True)],
        target,
    )
    kept = {own.stand_in: text_of(own.tag.content) for mark in stripped.marks for own in mark.family()}

    def shown(text: str) -> str:
        return STAND_IN.sub(lambda found: kept.get(found[0], found[0]), text) if kept else text

    results = []
    for span, own in zip(spans, translations, strict=True):
        bare = (lost.of(stripped.text) for lost in bereft if span.start < lost.end <= span.end)
        flags = [Flag(kind, shown(detail)) for kind, detail in (*own.flags, *tag_flags(bare))]
        results.append(
            Result(passage.place, shown(span.of(stripped.text)), shown(own.text), flags, len(own.terms))
        )
    return Rendering(content, [str(flag) for result in results for flag in result.flags]), results
