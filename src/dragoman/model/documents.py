"""Translates documents and folders of them."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from dragoman.engines.base import Translation
from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Job, Passage, Rendering
from dragoman.formats.documents.opening import open_document, read_document
from dragoman.formats.files import write_atomically
from dragoman.memory.matches import Match
from dragoman.model.destinations import documents_in, output_of, require_sound
from dragoman.model.glossary import Glossary, load_glossary
from dragoman.model.passages import Asked, Engines, translate_passages
from dragoman.model.report import FileReport, Report, Result
from dragoman.model.translator import uses_training_text
from dragoman.progress import Progress
from dragoman.text.languages import family, items, normalise, variants
from dragoman.text.segments import Tokeniser


class Model(Protocol):
    """What documents need of a model."""

    def pair(self, source: str | None, target: str | None) -> tuple[str, str]: ...

    def tokeniser(self, language: str) -> Tokeniser: ...

    def alternatives(self, *arguments: Any, **options: Any) -> Iterator[list[Translation]]: ...

    def matches(self, *arguments: Any, **options: Any) -> list[list[Match]]: ...


def translate_files(
    model: Model,
    path: Path,
    output: Path | None,
    source: str | None,
    target: str | None,
    retarget: bool,
    options: dict[str, Any],
) -> Report:
    """In a folder, a file that cannot be translated is reported and does not stop the others."""
    translator = DocumentTranslator(model, source, target, retarget, options)
    if not path.is_dir():
        document = read_document(path)
        pair = translator.pair(document)
        return Report([translator.write(document, output_of(path, output, *pair))])
    folder = output or output_of(path, None, *model.pair(source, target))
    files = documents_in(path, folder, translator.progress)
    return Report([_within_folder(translator, file, folder / file.relative_to(path)) for file in files])


def translate_markup(model: Model, texts: Sequence[str], source: str, target: str) -> list[str]:
    """Each text is a piece of HTML."""
    translator = DocumentTranslator(model, source, target, False, {"check": False})
    pieces = (
        open_document(codecs.BOM_UTF8 + text.encode(errors="replace"), Path("text.html")) for text in texts
    )
    return [translator.translate(piece, embedded=True).data.decode("utf-8-sig") for piece in pieces]


class Outcome(NamedTuple):
    data: bytes
    kept: int
    results: list[Result]


class DocumentTranslator:
    """`options` are those of `Model.alternatives`. A language that is not given is the document's own."""

    def __init__(
        self, model: Model, source: str | None, target: str | None, retarget: bool, options: dict[str, Any]
    ) -> None:
        self._model, self._source, self._target, self._retarget = model, source, target, retarget
        self._options, self.progress = options, options.get("progress") or Progress()
        self._glossaries: dict[tuple[str, str], Glossary] = {}

    def pair(self, document: Document) -> tuple[str, str]:
        try:
            source, target = self._model.pair(
                self._source or document.source, self._target or document.target
            )
        except DragomanError as error:
            raise DragomanError(str(error), document.path) from None
        if document.target and document.source and not variants(source, [document.source]):
            raise DragomanError(
                f"its source language is {document.source}, not {source}; check --from", document.path
            )
        if self._is_for_another(document, target) and not self._retarget:
            cause = f"its translations are in {document.target}, not {self._target}"
            raise DragomanError(f"{cause}; give --retarget to replace them", document.path)
        return source, target

    def translate(self, document: Document, embedded: bool = False) -> Outcome:
        pair = self.pair(document)
        engines, results = self.engines(pair), list[Result]()

        def translate(passages: Sequence[Passage]) -> list[Rendering]:
            renderings = []
            for own in translate_passages(passages, pair[0], self._model.tokeniser(pair[1]), engines):
                renderings.append(own.rendering)
                results.extend(own.results)
            return renderings

        job = self.job(document, translate)._replace(embedded=embedded)
        with self.progress.stage(f"Translating {document.path.name}"):
            data, kept, notes = document.translated(job)
        for note in notes:
            self.progress.note(f"{document.path}: {note}")
        return Outcome(data, kept, results)

    def engines(self, pair: tuple[str, str]) -> Engines:
        if pair not in self._glossaries:
            self._glossaries[pair] = load_glossary(
                self._options.get("glossary") or {}, *pair, progress=self.progress
            )
        options: dict[str, Any] = {**self._options, "glossary": self._glossaries[pair]}
        return Engines(partial(self._best, pair, options), partial(self._knows, pair))

    def job(self, document: Document, translate: Callable[[Sequence[Passage]], list[Rendering]]) -> Job:
        source, target = self.pair(document)
        retarget = self._retarget and (self._is_for_another(document, target) or not document.target)
        declared = (
            normalise(self._target) if self._target and (retarget or not document.target) else document.target
        )
        return Job(source, declared or target, translate, retarget)

    def write(self, document: Document, output: Path) -> FileReport:
        require_sound(document.path, output)
        with write_atomically(output) as stream:
            data, kept, results = self.translate(document)
            stream.write(data)
        if not results:
            cause = "all its text has a translation already" if kept else "it has no text"
            self.progress.note(f"{document.path}: nothing was translated, as {cause}")
        return FileReport(str(document.path), str(output), *self.pair(document), kept=kept).counting(results)

    def _best(
        self, pair: tuple[str, str], options: dict[str, Any], asked: Sequence[Asked], linked: bool
    ) -> Iterator[Translation]:
        texts, contexts = [text for text, _ in asked], [context for _, context in asked]
        return (
            first
            for first, *_ in self._model.alternatives(
                texts, *pair, explain=linked, contexts=contexts, **options
            )
        )

    def _knows(self, pair: tuple[str, str], asked: Sequence[Asked]) -> Iterator[bool]:
        trained = uses_training_text(items(self._options.get("engine")))
        found = self._model.matches([text for text, _ in asked], *pair, least=100, most=1)
        return (any(match.overrides and bool(match.correction or trained) for match in own) for own in found)

    def _is_for_another(self, document: Document, target: str) -> bool:
        """Plain de serves de-AT, but de-CH does not."""
        declared, asked = document.target, normalise(self._target or document.target or target)
        if not declared or declared == asked:
            return False
        return family(declared) != family(asked) or family(asked) not in (declared, asked)


def _within_folder(translator: DocumentTranslator, path: Path, output: Path) -> FileReport:
    try:
        document = read_document(path)
        translator.pair(document)
        output.parent.mkdir(parents=True, exist_ok=True)
        return translator.write(document, output)
    except DragomanError as error:
        return FileReport(str(path), "", error=str(error))
