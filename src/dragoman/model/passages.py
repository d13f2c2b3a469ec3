"""Translates paragraphs with tags, a sentence at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, pairwise
from statistics import fmean
from typing import NamedTuple

from dragoman.engines.base import Translation
from dragoman.engines.example.abstaining import or_source
from dragoman.engines.recall.tags import as_corrected
from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Passage, Rendering
from dragoman.markup.cells import Sentence
from dragoman.markup.placing import place
from dragoman.markup.stripping import STAND_IN, Stripped, strip
from dragoman.memory.matches import Context
from dragoman.model.report import Result
from dragoman.model.translator import LONGEST_SEGMENT, TOO_LONG
from dragoman.text.checks import Flag, tag_flags
from dragoman.text.markup import text_of
from dragoman.text.segments import Span, Tokeniser
from dragoman.text.sentences import sentences

Asked = tuple[str, Context]
Knows = Callable[[Sequence[Asked]], Iterable[bool]]  # whether the memory has the very text


class Engines(NamedTuple):
    translate: Callable[[Sequence[Asked], bool], Iterable[Translation]]  # told whether links are needed
    knows: Knows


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

    @property
    def whole(self) -> "_Split":
        return self._replace(spans=[Span(self.spans[0].start, self.spans[-1].end)])

    def may_be_whole(self) -> bool:
        """Not across a break that a tag stands for."""
        breaks = any(
            own.tag.kept and not own.stand_in for mark in self.stripped.marks for own in mark.family()
        )
        return len(self.spans) > 1 and not breaks and len(self.stripped.text) <= LONGEST_SEGMENT

    def texts(self) -> list[str]:
        return [span.of(self.stripped.text) for span in self.spans]


class Rendered(NamedTuple):
    rendering: Rendering
    results: list[Result]  # for each sentence
    translations: list[Translation]  # likewise, with the stand-ins for its tags
    sources: list[str]  # to which their spans refer


def translate_passages(
    passages: Sequence[Passage], source: str, target: Tokeniser, engines: Engines
) -> Iterator[Rendered]:
    splits = _split(passages, source, engines.knows)
    asked = list(_in_context(passages, splits))
    linked = dict.fromkeys(
        own for split, listed in zip(splits, asked, strict=True) if split.stripped.marks for own in listed
    )
    others = dict.fromkeys(own for listed in asked for own in listed if own not in linked)
    translations = [*engines.translate(list(linked), True), *engines.translate(list(others), False)]
    found = dict(zip([*linked, *others], translations, strict=True))
    for passage, split, listed in zip(passages, splits, asked, strict=True):
        yield _rendered(passage, split, [found[one] for one in listed], target)


def segments_of(passages: Sequence[Passage], source: str, knows: Knows) -> list[Asked]:
    """What `translate_passages` would ask for, with its repeats."""
    return [own for listed in _in_context(passages, _split(passages, source, knows)) for own in listed]


def are_split(passages: Sequence[Passage], source: str, knows: Knows) -> list[bool]:
    """Whether each would be translated as several sentences."""
    return [len(split.spans) > 1 for split in _split(passages, source, knows)]


def _split(passages: Sequence[Passage], source: str, knows: Knows) -> list[_Split]:
    """A paragraph that the memory has is not split."""
    splits = [_Split.of(passage, source) for passage in passages]
    long = [number for number, split in enumerate(splits) if split.may_be_whole()]
    for number in compress(long, knows([(splits[n].whole.texts()[0], Context()) for n in long])):
        splits[number] = splits[number].whole
    return splits


def _in_context(passages: Sequence[Passage], splits: Sequence[_Split]) -> Iterator[list[Asked]]:
    before = ""
    for passage, split in zip(passages, splits, strict=True):
        texts, before = split.texts(), before if passage.before is None else passage.before
        yield [(text, Context(passage.context, previous)) for previous, text in pairwise([before, *texts])]
        before = texts[-1] if texts else before


def _rendered(
    passage: Passage, split: _Split, translations: Sequence[Translation], target: Tokeniser
) -> Rendered:
    stripped, spans = split
    translations = [
        or_source(own, text, target) for own, text in zip(translations, split.texts(), strict=True)
    ]
    content, bereft = as_corrected(stripped, translations) or place(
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
        seen = own._replace(text=shown(own.text), flags=flags)
        results.append(Result.of(passage.place, shown(span.of(stripped.text)), seen))
    notes = [str(flag) for result in results for flag in result.flags]
    doubtful = [
        word for own in translations for span in own.doubtful if (word := span.of(own.text)) not in kept
    ]
    rendering = Rendering(content, notes, _confidence(translations), doubtful)
    return Rendered(rendering, results, translations, split.texts())


def _confidence(sentences: Sequence[Translation]) -> float | None:
    """Each counts by its words."""
    known = [(own.confidence, len(own.words) or 1) for own in sentences if own.confidence is not None]
    return fmean(*zip(*known, strict=True)) if known and len(known) == len(sentences) else None
