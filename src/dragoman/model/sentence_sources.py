"""The two texts that are to be aligned: their sentences, and their languages."""

import os
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Passage
from dragoman.formats.documents.opening import format_of, read_document
from dragoman.formats.files import AnyPath, display_name, plain_name, read_lines
from dragoman.formats.lines import language_of
from dragoman.model.sentence_lists import Sentence, sentences_of
from dragoman.text.languages import normalise
from dragoman.text.markup import text_of

Given = AnyPath | Sequence[str]  # a document, or its sentences


class Sources:
    def __init__(self, given: Sequence[Given], languages: Sequence[str | None], lines: bool) -> None:
        self._stated = [language and normalise(language) for language in languages]
        self._paths = [Path(one) if isinstance(one, str | os.PathLike) else None for one in given]
        self._documents = [_open(one, lines) for one in given]
        self.names = [
            display_name(path or name)
            for path, name in zip(self._paths, ("the source", "the target"), strict=True)
        ]
        self.sentences = [self._split(side, lines) for side in range(2)]

    @property
    def languages(self) -> tuple[str, str]:
        source, target = self._guessed
        if not source or not target:
            option, name = ("--to", self.names[1]) if source else ("--from", self.names[0])
            raise DragomanError(f"its language cannot be told; give it with {option}", name)
        if source == target:
            raise DragomanError(
                f"both texts are taken to be in {source}; give two languages with --from and --to"
            )
        return source, target

    @cached_property
    def _guessed(self) -> list[str | None]:
        named = [None, None] if all(self._stated) else _named_languages(self._paths)
        return [
            stated or name or _identify(document)
            for stated, name, document in zip(self._stated, named, self._documents, strict=True)
        ]

    def _split(self, side: int, lines: bool) -> list[Sentence]:
        document = self._documents[side]
        if isinstance(document, _Lines):
            return document.sentences()
        if not lines:
            return sentences_of(document, self._guessed[side] or "en")
        passages = enumerate(document.passages())
        return [
            Sentence(" ".join(text_of(one.content).split()), one.place, number) for number, one in passages
        ]


class _Lines(Document):
    """One sentence a line, exactly as it is written. Blank lines part paragraphs."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.path, self._lines = Path("-"), [" ".join(line.split()) for line in lines]

    def passages(self) -> list[Passage]:
        return [Passage([sentence.text], sentence.place) for sentence in self.sentences() if sentence.text]

    def sentences(self) -> list[Sentence]:
        places = (f"line {number + 1}" for number in range(len(self._lines)))
        return list(map(Sentence, self._lines, places, accumulate(int(not line) for line in self._lines)))


def _open(given: Given, lines: bool) -> Document:
    if not isinstance(given, str | os.PathLike):
        if not all(isinstance(line, str) for line in given):
            raise DragomanError("give a document's path, or a list of strings with one sentence each")
        return _Lines(given)
    return _Lines(read_lines(given)) if lines and format_of(given) == "plain" else read_document(given)


def _named_languages(paths: Sequence[Path | None]) -> list[str | None]:
    """As in a.de and a.fr; or as in report_de.docx or de/report.docx, if the partner is named alike."""
    named = [language_of(path) if path else None for path in paths]
    if all(named):
        return named
    from dragoman.formats.naming import labels

    ours, theirs = (
        labels(path.parent.parts[-1:], Path(plain_name(path)).stem) if path else [] for path in paths
    )
    for one in ours:
        for other in theirs:
            if one.rest == other.rest and one.language != other.language:
                return [one.language, other.language]
    return named


def _identify(document: Document) -> str | None:
    from dragoman.text.identifying import Guess, load_identifier  # py3langid costs start-up time

    lines = [text_of(passage.content) for passage in document.passages()]
    return Guess(lines, load_identifier()).language or document.source
