"""A document's text, and which language it is in."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from py3langid.langid import LanguageIdentifier

from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Passage
from dragoman.formats.documents.opening import needs_converting, read_document, suffix_of
from dragoman.formats.found import Found
from dragoman.progress import Progress
from dragoman.text.identifying import Guess, load_identifier
from dragoman.text.markup import text_of


class Text(Document):
    """All that is kept of a document, whose tree would take many times the room."""

    def __init__(self, document: Document, found: Found, name: str, identifier: LanguageIdentifier) -> None:
        self.path, self.source, self.found, self.name = document.path, document.source, found, name
        self.suffix = suffix_of(self.path)
        self.is_keyed = self.suffix in (".json", ".arb")
        self._passages = [
            passage._replace(content=[text_of(passage.content)]) for passage in document.passages()
        ]
        self._guess = Guess(self.lines(), identifier)

    def passages(self) -> list[Passage]:
        return self._passages

    def lines(self) -> list[str]:
        return [text_of(passage.content) for passage in self._passages]

    @property
    def language(self) -> str | None:
        """By its text; or if that is too short to tell, by what it declares."""
        return self._guess.language or self.source

    def may_be_in(self, language: str) -> bool:
        """Folders such as hr and it are departments too, and files get the wrong names."""
        return self._guess.allows(language)


def read_texts(
    documents: Mapping[Path, Found], names: Mapping[Path, str], progress: Progress
) -> Iterator[Text]:
    """A folder may hold anything, so there a file that cannot be read is only noted."""
    identifier, machine_made, empty = load_identifier(), [], []
    progress.expect(sum(path.stat().st_size for path in documents))
    for path, found in documents.items():
        progress.advance(path.stat().st_size)
        try:
            document = read_document(path)
            text = Text(document, found, names[path], identifier)
        except DragomanError as error:
            if found.named:
                raise
            progress.note(f"skipped {error}")
            continue
        if document.machine_made:
            machine_made.append(text.name)
        elif text.passages():
            yield text
        else:
            empty.append(text.name)
    note_files("skipped {} document(s) marked as machine translation", machine_made, progress)
    note_files("skipped {} document(s) with no text", empty, progress)
    folders = {path.parent for path, found in documents.items() if not found.named}
    others = sorted(path.name for folder in folders for path in folder.iterdir() if needs_converting(path))
    note_files("skipped {} document(s) that must first be saved as DOCX, PPTX or XLSX", others, progress)


def note_files(message: str, names: list[str], progress: Progress, shown: int = 10) -> None:
    if names:
        more = f" and {len(names) - shown:,} more" * (len(names) > shown)
        progress.note(f"{message.format(f'{len(names):,}')}: {', '.join(names[:shown])}{more}")


def line_of(place: str, otherwise: int) -> int:
    """A format with no lines counts its passages."""
    return int(found[1]) if (found := re.match("line ([0-9]+)", place)) else otherwise
