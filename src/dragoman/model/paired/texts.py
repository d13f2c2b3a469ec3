"""A document's text, and which language it is in."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path

from py3langid.langid import LanguageIdentifier

from dragoman.corpus.foreign import load_identifier
from dragoman.errors import DragomanError
from dragoman.formats.documents.base import Document, Passage
from dragoman.formats.documents.opening import read_document, suffix_of
from dragoman.formats.found import Found
from dragoman.progress import Progress
from dragoman.text.languages import as_tag, family
from dragoman.text.markup import text_of

_SAMPLE = 100  # passages
_FEWEST_BYTES, _TELLING_BYTES = 40, 300  # to name a language, and to contradict a name
_PLAUSIBLE = 4  # a language among this many of the likeliest may be right: close ones are mistaken
_SURE = 0.9
_LABELS = {"nb": "no", "fil": "tl"}


class Text(Document):
    """All that is kept of a document, whose tree would take many times the room."""

    def __init__(self, document: Document, found: Found, name: str, identifier: LanguageIdentifier) -> None:
        self.path, self.source, self.found, self.name = document.path, document.source, found, name
        self.suffix = suffix_of(self.path)
        self.is_keyed = self.suffix in (".json", ".arb")
        self._passages = [
            passage._replace(content=[text_of(passage.content)]) for passage in document.passages()
        ]
        self._identifier = identifier

    def passages(self) -> list[Passage]:
        return self._passages

    def lines(self) -> list[str]:
        return [text_of(passage.content) for passage in self._passages]

    @cached_property
    def language(self) -> str | None:
        """By its text; or if that is too short to tell, by what it declares."""
        if self._size >= _FEWEST_BYTES and self._ranking[0][1] >= _SURE:
            return as_tag(self._ranking[0][0])
        return self.source

    def may_be_in(self, language: str) -> bool:
        """Folders such as hr and it are departments too, and files get the wrong names."""
        bare = family(language).partition("-")[0]
        label = _LABELS.get(bare, bare)
        if self._size < _TELLING_BYTES or label not in self._identifier.labels or self._ranking[0][1] < _SURE:
            return True
        return label in dict(self._ranking[:_PLAUSIBLE])

    @cached_property
    def _sample(self) -> str:
        return " ".join(line[:500] for line in self.lines()[:: len(self._passages) // _SAMPLE + 1])

    @cached_property
    def _size(self) -> int:
        return len("".join(filter(str.isalpha, self._sample)).encode())

    @cached_property
    def _ranking(self) -> list[tuple[str, float]]:
        return self._identifier.rank(self._sample.encode(errors="replace").decode())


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


def note_files(message: str, names: list[str], progress: Progress, shown: int = 10) -> None:
    if names:
        more = f" and {len(names) - shown:,} more" * (len(names) > shown)
        progress.note(f"{message.format(f'{len(names):,}')}: {', '.join(names[:shown])}{more}")


def line_of(place: str, otherwise: int) -> int:
    """A format with no lines counts its passages."""
    return int(found[1]) if (found := re.match("line ([0-9]+)", place)) else otherwise
