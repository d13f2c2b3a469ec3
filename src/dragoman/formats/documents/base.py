"""What every document format takes and gives."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dragoman.text.markup import Content


class Passage(NamedTuple):
    """A paragraph, cell, message or subtitle. A line break or a tab in it ends a sentence, and stays."""

    content: Content
    place: str  # by which a reader finds it, such as "line 12" or "header, paragraph 2"
    context: str = ""  # its id or key, where the file gives one
    before: str | None = None  # the sentence before it, if that is not the last of the passage before


class Rendering(NamedTuple):
    """A passage in the target language."""

    content: Content
    flags: Sequence[str] = ()  # what the checks found, for formats that have notes
    confidence: float | None = None  # the expected share of its words that need no edit
    doubtful: Sequence[str] = ()  # the words that are likely to need one
    edited: bool = False  # whether a person has changed it, so that no later run may replace it
    confirmed: bool = False  # whether a person answers for all of it


class Job(NamedTuple):
    source: str
    target: str
    translate: Callable[[Sequence[Passage]], list[Rendering]]  # is called once, with all there is to do
    retarget: bool = False  # whether a bilingual file's translations are in another language, and must go
    embedded: bool = False  # whether the caller puts the result into a document of its own, and marks that
    confirmed: bool = False  # whether every rendering will be, so that the file is no machine output


class Translated(NamedTuple):
    data: bytes
    kept: int = 0  # passages that had a translation already
    notes: Sequence[str] = ()  # what the user should know, such as text that had to stay as it was


class Document:
    """A file as it was read. Opening it checks it, and `translated` is called at most once."""

    source: str | None = None  # the language that it declares, normalised
    target: str | None = None  # likewise for the translations in a bilingual file
    machine_made: bool = False  # whether it is marked, as a whole, as machine translation

    def __init__(self, data: bytes, path: Path) -> None:
        self.path = path

    def passages(self) -> list[Passage]:
        """Those that have words, in reading order. Of a bilingual file, the sources."""
        raise NotImplementedError

    def translated(self, job: Job) -> Translated:
        """The same document with only its text changed, and marked as machine output if the format can."""
        raise NotImplementedError
